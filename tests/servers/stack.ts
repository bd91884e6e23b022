// The whole stack of a video site on which one transcoding job has failed.
import { join } from "node:path";
import { type Machine, until } from "../harness.ts";
import { NEEDS_DOCKER, startDocker } from "./docker.ts";
import { startFlipt } from "./flipt.ts";
import { startGrafana } from "./grafana.ts";
import { NEEDS_MINIO, startMinio } from "./minio.ts";
import { NEEDS_POSTGRES, startPostgres } from "./postgres.ts";
import { NEEDS_PROMETHEUS, startPrometheus } from "./prometheus.ts";
import { NEEDS_REDIS, startRedis } from "./redis.ts";

/** The options of a test that needs all of it. */
export const NEEDS_STACK = {
  ...NEEDS_REDIS,
  ignore: [NEEDS_DOCKER, NEEDS_MINIO, NEEDS_POSTGRES, NEEDS_PROMETHEUS, NEEDS_REDIS].some(({ ignore }) => ignore),
};

const SCHEMA = `create table videos (id int primary key, title text, source_key text);
  insert into videos values (1, 'Launch talk', 'raw/1.json')`;

/** Starts every service, and names each in the machine's variables. The job fails until "new-encoder" is on. */
export async function startStack(machine: Machine) {
  await using servers = new AsyncDisposableStack();
  const postgres = servers.use(await startPostgres(SCHEMA));
  const redis = servers.use(await startRedis());
  const minio = servers.use(await startMinio("media"));
  const docker = servers.use(await startDocker());
  const history = [{ series: `queue_depth{queue="transcode"}`, value: (sample) => sample < 50 ? 1 : 40 }];
  const prometheus = servers.use(await startPrometheus({ history }));
  const [flipt, grafana] = [servers.use(startFlipt(1)), servers.use(startGrafana())];

  await minio.curl("media/raw/1.json", "-T", machine.write(join(machine.root, "upload"), `{"codec": "prores"}`));
  await docker.finish("worker", `echo started; echo "error: the old encoder cannot read prores" >&2; exit 1`);
  const queue = redis.queue("transcode");
  redis.worker(
    "transcode",
    () => flipt.state.flags[0].enabled ? Promise.resolve() : Promise.reject(new Error("Unsupported codec")),
  );
  await queue.add("encode", { video: 1 });
  await until(() => queue.getFailedCount(), "the job to fail");

  Object.assign(machine.env, minio.env, flipt.env, grafana.env, {
    DATABASE_URL: postgres.url("owner"),
    REDIS_URL: redis.url(),
    DOCKER_HOST: docker.url,
    PROMETHEUS_URL: prometheus.url,
  });
  return servers.move();
}

// The service toolsets, on real servers that hold more than anyone should fetch.
import { appendFileSync, writeFileSync } from "node:fs";
import { randomBytes } from "node:crypto";
import pg from "pg";
import { Machine, type Session, until } from "../../harness.ts";
import { NEEDS_DOCKER, startDocker } from "../../servers/docker.ts";
import { NEEDS_MINIO, startMinio } from "../../servers/minio.ts";
import { NEEDS_POSTGRES, startPostgres } from "../../servers/postgres.ts";
import { NEEDS_PROMETHEUS, startPrometheus } from "../../servers/prometheus.ts";
import { NEEDS_REDIS, startRedis } from "../../servers/redis.ts";
import { fleet } from "../../tools/prometheus/fleet.ts";
import { type Bench, medianMs, peakMegabytes } from "../bench.ts";

const GIGABYTE = 1024 ** 3;

export default async function (bench: Bench) {
  const parts = [[postgres, NEEDS_POSTGRES], [queues, NEEDS_REDIS], [logs, NEEDS_DOCKER], [objects, NEEDS_MINIO], [
    series,
    NEEDS_PROMETHEUS,
  ]];
  for (const [part, { ignore }] of parts) {
    if (ignore) bench.skip(part.name, "its server is not installed; see scripts/install");
    for (const share of ignore ? [] : [0.1, 1]) {
      await using machine = new Machine();
      await part(bench, machine, share);
    }
  }
}

/** A new server's first call, which includes the start of its sandbox. */
async function firstAnswer(bench: Bench, figure: string, session: Session, [tool, args], seconds = 2) {
  const value = await medianMs(1, () => session.data(tool, args)) / 1000;
  bench.report(figure, { value, unit: "s", atMost: seconds || undefined });
  bench.report("  peak memory, host and sandbox", {
    value: peakMegabytes(session.transport.pid),
    unit: "MB",
    atMost: 300,
  });
}

async function postgres(bench: Bench, machine: Machine, share: number) {
  await using server = await startPostgres(
    "create table items as select n, md5(n::text) from generate_series(1, 10000) n",
  );
  const session = await machine.serve(["--toolsets", "postgres"], { DATABASE_URL: server.url() });
  await firstAnswer(bench, `A query of ${50 * share} million rows`, session, ["pg_query", {
    sql: `select * from items a, items b where b.n <= ${5_000 * share}`,
  }]);
  if (share < 1) return;
  const driver = new pg.Client(server.url());
  await driver.connect();
  const sql = "select * from items limit 10";
  const times = [];
  for (const work of [() => session.data("pg_query", { sql }), () => driver.query(sql)]) {
    await medianMs(300, work);
    times.push(await medianMs(500, work));
  }
  await driver.end();
  bench.report("A warm pg_query", { value: times[0], unit: "ms", peer: { name: "pg alone", value: times[1] } });
  bench.report("  the difference", { value: times[0] - times[1], unit: "ms", atMost: 5 });
}

async function queues(bench: Bench, machine: Machine, share: number) {
  await using redis = await startRedis();
  const queue = redis.queue("transcode");
  for (let batch = 0; batch < 100 * share; batch++) {
    await queue.addBulk(
      Array.from({ length: 1_000 }, (_, at) => ({ name: "encode", data: { video: batch * 1_000 + at } })),
    );
  }
  const worker = redis.worker("transcode", ({ id }) => Promise.reject(new Error(`No file ${id}.mp4`)), {
    concurrency: 200,
  });
  await until(async () => await queue.getFailedCount() === 100_000 * share, "the jobs to fail", 300);
  await worker.close();
  const session = await machine.serve(["--toolsets", "queues"], { REDIS_URL: redis.url() });
  await firstAnswer(bench, `A queue of ${100_000 * share} failed jobs`, session, ["queue_jobs", {
    queue: "transcode",
  }]);
}

async function logs(bench: Bench, machine: Machine, share: number) {
  await using docker = await startDocker();
  await docker.finish("noisy", `yes "$(printf '%01000d' 0)" | head -c ${Math.round(GIGABYTE * share)}`);
  const session = await machine.serve(["--toolsets", "docker"], { DOCKER_HOST: docker.url });
  await firstAnswer(bench, `A container's log of ${share} GB`, session, ["docker_logs", { name: "noisy" }]);
}

async function objects(bench: Bench, machine: Machine, share: number) {
  await using minio = await startMinio("media");
  const [path, block] = [machine.path("big"), randomBytes(Math.round(GIGABYTE * share / 64))];
  writeFileSync(path, "");
  for (let count = 0; count < 64; count++) appendFileSync(path, block);
  const object = { bucket: "media", key: "big" };
  for (
    const [way, call] of [["up", ["s3_put", { ...object, path }]], ["down", ["s3_get", {
      ...object,
      output: path,
      overwrite: true,
    }]]]
  ) {
    const session = await machine.serve(["--toolsets", "s3", "--write", "s3", "--timeout", "600"], minio.env);
    await firstAnswer(bench, `A ${share} GB object, ${way}`, session, call, 0);
  }
}

async function series(bench: Bench, machine: Machine, share: number) {
  await using prometheus = await startPrometheus({ history: fleet(5_000 * share, 60) });
  const session = await machine.serve(["--toolsets", "prometheus"], { PROMETHEUS_URL: prometheus.url });
  const { text, data } = await session.call("prom_query", { expr: "latency_ms", start: "1h" });
  bench.report(`A range query of ${data.total} series, with ${data.outliers} outliers`, {
    value: text.length,
    unit: "characters",
    atMost: 6_000,
  });
  bench.report("  peak memory, host and sandbox", { value: peakMegabytes(session.transport.pid), unit: "MB" });
}

import assert from "node:assert/strict";
import { stateOf } from "../../../tools/queues/summaries.ts";
import { Machine, needing, until } from "../../harness.ts";
import { makeCertificates } from "../../servers/certificates.ts";
import { tryOutages } from "../../servers/outages.ts";
import { HAS_IPV6, Proxy } from "../../servers/proxy.ts";
import { NEEDS_REDIS, REDIS_PASSWORD, startRedis, VALKEY } from "../../servers/redis.ts";

for (const [product, program] of Object.entries({ Redis: "redis-server", Valkey: VALKEY })) {
  Deno.test(`BullMQ on ${product}`, { ...NEEDS_REDIS, ...needing(program, "redis-cli", "openssl") }, async (t) => {
    await using redis = await startRedis(program);
    await using machine = new Machine();
    const session = await machine.serve(["--toolsets", "queues", "--write", "queues"], { REDIS_URL: redis.url() });
    const transcode = redis.queue("transcode");
    const mail = redis.queue("{mail}", { prefix: "app:jobs" });
    let mended = false;
    const worker = redis.worker("transcode", async (job) => {
      await job.log(`opening ${job.data.file}`);
      if (mended) return "done";
      throw new Error(job.data.file.endsWith("mov") ? "Out of memory" : `No such file ${job.data.file}`);
    });
    for (const file of ["a.mp4", "b.mp4", "c.mov"]) await transcode.add("encode", { file }, { attempts: 2 });
    await until(async () => await transcode.getFailedCount() === 3, "the jobs to fail");
    await mail.add("send", {}, { delay: 3_600_000 });
    await redis.client.hset("shop:cart:meta", "items", 1);
    const queue = "transcode";

    await t.step("reads find queues under any prefix, group failures, and write no key", async () => {
      const keys = (await redis.client.keys("*")).sort();
      const listed = "2 queues\napp:jobs:{mail}: 1 delayed; no workers\ntranscode: 3 failed; 1 worker";
      assert.equal((await session.call("queue_list")).text, listed);
      const { reasons } = await session.data("queue_jobs", { queue });
      assert.deepEqual(reasons.map(({ count, ids }) => [count, ids.sort()]), [[2, ["1", "2"]], [1, ["3"]]]);
      assert.deepEqual((await session.data("queue_jobs", { queue, match: "b.mp4" })).jobs.map(({ id }) => id), ["2"]);
      assert.equal((await session.data("queue_jobs", { queue: "mail", state: "delayed" })).jobs[0].name, "send");
      const { text } = await session.call("queue_job", { queue, id: 3 });
      for (const fact of [/failed, 2 attempts/, /Out of memory\n\s+at /, /opening c\.mov/, /"file":"c\.mov"/]) {
        assert.match(text, fact);
      }
      await session.fails("queue_jobs", { queue: "transcod" }, "not_found", /Did you mean "transcode"/);
      await session.fails("queue_add", { queue: "transcod", name: "x" }, "not_found");
      await session.fails("queue_job", { queue, id: "meta" }, "not_found");
      assert.deepEqual((await redis.client.keys("*")).sort(), keys);
    });

    await t.step("a job names its parent and children", async () => {
      const children = [{ name: "encode", queueName: queue, data: { file: "d.mp4" } }];
      const { job, children: [child] } = await redis.flows().add({ name: "publish", queueName: "publish", children });
      await until(() => child.job.isFailed(), "the child to fail");
      const parent = await session.data("queue_job", { queue: "publish", id: job.id });
      assert.deepEqual([parent.state, parent.children], ["waiting-children", [{
        queue,
        id: child.job.id,
        state: "failed",
      }]]);
      assert.equal((await session.data("queue_job", { queue, id: child.job.id })).parent.id, job.id);
    });

    await t.step("a real worker sees each change", async () => {
      mended = true;
      const control = (action, id?, name = queue) => session.data("queue_control", { queue: name, action, id });
      await control("retry", "1");
      await until(async () => await transcode.getJobState("1") === "completed", "the retry");
      await session.fails("queue_control", { queue, action: "retry", id: "1" }, "invalid_input", /is completed/);
      await control("remove", "2");
      assert.equal(await transcode.getJob("2"), undefined);
      await control("promote", "1", "mail");
      assert.equal(await mail.getJobState("1"), "waiting");
      assert.equal((await control("pause")).paused, await transcode.isPaused());
      const { id, state } = await session.data("queue_add", { queue, name: "encode", data: { file: "e.mp4" } });
      assert.equal(state, "waiting");
      await control("resume");
      await until(async () => await transcode.getJobState(id) === "completed", "the new job");
      await worker.close();
    });

    if (product !== "Redis") return;
    await t.step("a job that finishes while its state is read is still found", async () => {
      await redis.client.lpush("race:active", "1");
      const finish = () => redis.client.multi().lrem("race:active", 1, "1").zadd("race:completed", 1, "1").exec();
      const pipeline = (commands) => ({ exec: () => redis.client.pipeline(commands).exec().finally(finish) });
      assert.equal(await stateOf({ redis: { pipeline } }, "race", "1"), "completed");
    });

    await t.step(
      "a source is reached over TLS with a private authority, a socket or the REDIS_ variables",
      async () => {
        const tls = await makeCertificates(machine.path("tls"));
        await using proxy = new Proxy(redis.port, { tls, ipv6: HAS_IPV6 });
        const toml = `[queues.main]
        [queues.far]
        url = "${redis.url(proxy.address, "rediss")}"
        ca = "${tls.ca}"
        [queues.near]
        url = "unix://${redis.folder}/redis.sock"
        password = "${REDIS_PASSWORD}"
        prefix = "app:jobs"`;
        const parts = { REDIS_HOST: "127.0.0.1", REDIS_PORT: `${redis.port}`, REDIS_PASSWORD };
        const several = await machine.serve(
          ["--toolsets", "queues", "--config", machine.write("toolbox.toml", toml)],
          parts,
        );
        for (const [source, total] of Object.entries({ main: 3, far: 3, near: 1 })) {
          assert.equal((await several.data("queue_list", { source })).total, total, source);
        }
        assert.deepEqual(await several.toolNames(), ["queue_list", "queue_jobs", "queue_job", "redis_get"]);
      },
    );

    await t.step("trouble is reported with the address, and passes", () => {
      const [env, wrongEnv] = [REDIS_PASSWORD, "wrong-pw-3d81"].map((password) => (
        { REDIS_URL: redis.url().replace(REDIS_PASSWORD, password) }
      ));
      return tryOutages({ machine, server: redis, toolset: "queues", call: ["queue_list", {}], env, wrongEnv });
    });
  });
}

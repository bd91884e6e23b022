import assert from "node:assert/strict";
import * as bullmq4 from "bullmq-4";
import { Machine, until } from "../../harness.ts";
import { NEEDS_REDIS, startRedis } from "../../servers/redis.ts";

Deno.test("why jobs wait, schedulers, a search across states, and plain keys", NEEDS_REDIS, async (t) => {
  await using redis = await startRedis();
  await using machine = new Machine();
  const session = await machine.serve(["--toolsets", "queues"], { REDIS_URL: redis.url() });
  const text = async (name, args = {}) => (await session.call(name, args)).text;

  await t.step("a job whose worker has gone is stalled, and one that is held is not", async () => {
    await redis.queue("work").addBulk([{ name: "held" }, { name: "dropped" }]);
    const take = (lockDuration) => redis.worker("work", null, { lockDuration }).getNextJob("token");
    await take(600_000);
    await take(50);
    await until(async () => !await redis.client.exists("bull:work:2:lock"), "the lock to run out");
    assert.match(await text("queue_list"), /2 active \(1 STALLED/);
    const { jobs } = await session.data("queue_jobs", { queue: "work", state: "active" });
    assert.deepEqual(jobs.map(({ name, state }) => [name, state]), [["held", "active"], ["dropped", "stalled"]]);
    assert.equal((await session.data("queue_job", { queue: "work", id: 2 })).state, "stalled");
  });

  await t.step("a rate limit is named while it holds jobs back, and match searches every state", async () => {
    const queue = redis.queue("mail");
    await queue.addBulk(["ada", "bob", "ada"].map((to) => ({ name: "send", data: { to } })));
    await queue.add("send", { to: "ada" }, { delay: 3_600_000 });
    assert.doesNotMatch(await text("queue_list"), /RATE/);
    redis.worker("mail", () => Promise.resolve(), { limiter: { max: 1, duration: 600_000 } });
    await until(async () => await queue.getCompletedCount() === 1, "the first job");
    assert.match(await text("queue_list"), /mail: RATE-LIMITED, in a window that ends in \d+m.*2 waiting/);
    const found = async (args) =>
      (await session.data("queue_jobs", { queue: "mail", ...args })).jobs.map(({ id, state }) => `${id} ${state}`);
    assert.deepEqual(await found({ match: "ada" }), ["3 waiting", "4 delayed", "1 completed"]);
    assert.deepEqual(await found({ state: "all", offset: 1, limit: 2 }), ["3 waiting", "4 delayed"]);
    assert.deepEqual(await found({ match: "ada", state: "failed" }), []);
  });

  await t.step("schedulers are listed, in the old form too", async () => {
    await redis.queue("reports").upsertJobScheduler("nightly", { pattern: "0 3 * * *", tz: "Europe/Paris" }, {
      name: "sum",
    });
    assert.match(
      await text("queue_jobs", { queue: "reports" }),
      /^Scheduler nightly \(sum\): "0 3 \* \* \*" in Europe\/Paris, next 2/m,
    );
    await redis.application(bullmq4).queue("old").add("ping", {}, { repeat: { every: 60_000 } });
    const { scheduled: [{ name, every }] } = await session.data("queue_jobs", { queue: "old" });
    assert.deepEqual([name, every], ["ping", 60_000]);
  });

  await t.step("redis_get reads a bounded part of any type, masks secrets, and never sends KEYS", async () => {
    await redis.client.pipeline().set("app:motd", "héllo", "EX", 600).set("app:api_token", "swordfish")
      .hset("app:user", "name", "Ada", "password", "swordfish").rpush("app:log", "a", "b", "c").sadd(
        "app:tags",
        "y",
        "x",
      )
      .zadd("app:scores", 1.5, "ada").xadd("app:events", "1-1", "kind", "login").set("app:big", "é".repeat(100_000))
      .exec();
    const valueOf = async (key, limit) => (await session.data("redis_get", { key: `app:${key}`, limit })).value;
    assert.match(await text("redis_get", { key: "app:motd" }), /^app:motd: string, 6 bytes, expires in \d+m.*\nhéllo$/);
    assert.deepEqual(await Promise.all(["api_token", "user", "tags", "scores", "events"].map((key) => valueOf(key))), [
      "***",
      { name: "Ada", password: "***" },
      ["x", "y"],
      [{ member: "ada", score: "1.5" }],
      [{ id: "1-1", fields: { kind: "login" } }],
    ]);
    assert.equal(
      await text("redis_get", { key: "app:log", limit: 2 }),
      `app:log: list, 3 items (not all shown), no expiry\n["a","b"]`,
    );
    assert.equal(await valueOf("big"), "é".repeat(32_768));
    assert.deepEqual(await session.data("redis_get", { match: "app:[lm]*" }), {
      keys: ["app:log", "app:motd"],
      complete: true,
    });
    assert.equal((await session.data("redis_get", { match: "app:*", limit: 3 })).complete, false);
    await session.fails("redis_get", { key: "app:none" }, "not_found");
    assert.doesNotMatch(await redis.client.info("commandstats"), /cmdstat_keys/);
    const scoped = await machine.serve(["--config", machine.write("t.toml", `queues.main.prefix = "bull"`)], {
      REDIS_URL: redis.url(),
    });
    await scoped.fails("redis_get", { key: "app:motd" }, "denied");
  });
});

// Every change, against applications on real BullMQ 4, 5 and 6. The application's own workers are the judge.
import assert from "node:assert/strict";
import * as bullmq6 from "bullmq";
import * as bullmq4 from "bullmq-4";
import * as bullmq40 from "bullmq-4.0";
import * as bullmq5 from "bullmq-5";
import * as bullmq50 from "bullmq-5.0";
import { Machine, until } from "../../harness.ts";
import { NEEDS_REDIS, startRedis } from "../../servers/redis.ts";

const HOUR_MS = 3_600_000;
// A worker of 5 or 6 that a change fails to wake sleeps this long, far past the test's patience.
const RECORDED = { worker: { drainDelay: 600 }, queue: {} };
// Where the version is unknown, a worker of 4 finds some jobs only when it next looks.
const UNRECORDED = { worker: { drainDelay: 0.2 }, queue: { skipMetasUpdate: true } };
const APPLICATIONS = {
  "4.0, which records no version": [bullmq40, UNRECORDED],
  "4.18": [bullmq4, RECORDED],
  "5.0, which records no version": [bullmq50, UNRECORDED],
  "5.81": [bullmq5, RECORDED],
  "6": [bullmq6, RECORDED],
  "6, told to record no version": [bullmq6, UNRECORDED],
};

Deno.test("changes follow the queue's own BullMQ", NEEDS_REDIS, async (t) => {
  await using redis = await startRedis();
  await using machine = new Machine();
  const session = await machine.serve(["--toolsets", "queues", "--write", "queues"], { REDIS_URL: redis.url() });
  let queues = 0;

  /** A new queue of an application, with what toolbox and a worker can do to it. */
  async function open(bullmq, options = RECORDED) {
    const application = redis.application(bullmq);
    const queue = `queue-${++queues}`;
    const own = application.queue(queue, options.queue);
    await (await own.add("first", {})).remove();
    const ran = [];
    return {
      queue,
      own,
      application,
      meta: `bull:${queue}:meta`,
      addOwn: (...names) => own.addBulk(names.map((name) => ({ name, data: {} }))),
      add: (name, more = {}) => session.data("queue_add", { queue, name, ...more }),
      control: (action, more = {}) => session.data("queue_control", { queue, action, ...more }),
      waiting: async (more = {}) => {
        const { jobs, total } = await session.data("queue_jobs", { queue, state: "waiting", ...more });
        return [total, ...jobs.map(({ name }) => name)];
      },
      /** Starts a worker, which fails each job called "flaky" once. */
      work: () =>
        application.worker(queue, (job) => {
          if (job.name === "flaky" && !job.failedReason && !job.stacktrace?.length) throw new Error("flaked");
          ran.push(job.name);
          return Promise.resolve();
        }, options.worker),
      async hasRun(...names) {
        await until(() => ran.length >= names.length, `${names} to run, and not just ${ran}`, 20);
        assert.deepEqual(ran.splice(0), names);
      },
    };
  }

  for (const [release, [bullmq, options]] of Object.entries(APPLICATIONS)) {
    await t.step(release, async (t) => {
      for (
        const [pauser, resumer] of [["toolbox", "the application"], ["the application", "toolbox"], [
          "the application",
          "the application",
        ], ["toolbox", "toolbox"]]
      ) {
        await t.step(`no job is lost when ${pauser} pauses and ${resumer} resumes`, async () => {
          const { queue, own, addOwn, add, control, waiting, work, hasRun, meta } = await open(bullmq, options);
          const recorded = await redis.client.hgetall(meta);
          assert.equal("version" in recorded, options === RECORDED);
          await addOwn("a", "b");
          await (pauser === "the application" ? own.pause() : control("pause"));
          await addOwn("c");
          const { id, paused } = await add("d");
          await control("pause");
          assert.deepEqual([paused, await own.isPaused()], [true, true]);
          assert.deepEqual(await waiting(), [4, "a", "b", "c", "d"]);
          assert.deepEqual(await waiting({ offset: 1, limit: 2 }), [4, "b", "c"]);
          assert.equal((await session.data("queue_job", { queue, id })).state, "waiting");
          await addOwn("e");
          const worker = work();
          await (resumer === "the application" ? own.resume() : control("resume"));
          await hasRun("a", "b", "c", "d", "e");
          assert.deepEqual(await redis.client.hgetall(meta), recorded);
          await worker.close(true);
        });
      }

      await t.step("an idle worker runs what is added, delayed, promoted or retried", async () => {
        const { own, addOwn, add, control, work, hasRun } = await open(bullmq, options);
        const worker = work();
        await add("plain");
        await hasRun("plain");
        await add("soon", { delay: "0.2s" });
        await hasRun("soon");
        await control("promote", await add("late", { delay: "1h" }).then(({ id }) => ({ id })));
        await hasRun("late");
        await add("flaky", { attempts: 2 });
        await hasRun("flaky");
        const [{ id }] = await addOwn("flaky", "flaky", "flaky");
        await until(async () => await own.getFailedCount() === 3, "the jobs to fail");
        await control("retry", { id });
        await hasRun("flaky");
        assert.equal((await control("retry", { all: true })).moved, 2);
        await hasRun("flaky", "flaky");
        if (options === RECORDED) {
          await add("urgent", { priority: 1 });
          await hasRun("urgent");
        }
        await worker.close(true);
      });

      await t.step("jobs retried, promoted, removed or given a priority in a pause are right after it", async () => {
        const { own, addOwn, add, control, work, hasRun } = await open(bullmq, options);
        const worker = work();
        const [flaky] = await addOwn("flaky", "flaky");
        await until(async () => await own.getFailedCount() === 2, "the jobs to fail");
        await own.pause();
        const [, unwanted] = await addOwn("kept", "unwanted");
        const late = await own.add("late", {}, { delay: HOUR_MS });
        await own.add("later", {}, { delay: HOUR_MS });
        await own.add("minor", {}, { priority: 9 });
        await add("major", { priority: 1 });
        await control("remove", { id: unwanted.id });
        await control("retry", { id: flaky.id });
        await control("retry", { all: true });
        await control("promote", { id: late.id });
        const { counts } = await control("promote", { all: true });
        assert.deepEqual([counts.waiting, counts.prioritized, counts.delayed, counts.failed], [5, 2, 0, 0]);
        await own.resume();
        await hasRun("kept", "flaky", "flaky", "late", "later", "major", "minor");
        await worker.close(true);
      });

      await t.step("removing a parent's last child lets it run, and a running job is not removed", async () => {
        const { queue, own, application, control } = await open(bullmq, options);
        const flow = { name: "parent", queueName: queue, children: [{ name: "child", queueName: queue }] };
        const { job, children: [child] } = await application.flows().add(flow);
        await own.pause();
        await control("remove", { id: child.job.id });
        await own.resume();
        const worker = application.worker(queue, () => new Promise(() => {}), options.worker);
        await until(() => job.isActive(), "the parent to start", 20);
        await session.fails("queue_control", { queue, action: "remove", id: job.id }, "invalid_input", /locked/);
        await worker.close(true);
      });
    });
  }

  await t.step("version 4 gets its own marker, which is neither counted nor listed, paused or not", async () => {
    const { queue, own, add, addOwn, waiting } = await open(bullmq4);
    await add("late", { delay: "1h" });
    assert.equal(await redis.client.llen(`bull:${queue}:wait`), 1);
    assert.deepEqual(await waiting(), [0]);
    await addOwn("a", "b");
    assert.deepEqual(await waiting({ limit: 1 }), [2, "a"]);
    await own.pause();
    assert.deepEqual(await waiting({ offset: 1 }), [2, "b"]);
  });

  await t.step("jobs that version 6 left in the wrong list of a queue of 4 or 5 are kept", async () => {
    for (const bullmq of [bullmq4, bullmq5]) {
      for (const action of ["pause", "resume"]) {
        const { queue, own, addOwn, control, work, hasRun } = await open(bullmq);
        await addOwn("a", "b");
        await redis.queue(queue, { skipMetasUpdate: true }).pause();
        await addOwn("c");
        await control(action);
        await own.resume();
        const worker = work();
        await hasRun("c", "a", "b");
        await worker.close(true);
      }
      const { queue, own, addOwn, add, waiting } = await open(bullmq);
      await own.pause();
      await addOwn("a");
      // What a dashboard on 6 leaves if it stops in the middle of resuming.
      await redis.client.hdel(`bull:${queue}:meta`, "paused");
      await addOwn("b");
      await add("c");
      await own.pause();
      assert.deepEqual(await waiting(), [3, "a", "b", "c"]);
    }
  });

  await t.step("a queue of an unknown version is read, and never changed", async () => {
    const { queue, own, meta, waiting } = await open(bullmq6);
    const { id } = await own.add("a", {});
    const everything = async () => {
      const keys = (await redis.client.keys(`bull:${queue}:*`)).sort();
      return Promise.all(keys.map(async (key) => [key, await redis.client.dumpBuffer(key)]));
    };
    const refusesAll = async (reason) => {
      assert.deepEqual(await waiting(), [1, "a"]);
      const before = await everything();
      await session.fails("queue_add", { queue, name: "b", create: true }, "unavailable", reason);
      for (const change of [{ action: "pause" }, { action: "remove", id }, { action: "retry", all: true }]) {
        await session.fails("queue_control", { queue, ...change }, "unavailable", reason);
      }
      assert.deepEqual(await everything(), before);
    };
    for (const version of ["bullmq:7.0.0", "bullmq:3.16.2", "bullmq:50.1.0", "bullmq-pro:6.1.0"]) {
      await redis.client.hset(meta, "version", version);
      await refusesAll(RegExp(version));
    }
    await redis.client.multi().hdel(meta, "version").zadd(`bull:${queue}:priority`, 1, id).exec();
    await refusesAll(/BullMQ 3 or older/);
  });

  await t.step("a priority needs a sign that a queue with no version is newer than 3", async () => {
    const { queue, own, add, work, hasRun } = await open(bullmq50, UNRECORDED);
    const { id } = await own.add("late", {}, { delay: HOUR_MS, priority: 1 });
    await session.fails("queue_add", { queue, name: "x", priority: 1 }, "unavailable", /records no BullMQ version/);
    for (const which of [{ id }, { all: true }]) {
      await session.fails("queue_control", { queue, action: "promote", ...which }, "unavailable", /priority/);
    }
    work();
    await add("plain");
    await until(() => own.getCompletedCount(), "a job to complete");
    await add("urgent", { priority: 1 });
    await hasRun("plain", "urgent");
  });

  await t.step("a queue that toolbox creates is served by a worker of any version", async () => {
    for (const bullmq of [bullmq4, bullmq5, bullmq6]) {
      const queue = `queue-${++queues}`;
      await session.data("queue_add", { queue, name: "a", create: true, priority: 2 });
      redis.application(bullmq).worker(queue, () => Promise.resolve(), UNRECORDED.worker);
      await until(async () => (await session.data("queue_jobs", { queue })).counts.completed, "the job to run", 20);
    }
  });
});

import assert from "node:assert/strict";
import { Machine, until } from "../harness.ts";
import { runExamples } from "../manual.ts";
import { NEEDS_STACK, startStack } from "../servers/stack.ts";

const SERVICES = "postgres,queues,s3,docker,prometheus,grafana,flags";

Deno.test("a failed job is traced through the stack, retried, and remembered (needs root)", NEEDS_STACK, async (t) => {
  await using machine = new Machine();
  await using _stack = await startStack(machine);
  const session = await machine.serve(["--toolsets", `context,${SERVICES}`, "--write", "queues,flags"]);
  const text = async (name, args = {}) => {
    const { text, isError } = await session.call(name, args);
    assert.ok(!isError, text);
    return text;
  };

  const { messages } = await session.client.getPrompt({ name: "debug_failed_job", arguments: {} });
  assert.match(messages[0].content.text, /queue_list/);
  const [, queue] = /^(\S+): 1 failed/m.exec(await text("queue_list"));
  const [, id] = /Unsupported codec \(id (\d+)/.exec(await text("queue_jobs", { queue }));
  const [, video] = /"video":(\d+)/.exec(await text("queue_job", { queue, id }));
  assert.match(await text("pg_schema"), /videos[^]*source_key/);
  const [key] = /raw\S+/.exec(await text("pg_query", { sql: "select * from videos where id = $1", params: [video] }));
  assert.match(await text("s3_get", { bucket: "media", key }), /prores/);
  assert.match(await text("docker_ps", { all: true }), /worker: Exited \(1\)/);
  assert.match(await text("docker_logs", { name: "worker", grep: "prores" }), /the old encoder cannot read/);
  assert.match(await text("prom_query", { expr: "queue_depth", start: "1h" }), /\n1 40 \S+ 40 ▁.*█/);
  assert.match(await text("flag_evaluate", { key: "new-encoder", entity: video }), /is false/);

  await text("flag_set", { key: "new-encoder", enabled: true });
  await text("queue_control", { queue, action: "retry", id });
  await until(async () => /completed/.test(await text("queue_job", { queue, id })), "the retry");
  await text("learn_pattern", { mistake: "Unsupported codec on ProRes uploads", correction: "Turn new-encoder on" });
  assert.match(
    await text("find_patterns", { query: "Error: Unsupported codec\n    at encode (worker.ts:7)" }),
    /Turn new-encoder on/,
  );
  const { checks } = await machine.json(["doctor", "--toolsets", SERVICES]);
  assert.equal(checks.filter(({ name, status }) => name.endsWith(".main") && status === "ok").length, 7);

  await t.step("the manual's examples run on it", async () => {
    // They begin with a job that has failed.
    await text("flag_set", { key: "new-encoder", enabled: false });
    const added = await session.data("queue_add", { queue, name: "encode", data: { video: 1 } });
    await until(async () => /: failed/.test(await text("queue_job", { queue, id: added.id })), "the job to fail");
    machine.write("README.md", "# Videos\n");
    await runExamples(machine, "docs/services.md");
    await runExamples(machine, "docs/postgres.md");
  });
});

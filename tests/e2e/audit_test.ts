import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { ROTATE_BYTES } from "#host/audit/trail.ts";
import { probeMachine } from "../probe/build.ts";

const folderOf = (machine) => join(machine.home, ".local/share/toolbox/audit");

Deno.test("every call is on record, refused ones too, masked and bounded", async () => {
  await using machine = await probeMachine();
  const session = await machine.serve();
  await machine.json(["make", "--output", "made.txt"]);
  await session.call("show", { path: "/outside/the/roots" });
  await session.call("unknown", { key: "planted-0451" });
  await session.call("open_file", { psasword: "planted-0452", target: "x".repeat(100_000) });
  const audit = async (...flags) => (await machine.json(["audit", ...flags])).calls;

  const calls = await audit();
  assert.deepEqual(calls.map(({ caller, tool, outcome }) => [caller, tool, outcome]), [
    ["cli", "make", "ok"],
    ["stdio", "show", "denied"],
    ["stdio", "unknown", "invalid_input"],
    ["stdio", "open_file", "invalid_input"],
  ]);
  assert.deepEqual(calls[0].files, [machine.path("made.txt")]);
  assert.ok(calls[0].milliseconds > 0 && calls[3].arguments.target.length === 500);
  assert.equal(calls[3].arguments.psasword, "***");
  const file = join(folderOf(machine), "audit.jsonl");
  assert.doesNotMatch(readFileSync(file, "utf8"), /planted/);
  assert.equal(statSync(file).mode & 0o777, 0o600);
  await session.fails("open_file", { target: file }, "denied");
  await session.fails("write_file", { target: file }, "denied");

  assert.deepEqual(await audit("--tool", "make"), [calls[0]]);
  assert.deepEqual(await audit("--outcome", "invalid_input", "--since", "1h"), calls.slice(2));
  assert.deepEqual(await audit("--until", calls[1].time, "--outcome", "error"), [calls[1]]);
});

Deno.test("a change that cannot be recorded does not run, while a read does", async () => {
  await using machine = await probeMachine();
  machine.write(folderOf(machine), "a file in the folder's place");
  const session = await machine.serve();
  await session.fails("make", { output: "made.txt" }, "unavailable", /Nothing was changed.*audit trail/);
  assert.ok(!existsSync(machine.path("made.txt")));
  await session.data("pid");
});

Deno.test("the trail rotates, and stays whole with several servers and after a torn line", async () => {
  await using machine = await probeMachine();
  machine.write(join(folderOf(machine), "audit.jsonl"), `${" ".repeat(ROTATE_BYTES - 50_000)}\n{"id":"torn`, 0o600);
  const sessions = await Promise.all([1, 2, 3].map(() => machine.serve()));
  await Promise.all(sessions.map(async (session, server) => {
    for (let call = 0; call < 100; call++) await session.call("make", { stall: `${server}-${call}`.padEnd(400) });
  }));
  const { calls } = await machine.json(["audit", "--limit", "1000"]);
  assert.equal(new Set(calls.map((call) => call.arguments.stall)).size, 300);
  assert.deepEqual(readdirSync(folderOf(machine)).sort(), ["audit.1.jsonl", "audit.jsonl", "rotate.lock"]);
});

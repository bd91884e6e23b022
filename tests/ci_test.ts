import assert from "node:assert/strict";
import { join } from "node:path";
import { Machine, needing, PROJECT, runProgram } from "./harness.ts";

Deno.test("under .ci/run a skipped test or step fails, unless it needs root", needing("bash"), async () => {
  await using machine = new Machine();
  const counted = async (tests: string) => {
    machine.write("a_test.ts", `Deno.test("passes", () => {}); ${tests}`);
    const options = { cwd: machine.project, env: { NO_COLOR: "1" } };
    const { code, stdout } = await runProgram(Deno.execPath(), ["test", "--no-check", "--parallel"], options);
    return (await runProgram(join(PROJECT, ".ci/count"), [machine.write("log", stdout), `${code}`])).stdout.trim();
  };
  assert.equal(await counted(`Deno.test.ignore("mounts (needs root)", () => {})`), "1 0");
  assert.equal(await counted(`Deno.test.ignore("judged", () => {})`), "1 1");
  assert.equal(
    await counted(`Deno.test("a", async (t) => { await t.step({ name: "b", ignore: true, fn() {} }) })`),
    "2 1",
  );
  assert.equal(await counted(`Deno.test("fails", () => { throw 1 })`), "1 1");
  assert.equal(await counted("syntax error"), "0 1");
});

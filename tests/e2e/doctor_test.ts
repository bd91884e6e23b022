import assert from "node:assert/strict";
import { join } from "node:path";
import { freePort, Machine } from "../harness.ts";

async function examine(machine, ...flags) {
  const { code, stdout } = await machine.run(["doctor", "--json", ...flags]);
  const { ok, checks } = JSON.parse(stdout);
  assert.equal(ok, code === 0);
  return { code, checks, failed: checks.filter(({ status }) => status === "failed") };
}

Deno.test("doctor passes on a bare machine, where what is optional is only a warning", async () => {
  await using machine = new Machine();
  const { code, checks, failed } = await examine(machine);
  assert.deepEqual([code, failed], [0, []]);
  const names = checks.map(({ toolset, name }) => `${toolset} ${name}`).join();
  for (const name of ["core config", "core roots", "core cache", "core sandbox", "pdf", "vision"]) {
    assert.ok(names.includes(name), names);
  }
  assert.ok(checks.some(({ status, detail }) => status === "warning" && /ollama/i.test(detail)));
});

Deno.test("doctor exits 1, with the line that mends each fault", async () => {
  await using machine = new Machine();
  const port = freePort();
  machine.config(
    `roots = ["/missing/folder"]\n[postgres.main]\nurl = "postgres://me:planted-0451@127.0.0.1:${port}/app"`,
  );
  machine.write(join(machine.home, ".local/share/toolbox/audit"), "a file in the folder's place");
  const { code, failed } = await examine(machine, "--toolsets", "postgres");
  const details = failed.map(({ detail }) => detail).join("\n");
  assert.equal(code, 1);
  for (const line of [/\/missing\/folder is no folder\. Make it/, /XDG_DATA_HOME/, RegExp(`127.0.0.1:${port}`)]) {
    assert.match(details, line);
  }
  assert.doesNotMatch(details, /planted/);

  machine.config(`\nrots = []`);
  const { code: again, stdout } = await machine.run(["doctor"]);
  assert.equal(again, 1);
  assert.match(stdout, /FAILED +config: \S+config\.toml:2: .*Did you mean "roots"/);
});

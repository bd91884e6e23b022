// What users stored with a release opens in every later one. The release's own executable wrote these files, and the
// configs are those that its manual showed.
import assert from "node:assert/strict";
import { cpSync, globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Machine } from "../harness.ts";
import { TeamServer } from "../servers/team.ts";

const RELEASE = join(import.meta.dirname!, "release_168f164");
const PROJECT_ID = "folder-fd8b89e40c9faa0d4b9e";
/** Made for this test, with `--toolsets context --read-only`. */
const TOKEN = "tbx_966a226d04478d5e_a6vm9gu0smZ8DpGDsou8R7siuNnEPG5vm2vBOJmnGQA";
const EXPORT = JSON.parse(readFileSync(join(RELEASE, "memory.json"), "utf8"));

async function exported(machine) {
  await machine.json(["context", "export", "now.json"]);
  return JSON.parse(readFileSync(machine.path("now.json"), "utf8"));
}

Deno.test("what 168f164 stored opens whole", async (t) => {
  await using machine = new Machine();
  cpSync(join(RELEASE, "data"), join(machine.home, ".local/share/toolbox"), { recursive: true });
  machine.write(".toolbox-id", `${PROJECT_ID}\n`);

  await t.step("the audit trail", async () => {
    const { stdout } = await machine.run(["audit", "--json"]);
    const tools = [...stdout.matchAll(/"tool": "(\w+)"/g)].map(([, tool]) => tool).sort();
    assert.deepEqual(tools, ["context_export", "learn_pattern", "task_add", "task_add", "task_update"]);
  });

  await t.step("project memory", async () => assert.deepEqual(await exported(machine), EXPORT));

  await t.step("an export of it", async () => {
    await using other = new Machine();
    await other.json(["context", "import", join(RELEASE, "memory.json")]);
    assert.deepEqual(await exported(other), EXPORT);
  });

  await t.step("a token, with its limits", async () => {
    await using server = await TeamServer.start(machine, ["--project", machine.project]);
    const session = await server.connect(TOKEN);
    assert.match((await session.call("task_list")).text, /Move uploads to S3/);
    await session.fails("task_add", { title: "More" }, "denied");
    await session.fails("pdf_status", { path: "a.pdf" }, "denied");
  });

  await t.step("each config", async () => {
    const configs = globSync(join(RELEASE, "configs/*.toml"));
    assert.equal(configs.length, 14);
    for (const config of configs) {
      const { code, stderr } = await machine.run(["tools", "--config", config]);
      assert.equal(code, 0, stderr);
    }
  });
});

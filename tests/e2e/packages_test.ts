// Each way to install toolbox, tried outside the checkout.
import assert from "node:assert/strict";
import { existsSync, globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { INSTALLED, Machine, needing, PROJECT, runProgram } from "../harness.ts";

const MCPB = join(INSTALLED, "clients/node_modules/.bin/mcpb");
const ACTIONLINT = join(INSTALLED, "clients/bin/actionlint");

async function succeed(program: string, args: string[], cwd: string) {
  const { code, stdout, stderr } = await runProgram(program, args, { cwd });
  assert.equal(code, 0, stdout + stderr);
}

async function extractsPdf(machine: Machine, program: string) {
  machine.command = [machine.path(program)];
  await machine.json(["create-pdf", "--content", "# Installed", "--output", "a.pdf", "--overwrite"]);
  assert.match((await machine.json(["extract-pdf", "a.pdf"])).pages[0].markdown, /Installed/);
}

Deno.test("the packages", async (t) => {
  await using machine = new Machine();
  const here = machine.project;
  await succeed(Deno.execPath(), ["run", "-A", "scripts/package.ts", here], PROJECT);
  const made = (pattern: string) => globSync(join(here, pattern))[0];

  await t.step("the archive has its checksum and licences, and extracts a PDF", async () => {
    await succeed("shasum", ["-a", "256", "-c", made("*.sha256")], here);
    await succeed("tar", ["-xzf", made("*.tar.gz")], here);
    const licences = readFileSync(made("*/THIRD_PARTY_LICENSES.txt"), "utf8");
    for (const notice of [/^mupdf .*AGPL/m, /^pg-protocol /m, /^@tesseract.js-data\/eng /m]) {
      assert.match(licences, notice);
    }
    assert.doesNotMatch(licences, /^fast-check /m);
    await extractsPdf(machine, made("*/toolbox"));
  });

  await t.step({
    name: "the npm package extracts a PDF",
    ...needing("npm"),
    async fn() {
      await succeed("npm", ["install", "--global", "--offline", "--prefix", "npm", made("*.npm.tgz")], here);
      await extractsPdf(machine, "npm/bin/toolbox");
    },
  });

  await t.step({
    name: "mcpb validates the bundle, which extracts a PDF",
    ...needing(MCPB),
    async fn() {
      await succeed(MCPB, ["unpack", made("*.mcpb"), "bundle"], here);
      await succeed(MCPB, ["validate", "bundle/manifest.json"], here);
      await extractsPdf(machine, "bundle/toolbox");
    },
  });
});

// It builds the last commit from nothing, which takes a registry.
const canClone = Boolean(Deno.env.get("CI")) && existsSync(join(PROJECT, ".git"));

Deno.test("installed from a git URL, toolbox extracts a PDF", { ignore: !canClone }, async () => {
  await using machine = new Machine();
  machine.write("package.json", "{}");
  await succeed("npm", ["install", "--no-audit", `git+file://${PROJECT}`], machine.project);
  await extractsPdf(machine, "node_modules/.bin/toolbox");
});

Deno.test("actionlint passes the release workflow", needing(ACTIONLINT), async () => {
  await succeed(ACTIONLINT, [".github/workflows/release.yml"], PROJECT);
});

// Each way to install toolbox, tried outside the checkout.
import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { IN_CI, INSTALLED, Machine, needing, PROJECT, runProgram } from "../harness.ts";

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
    const [checker, ...flags] = Deno.build.os === "darwin" ? ["shasum", "-a", "256"] : ["sha256sum"];
    await succeed(checker, [...flags, "-c", made("*.sha256")], here);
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

// It builds the project from nothing, which takes a registry.
Deno.test("installed from a git URL, toolbox extracts a PDF", { ignore: !IN_CI }, async () => {
  await using machine = new Machine();
  // A repository of the test's own, since a tree that came as an archive has none.
  const repository = join(machine.root, "toolbox.git");
  await succeed("git", ["init", "--bare", repository], machine.root);
  const git = [`--git-dir=${repository}`, "--work-tree=.", "-c", "user.name=Test", "-c", "user.email=test@example.org"];
  await succeed("git", [...git, "add", "--all"], PROJECT);
  await succeed("git", [...git, "commit", "--no-gpg-sign", "--message", "The working tree"], PROJECT);
  machine.write("package.json", "{}");
  await succeed("npm", ["install", "--no-audit", `git+file://${repository}`], machine.project);
  await extractsPdf(machine, "node_modules/.bin/toolbox");
});

Deno.test("actionlint passes the release workflow", needing(ACTIONLINT), async () => {
  await succeed(ACTIONLINT, [".github/workflows/release.yml"], PROJECT);
});

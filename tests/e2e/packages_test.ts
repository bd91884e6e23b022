// Each way to install toolbox, tried outside the checkout.
import assert from "node:assert/strict";
import { globSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { wordFile } from "../engines/document/read/office_files.ts";
import { IN_CI, INSTALLED, Machine, needing, PROJECT, runProgram } from "../harness.ts";
import { needingEmbeddingModel } from "../models.ts";
import { BUILT_IN_LETTERS, scannedLetter } from "../pictures/languages.ts";
import { makePdf, text } from "../tools/pdf/fixtures.ts";

const MCPB = join(INSTALLED, "clients/node_modules/.bin/mcpb");
const ACTIONLINT = join(INSTALLED, "clients/bin/actionlint");

async function succeed(program: string, args: string[], cwd: string) {
  const { code, stdout, stderr } = await runProgram(program, args, { cwd });
  assert.equal(code, 0, stdout + stderr);
}

/** Has an installed program read a Word file, a German scan and a folder of PDFs, from an empty home folder. */
async function doesItsJobs(program: string) {
  await using machine = new Machine([program]);
  rmSync(join(machine.home, ".cache"), { recursive: true });
  delete machine.env.TOOLBOX_BUILT_IN_EMBEDDINGS;

  machine.write("lease.docx", wordFile("<w:p><w:r><w:t>The rent is due on Monday.</w:t></w:r></w:p>"));
  assert.match((await machine.json(["read-document", "lease.docx"])).markdown, /The rent is due on Monday/);

  machine.write("scan.pdf", scannedLetter(BUILT_IN_LETTERS.deu));
  assert.match((await machine.json(["extract-pdf", "scan.pdf"])).pages[0].markdown, /Gebühr für das Grundstück/);

  // A build that could not download its embedding model searches by keywords alone.
  const query = needingEmbeddingModel().ignore ? "puppy" : "dog doctor";
  machine.write("papers/1.pdf", makePdf([text("The boiler is serviced every May.", 72, 200)]));
  machine.write("papers/2.pdf", makePdf([text("We took our puppy to the vet for vaccinations.", 72, 200)]));
  machine.write("papers/3.pdf", makePdf([text("The quarterly report is due on Friday.", 72, 200)]));
  await machine.json(["recall-stats", "--notes", "papers"]);
  const { results } = await machine.json(["recall", query, "--notes", "papers"]);
  assert.deepEqual([results[0].path, results[0].page], [machine.path("papers/2.pdf"), 1]);
}

Deno.test("the packages", async (t) => {
  await using machine = new Machine();
  const here = machine.project;
  await succeed(Deno.execPath(), ["run", "-A", "scripts/package.ts", here], PROJECT);
  const made = (pattern: string) => globSync(join(here, pattern))[0];

  await t.step("the archive has its checksum and licences, and reads documents", async () => {
    const [checker, ...flags] = Deno.build.os === "darwin" ? ["shasum", "-a", "256"] : ["sha256sum"];
    await succeed(checker, [...flags, "-c", made("*.sha256")], here);
    await succeed("tar", ["-xzf", made("*.tar.gz")], here);
    const licences = readFileSync(made("*/THIRD_PARTY_LICENSES.txt"), "utf8");
    for (const notice of [/^mupdf .*AGPL/m, /^pg-protocol /m, /^@tesseract.js-data\/eng /m]) {
      assert.match(licences, notice);
    }
    assert.doesNotMatch(licences, /^fast-check /m);
    await doesItsJobs(made("*/toolbox"));
  });

  await t.step({
    name: "the npm package reads documents",
    ...needing("npm"),
    async fn() {
      await succeed("npm", ["install", "--global", "--offline", "--prefix", "npm", made("*.npm.tgz")], here);
      await doesItsJobs(machine.path("npm/bin/toolbox"));
    },
  });

  await t.step({
    name: "mcpb validates the bundle, which reads documents",
    ...needing(MCPB),
    async fn() {
      await succeed(MCPB, ["unpack", made("*.mcpb"), "bundle"], here);
      await succeed(MCPB, ["validate", "bundle/manifest.json"], here);
      await doesItsJobs(machine.path("bundle/toolbox"));
    },
  });
});

// It builds the project from nothing, which takes a registry.
Deno.test("installed from a git URL, toolbox reads documents", { ignore: !IN_CI }, async () => {
  await using machine = new Machine();
  // A repository of the test's own, since a tree that came as an archive has none.
  const repository = join(machine.root, "toolbox.git");
  await succeed("git", ["init", "--bare", repository], machine.root);
  const git = [`--git-dir=${repository}`, "--work-tree=.", "-c", "user.name=Test", "-c", "user.email=test@example.org"];
  await succeed("git", [...git, "add", "--all"], PROJECT);
  await succeed("git", [...git, "commit", "--no-gpg-sign", "--message", "The working tree"], PROJECT);
  machine.write("package.json", "{}");
  await succeed("npm", ["install", "--no-audit", `git+file://${repository}`], machine.project);
  await doesItsJobs(machine.path("node_modules/.bin/toolbox"));
});

Deno.test("actionlint passes the release workflow", needing(ACTIONLINT), async () => {
  await succeed(ACTIONLINT, [".github/workflows/release.yml"], PROJECT);
});

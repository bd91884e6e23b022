// The manual's examples, typed as they are written. tests/examples/PAGE.ts makes the files that a page's examples need.
import assert from "node:assert/strict";
import { cpSync, existsSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { drawPageAndMarkdown } from "../examples/page_picture.ts";
import { prepare as writePaperwork } from "../examples/recall_documents.ts";
import { Machine, PROJECT } from "../harness.ts";
import { examplesIn, isShownAs, runExamples, UPDATING, withManualPaths } from "../manual.ts";

const RUN_BY_STORY_TEST = ["docs/services.md", "docs/postgres.md"];
const PAGES = ["README.md", ...globSync("docs/*.md", { cwd: PROJECT })];

function hasCommands(page: string) {
  return examplesIn(page, "console").length > 0 || examplesIn(page, "sh").some((code) => /^toolbox /m.test(code));
}

for (const page of PAGES.filter((page) => hasCommands(page) && !RUN_BY_STORY_TEST.includes(page))) {
  const setUp = join(PROJECT, "tests/examples", `${basename(page, ".md").toLowerCase().replaceAll("-", "_")}.ts`);
  const { prepare, needs = {} } = existsSync(setUp) ? await import(setUp) : {};
  Deno.test(`the examples in ${page} print what it shows`, needs, async () => {
    await using machine = new Machine();
    await using servers = new AsyncDisposableStack();
    await prepare?.(machine, servers);
    await runExamples(machine, page);
  });
}

Deno.test("the README's first command finds the page that answers its question", async () => {
  await using machine = new Machine();
  cpSync(join(PROJECT, "docs"), machine.path("docs"), { recursive: true });
  const [, args] = /&& dist\/toolbox (.*)/.exec(examplesIn("README.md", "sh")[0]);
  const { results } = await machine.json(args.split(" "));
  assert.equal(results[0].path, machine.path("docs/system.md"));
});

Deno.test("the README's call over MCP returns what it shows", async () => {
  await using machine = new Machine();
  writePaperwork(machine);
  const flags = ["--notes", "~/paperwork"];
  await machine.json(["recall-stats", ...flags]);
  const call = JSON.parse(examplesIn("README.md", "json")[0]);
  const { text } = await (await machine.serve(flags)).call(call.name, call.arguments);
  assert.equal(`${withManualPaths(machine, text)}\n`, examplesIn("README.md", "text")[0]);
});

Deno.test("the picture of a page shows the Markdown that toolbox extracts from it", async () => {
  await using machine = new Machine();
  const [path, picture] = [join(PROJECT, "docs/images/page-and-markdown.png"), await drawPageAndMarkdown(machine)];
  if (UPDATING) writeFileSync(path, picture);
  assert.ok(readFileSync(path).equals(picture), "Run this test with TOOLBOX_UPDATE_MANUAL=1, and look at the picture");
});

Deno.test("a shown output may differ in times, sizes and what an ellipsis leaves out, and in nothing else", () => {
  const shown = "2 files, 1.5 KB, at 2025-03-14 09:30 in 12 ms (id …)\n…\nDone\n";
  const output = "2 files, 900 B, at 2026-01-02 10:00 in 1.2 s (id 7f)\na\nb\nDone\n";
  assert.ok(isShownAs(output, shown));
  for (const [from, to] of [["2 files", "3 files"], ["900 B", "none"], ["Done", "Failed"], ["Done", "Done\nMore"]]) {
    assert.ok(!isShownAs(output.replace(from, to), shown), to);
  }
  assert.ok(!isShownAs("A warning\n", ""));
});

Deno.test("every config in the manual is accepted", async () => {
  await using machine = new Machine();
  for (const page of PAGES) {
    for (const toml of examplesIn(page, "toml")) {
      const { code, stderr } = await machine.run(["tools", "--config", machine.write("example.toml", toml)]);
      assert.equal(code, 0, `${page}: ${stderr}`);
    }
  }
});

Deno.test("the manual's new tool runs", async () => {
  await using machine = new Machine();
  const source = examplesIn("docs/architecture.md", "ts")[0];
  const { firstLine } = await import(machine.write("first_line.ts", source));
  const data = await firstLine.run({ path: machine.write("a.txt", "one\r\ntwo") }, { read: Deno.readFile });
  assert.equal(firstLine.render(data), "one");
});

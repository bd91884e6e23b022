import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { symlinkSync } from "node:fs";
import * as fc from "fast-check";
import { marked } from "marked";
import { sectionsOf } from "../../../tools/context/workflows/sections.ts";
import { Machine } from "../../harness.ts";
import { longHandbook } from "./handbook.ts";

const listed = async (session) => (await session.data("workflow_get")).workflows.map(({ name }) => name);

Deno.test("each file of a folder is a workflow", async () => {
  await using machine = new Machine();
  const release =
    "# Release\n\nCut a **release**. Slowly.\n\n## 1. Tag\n\n```sh\n# not a heading\n```\n\n## Roll back\n\nRevert.";
  machine.write("flows/release.md", `\ufeff${release.replaceAll("\n", "\r\n")}`);
  machine.write("flows/db/New Migration.MD", "---\ndescription: Change the schema\n---\nWrite the SQL.");
  machine.write("flows/review/SKILL.md", "- Read the diff\n- Run it");
  machine.write("flows/logo.png", "\0");
  machine.write("flows/saved.txt", Buffer.from("\ufeffÜber Notepad", "utf16le"));
  machine.write("flows/zeros.txt", new Uint8Array(64));
  symlinkSync(machine.write("private.md", "Not for you"), machine.path("flows/link.md"));
  const session = await machine.serve(["--config", machine.write("toolbox.toml", `[context]\nworkflows = ["flows"]`)]);

  const lines = (await session.call("workflow_get")).text.split("\n");
  assert.deepEqual(lines.slice(0, 5), [
    "4 workflows.",
    "db-new-migration: Change the schema",
    "release: Cut a release.",
    "review: Read the diff",
    "saved: Über Notepad",
  ]);
  assert.match(lines.slice(5).join("\n"), /link\.md is a link out.*\n.*zeros\.txt is not text/);
  assert.equal((await session.call("workflow_get", { name: "Release.md" })).text, release);
  assert.equal((await session.data("workflow_get", { name: "db/New Migration" })).text, "Write the SQL.");
  const tag = await session.data("workflow_get", { name: "release", section: "tag" });
  assert.equal(tag.text, "## 1. Tag\n\n```sh\n# not a heading\n```");

  await session.fails("workflow_get", { name: "relaese" }, "not_found", /Did you mean "release"\?/);
  await session.fails("workflow_get", { name: "roll back" }, "not_found", /section of "release"/);
  await session.fails("workflow_get", { name: "release", section: "rollbak" }, "not_found", /"Roll back"/);
  await session.fails("workflow_get", { name: "../private" }, "not_found");
  machine.write("flows/added.md", "New");
  assert.ok((await listed(session)).includes("added"));
});

Deno.test("each section of one long file is a workflow", async () => {
  await using machine = new Machine();
  const file = machine.write("CLAUDE.md", longHandbook(30));
  const session = await machine.serve(["--workflows", file, "--max-output-chars", "3100"]);
  const { text, data } = await session.call("workflow_get");
  assert.ok(longHandbook(30).length >= 100_000 && text.length <= 3_000);
  assert.deepEqual([data.workflows.length, data.next_offset], [30, undefined]);

  let whole = "";
  for (let offset = 0; offset !== undefined;) {
    const page = await session.data("workflow_get", { name: "How we look after service 7", offset });
    [whole, offset] = [whole + page.text, page.next_offset];
  }
  assert.equal(whole, `## ${longHandbook(30).split("\n## ")[7].trimEnd()}`);

  machine.write(
    file,
    "Handbook\n===\n\nBe kind.\n\nTests\n---\nOne\n\n<!--\n## Hidden\n-->\n\n## Tests ##\nTwo\n\n# 🚀 Déploiement\nTrois",
  );
  assert.deepEqual(await listed(session), ["handbook", "déploiement"]);
  machine.write(file, "# Handbook\n\nBe kind.\n\nTests\n---\nOne\n\n<!--\n## Hidden\n-->\n\n## Tests ##\nTwo");
  assert.deepEqual(await listed(session), ["introduction", "tests", "tests-2"]);
  Deno.removeSync(file);
  await session.fails("workflow_get", {}, "not_found", /CLAUDE\.md does not exist/);
});

Deno.test("workflow_get is listed only when there are workflows", async () => {
  await using machine = new Machine();
  assert.ok(!(await (await machine.serve()).toolNames()).includes("workflow_get"));
});

Deno.test("headings are found where a Markdown parser finds them", async () => {
  const block = fc.constantFrom(
    ...["# A", "## B #", "   ### C", "#tag", "Text", "Title\n===", "Title\n---", "---", "- item\n---", "> # Quoted"],
    ...["```\n# code\n```", "````md\n```\n# inner\n```\n````", "~~~\n```\n## x\n~~~", "<!--\n# no\n-->", "```a``` b"],
  );
  await fc.assert(
    fc.property(fc.array(block), (blocks) => {
      const text = blocks.join("\n\n");
      const expected = marked.lexer(text).filter(({ type }) => type === "heading").map((
        { depth, text },
      ) => [depth, text]);
      assert.deepEqual(sectionsOf(text).map(({ level, title }) => [level, title]), expected);
    }),
    { seed: 1 },
  );
});

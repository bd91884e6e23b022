import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import * as fc from "fast-check";
import { edited } from "../../../tools/recall/writing/edit.ts";
import { notebook } from "./notebook.ts";

Deno.test("list_notes lists by tag, folder and property, and lists open tasks", async () => {
  await using book = await notebook({
    "Work/Roof.md": "---\ndate: 2024-05-01\ntags: [home/repair]\nstatus: In Progress\nowner: '[[Ana]]'\n---\n" +
      "- [ ] Call the roofer\n- [x] Buy tiles\n  * [/] Clear the loft\n```\n- [ ] example\n```\n%%\n- [ ] hidden\n%%\n- [ ] ",
    "Work/Gate.md": "---\ndate: 2025-01-01\nstatus: done\n---\n#home\n1. [ ] Oil it",
    "Templates/Job.md": "---\nstatus: done\n---\n- [ ] Fill this in",
  });
  const listed = async (filter) => book.names((await book.session.data("list_notes", filter)).notes);
  for (const filter of [{}, { tag: "home" }, { folder: "work" }, { property: "status" }]) {
    assert.deepEqual(await listed(filter), ["Work/Gate.md", "Work/Roof.md"]);
  }
  for (const property of ["status=in-progress", "Status: In Progress", "owner=Ana", "date=2024-05-01"]) {
    assert.deepEqual(await listed({ property }), ["Work/Roof.md"], property);
  }
  assert.deepEqual(await listed({ limit: 1, offset: 1 }), ["Work/Roof.md"]);
  await book.session.fails("list_notes", { property: "stats=done" }, "not_found", /"status"/);
  const tasks = async (filter) =>
    (await book.session.data("list_notes", { tasks: true, ...filter })).tasks.map(({ line, text }) =>
      `${line} ${text}`
    );
  assert.deepEqual(await tasks({}), ["6 Oil it", "7 Call the roofer", "9 Clear the loft"]);
  assert.deepEqual(await tasks({ property: "status=done" }), ["6 Oil it"]);
});

Deno.test("write_note", async (t) => {
  const token = `ghp_${"aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"}`;
  const boiler =
    "\ufeff---\r\naliases: [Furnace]\r\n---\r\n## Log  \r\n- one\r\n\r\n### Old\r\nx\r\n\r\n## Cost\r\n140";
  await using book = await notebook({
    "Boiler.md": boiler,
    "Keys.md": `Deploy with ${token}\n`,
    "Plain.txt": "text",
    "Latin.md": Uint8Array.of(0x63, 0x61, 0x66, 0xe9),
  }, `exclude = ["Archive"]`);
  const session = await book.serve(["--write", "recall"]);
  const read = (name) => readFileSync(`${book.folder}/${name}`, "utf8");
  const write = (name, text, more = {}) => session.data("write_note", { name, text, ...more });

  await t.step("is off without --write", async () => {
    assert.ok(!(await book.session.toolNames()).includes("write_note"));
    assert.match((await book.run(["write-note", "New", "text"])).stderr, /--write recall/);
  });

  await t.step("creates a note, which the next recall finds", async () => {
    assert.equal(book.short((await write("Trips/C# Oslo", "Ferry at nine")).path), "Trips/C# Oslo.md");
    assert.equal(read("Trips/C# Oslo.md"), "Ferry at nine\n");
    assert.deepEqual(await book.found("ferry"), ["Trips/C# Oslo.md"]);
  });

  await t.step("adds and replaces under a heading, and keeps the other bytes and the mode", async () => {
    Deno.chmodSync(`${book.folder}/Boiler.md`, 0o640);
    await write("furnace", "- two", { section: "log" });
    const added = boiler.replace("- one\r\n", "- one\r\n- two\r\n");
    assert.equal(read("Boiler.md"), added);
    await write("Boiler", "Five years", { section: "Warranty" });
    await write("Boiler", "## Cost\n\n150", { section: "Cost", replace: true });
    assert.equal(read("Boiler.md"), added.replace("140", "\r\n150\r\n\r\n## Warranty\r\n\r\nFive years\r\n"));
    assert.equal(statSync(`${book.folder}/Boiler.md`).mode & 0o777, 0o640);
  });

  await t.step("writes only Markdown that recall would find", async () => {
    Deno.mkdirSync(book.path("outside"));
    symlinkSync(book.path("outside"), `${book.folder}/link`);
    for (const name of ["../Out", book.path("Out.md"), "link/Out", ".obsidian/Out", "Archive/Out"]) {
      await session.fails("write_note", { name, text: "x" }, "denied");
    }
    for (const name of ["run.sh", "Plain", "Latin.md", "Trips/"]) {
      await session.fails("write_note", { name, text: "x" }, "invalid_input");
    }
    assert.ok(!existsSync(book.path("Out.md")));
    assert.deepEqual(readdirSync(book.path("outside")), []);
  });

  await t.step("never writes a mask over a secret", async () => {
    const { text } = await session.data("read_note", { name: "Keys" });
    assert.ok(!text.includes(token));
    await session.fails("write_note", { name: "Keys", text: `${text}More`, replace: true }, "invalid_input", /mask/);
    await write("Keys", "More");
    assert.equal(read("Keys.md"), `Deploy with ${token}\n\nMore\n`);
  });

  await t.step("loses nothing to a second server", async () => {
    const servers = [session, await book.serve(["--write", "recall"])];
    const lines = Array.from({ length: 10 }, (_, at) => `- entry ${at}`);
    await Promise.all(lines.map((text, at) => servers[at % 2].data("write_note", { name: "Shared", text })));
    assert.deepEqual(read("Shared.md").trim().split("\n").sort(), lines);
    assert.deepEqual(readdirSync(book.folder).filter((name) => name.endsWith(".part")), []);
  });
});

Deno.test("adding to a note only inserts, in one place", async () => {
  const piece = fc.constantFrom("\n", "\r\n", "\r", "\n## A\n", "\n### B\n", "- x", "```", "---", " ", "é");
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 20 }), fc.constantFrom(undefined, "Log", "New"), (pieces, section) => {
      const stored = pieces.toSpliced(pieces.length >> 1, 0, "\n## Log\n").join("");
      const after = edited(stored, { text: "fresh", section });
      let same = 0;
      while (same < stored.length && stored[same] === after[same]) same++;
      assert.ok(after.includes("fresh") && after.endsWith(stored.slice(same)));
    }),
    { seed: 5, numRuns: 300 },
  );
});

import assert from "node:assert/strict";
import * as fc from "fast-check";
import { searchedContent, shownContent } from "../../../tools/recall/note/content.ts";
import { notebook } from "./notebook.ts";

const PROMPT = "What am I grateful for today?";
const days = Array.from({ length: 120 }, (_, day) => [`Journal/day${day}.md`, `${PROMPT}\nQuiet.`]);
const FILLER = "It stands in the hall cupboard, behind the coats, and hums through the night.";
const NOTES = {
  "Scanner.md": "Scanner 10.0.30.7, firmware 4.1.2.9, OPS-77 and 412.",
  "Camera.md": "Camera 10.0.7.300, firmware 2.1.4.",
  "Server.md":
    `${FILLER}\n\nIts address is 10.0.7.30. It runs v4.1.2.\nSee [the ticket](https://tracker.example.com/browse/OPS-412).`,
  "Stack.md": "We run PostgreSQL under Kubernetes. The header is on the carpet.",
  "Guests.md": "The Wi-Fi code is on the fridge.",
  "Router.md": "Reset the wifi. Postgres is not here.",
  "Person.md":
    "<!-- orchard: none\norchard again -->\n%% orchard %%\n<% tp.orchard() %>\n[Site](https://example.org/orchard/x)\n```dataview\nLIST FROM orchard\n```\nPlays the oboe. <!-- secretly -->",
  "Trees.md": `${FILLER} We planted an orchard.`,
  "Markup.md": "```html\n<!-- marquee -->\n```",
  "Templates/Daily.md": PROMPT,
  ...Object.fromEntries(days),
  "Thanks.md": `${FILLER} ${FILLER} I was grateful to the plumber.`,
  "Twice.md": "---\ntags: [first]\n---\n\n---\ntags:\n  - second\n---\nLantern",
  "Below.md": "# Below\n\n---\ntags: third, fourth\n---\nLantern\n```\n---\ntags: [example]\n---\n```",
  "adr/0002-a.md": "# 2. A\n\nStatus: Superseded by [ADR-0004](0002-a.md)",
  "adr/0003-b.md": "# 3. B\n\nStatus: Superseded by [ADR-0004]()",
  "adr/0001-c.md": "# 1. C\n\nStatus: Superseded by [ADR-0004](gone.md)",
  "adr/0004-d.md": "# 4. D\n\nStatus: Accepted",
};

Deno.test("ranking", async (t) => {
  await using book = await notebook(NOTES);
  const { session, found } = book;
  const best = async (query) => (await session.data("recall", { query })).results[0];

  await t.step("an identifier ranks its exact match first, also inside a link", async () => {
    const queries = ["10.0.7.30", "which device has 10.0.7.30?", "4.1.2", "v4.1.2", "ops-412", "tracker.example.com"];
    for (const query of [...queries, '"https://tracker.example.com/browse/OPS-412"']) {
      assert.equal((await found(query))[0], "Server.md", query);
    }
    assert.equal((await best("OPS-412")).line, 4);
  });

  await t.step("another spelling, a prefix or one typo finds the word, and the result says which", async () => {
    for (const query of ["kuber", "kubrnetes", "kuberentes", "kubarnetes"]) {
      assert.deepEqual((await best(query)).spelled, { [query]: "Kubernetes" });
    }
    assert.deepEqual(await found("postgres"), ["Router.md", "Stack.md"]);
    assert.deepEqual(await found("postgresql"), ["Stack.md", "Router.md"]);
    for (const query of ["wifi", "Wi-Fi"]) assert.deepEqual((await found(query)).sort(), ["Guests.md", "Router.md"]);
    assert.match((await session.call("recall", { query: "wifi" })).text, /"Wi-Fi" for "wifi"/);
  });

  await t.step("a real word, or one in quotes, is not taken for another", async () => {
    for (const query of ["heater", "car", '"kubrnetes"']) assert.deepEqual(await found(query), [], query);
  });

  await t.step("comments, addresses and a template's lines neither match nor show, but code does", async () => {
    assert.deepEqual(await found("orchard"), ["Trees.md"]);
    assert.equal((await best("oboe")).snippet, "Plays the oboe.");
    assert.deepEqual(await found("marquee"), ["Markup.md"]);
    assert.deepEqual((await found("grateful")).sort(), ["Templates/Daily.md", "Thanks.md"]);
    assert.equal((await best("day7")).snippet, "Quiet.");
  });

  await t.step("a long question is read to its end", async () => {
    const preamble = Array.from({ length: 90 }, (_, at) => `filler${at}`).join(" ");
    assert.deepEqual(await found(`${preamble}: who plays the oboe?`), ["Person.md"]);
  });

  await t.step("tags count in a second block of front matter", async () => {
    for (const tag of ["first", "second"]) assert.deepEqual(await found("lantern", { tag }), ["Twice.md"]);
    assert.deepEqual(await found("lantern", { tag: "fourth" }), ["Below.md"]);
    await session.fails("recall", { query: "lantern", tag: "example" }, "not_found");
  });

  await t.step("a successor's number counts when its link leads back or nowhere", async () => {
    const { relations } = await session.data("find_supersedes");
    assert.deepEqual(relations.map((one) => book.short(one.new)), Array(3).fill("adr/0004-d.md"));
  });
});

Deno.test("what the config or Obsidian excludes is left out, from the next call on", async () => {
  const names = ["Kept.md", "Old/a.md", "Older/a.md", "x/b.draft.md", "vault/Bin/c.md", "vault/d-wip.md", "Bin/e.md"];
  await using book = await notebook(
    { ...Object.fromEntries(names.map((name) => [name, "kettle"])), "Old/f.csv": "kettle,1" },
    `exclude = ["Old/**", "*.draft.md"]`,
  );
  assert.equal((await book.found("kettle")).length, 5);
  book.put("vault/.obsidian/app.json", JSON.stringify({ userIgnoreFilters: ["Bin/", "/-wip\\.md$/", "/(/"] }));
  assert.deepEqual((await book.found("kettle")).sort(), ["Bin/e.md", "Kept.md", "Older/a.md"]);
});

Deno.test("taking out markup keeps every line's number", async () => {
  const piece = fc.constantFrom(
    "\n",
    "<!--",
    "-->",
    "%%",
    "```",
    "`",
    "<%",
    "%>",
    "[a](",
    ")",
    "https://a.io/",
    "word ",
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
      const text = pieces.join("");
      for (const read of [searchedContent, shownContent]) assert.equal(read(text).length, text.split("\n").length);
    }),
    { seed: 5, numRuns: 300 },
  );
});

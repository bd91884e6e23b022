import assert from "node:assert/strict";
import { notebook } from "./notebook.ts";

const NOTES = {
  "People/Ana Souza.md": "---\naliases: [Aninha]\nrole: Staff engineer\n---\n# Ana Souza\n\nJoined from Lisbon.",
  "People/Bo Chen.md": "Works on [[billing]] and on search.",
  "People/Cy Okoro.md": "Likes chess.",
  "People/Di Marsh.md": "Designer.",
  "Eve.md": "---\ntype: person\n---\n",
  "Projects/Billing.md":
    '---\nowner: "[[Ana Souza]]"\nrelated:\n  - [[Ledger]]\n---\nInvoices. Di helped with the forms.\n\nSee [[Stripe]].',
  "Projects/Ledger.md": "Written by [[Cy Okoro|Cy]] and Flo Adams.\n\nFeeds [[Billing#Invoices]].",
  "Projects/Search/README.md": "# Site search\n\n| Field | Value |\n| --- | --- |\n| Lead | Eve |\n| Status | Live |\n",
  "Roster.md": "Our projects.\n\n- [[Billing]] is busy\n" + "- filler\n".repeat(10) +
    "- Parking, maintained by [[Eve]]\n\n## Payroll\n\nOwner: @gus",
  ...Object.fromEntries(
    [1, 2, 3, 4, 5, 6].map((
      day,
    ) => [`Daily/2024-03-0${day}.md`, "Asked [[Cy Okoro]] about [[Billing]]. Lunch at Quokka House."]),
  ),
  "Links.md": [
    "[[ANINHA]] ![[Ledger#^total]] [rel](People/Bo%20Chen.md#top) [angle](<People/Di Marsh.md>) [ref][r]",
    "[folder](Projects/Search/) [web](https://example.org/Roster.md) ![[photo.png]] `[[Roster]]`",
    "| [[Cy Okoro\\|Cy]] |\n\n```\n[[Billing]]\n```\n\n    [[Roster]]\n\n[r]: ./Eve.md",
  ].join("\n"),
  "a/Plan.md": "[[Step]]",
  "b/Plan.md": "Other.",
  "a/Step.md": "[[Plan]] [[Last]]",
  "Last.md": "[[a/Plan]] [[Ghost]]",
};

Deno.test("the graph in the notes", async (t) => {
  await using book = await notebook(NOTES);
  const { session, names } = book;
  const workers = async (topic) => (await session.data("who_works_on", { topic })).people;

  await t.step("every form of link counts, but none in code", async () => {
    const { links, unresolved } = await session.data("get_entity", { name: "Links" });
    const people = ["Ana Souza", "Bo Chen", "Cy Okoro", "Di Marsh"].map((name) => `People/${name}.md`);
    assert.deepEqual(names(links).sort(), ["Eve.md", ...people, "Projects/Ledger.md", "Projects/Search/README.md"]);
    assert.deepEqual(unresolved, []);
  });

  await t.step("get_entity gives the note, its properties and what links to it, even by a first name", async () => {
    const ana = await session.data("get_entity", { name: "ana" });
    assert.deepEqual([ana.title, ana.aliases, ana.properties.role, ana.summary], [
      "Ana Souza",
      ["Aninha"],
      "Staff engineer",
      "Joined from Lisbon.",
    ]);
    assert.deepEqual(names(ana.backlinks).sort(), ["Links.md", "Projects/Billing.md"]);
    assert.ok(ana.backlinks.some(({ line, snippet }) => line === 2 && snippet === 'owner: "[[Ana Souza]]"'));
  });

  await t.step("a name with no note gives where it is linked or mentioned", async () => {
    const stripe = await session.data("get_entity", { name: "stripe" });
    assert.deepEqual([stripe.path, names(stripe.backlinks)], [null, ["Projects/Billing.md"]]);
    assert.equal((await session.data("get_entity", { name: "Quokka House" })).mentions.length, 6);
    await session.fails("get_entity", { name: "Ledgre" }, "not_found", /Did you mean "Ledger"/);
  });

  await t.step("a name that fits several notes lists them", async () => {
    await session.fails("get_entity", { name: "plan" }, "invalid_input", /a\/Plan\.md, .*b\/Plan\.md/);
    assert.deepEqual((await session.data("get_entity", { name: "b/plan" })).backlinks, []);
  });

  await t.step("the owner in the topic's own note outranks any number of mentions", async () => {
    const people = await workers("the billing project");
    assert.deepEqual([people[0].name, book.short(people[0].path), people[0].evidence], [
      "Ana Souza",
      "People/Ana Souza.md",
      'owner: "[[Ana Souza]]"',
    ]);
    const others = people.slice(1).map(({ name }) => name);
    for (const name of ["Bo Chen", "Cy Okoro", "Di Marsh"]) assert.ok(others.includes(name), name);
    assert.ok(!others.includes("Eve") && !others.includes("@gus"));
  });

  await t.step("bylines, tables and sections name people too, with or without a note", async () => {
    assert.deepEqual((await workers("Ledger")).slice(0, 2).map(({ name }) => name), ["Cy Okoro", "Flo Adams"]);
    assert.deepEqual((await workers("search")).map(({ name }) => name), ["Eve", "Bo Chen"]);
    assert.deepEqual((await workers("parking")).map(({ name }) => name), ["Eve"]);
    assert.deepEqual((await workers("payroll")).map(({ name }) => name), ["@gus"]);
    assert.deepEqual(await workers("submarines"), []);
  });

  await t.step("traverse_links ends in a loop, and keeps to depth, direction and count", async () => {
    const walk = (args) => session.data("traverse_links", { name: "a/Plan", ...args });
    const out = await walk({ depth: 9, direction: "out" });
    assert.deepEqual(out.notes.map(({ path, depth }) => [book.short(path), depth]), [
      ["a/Plan.md", 0],
      ["a/Step.md", 1],
      ["Last.md", 2],
    ]);
    assert.deepEqual([out.links.length, out.unresolved, out.truncated], [4, ["Ghost"], false]);
    assert.deepEqual(names((await walk({ direction: "out" })).notes), ["a/Plan.md", "a/Step.md"]);
    assert.deepEqual(names((await walk({ direction: "in" })).notes), ["a/Plan.md", "Last.md", "a/Step.md"]);
    const cut = await walk({ name: "Billing", limit: 3 });
    assert.deepEqual([cut.notes.length, cut.truncated], [3, true]);
  });
});

Deno.test("the present owner is found in a vault that still holds the earlier ones", async () => {
  await using book = await notebook({
    "People/Ana Souza.md": "Engineer.",
    "People/Bo Chen.md": "Manager.",
    "Atlas.md": "---\naliases: [Billing]\n---\n> [!info] Owner:: ~~[[Bo Chen]]~~ [[Ana Souza]] (since March)",
    "Atlas (conflicted copy 2025-02-11).md": "---\naliases: [Billing]\n---\nOwner:: [[Bo Chen]]",
    "Atlas sync.md": "| Action | Owner |\n|--|--|\n| Book a room | Cy Okoro |",
    "Cobalt.md":
      "A warehouse. [owner:: [[Bo Chen]]] (status:: paused)\n\nFed by [[Atlas]].\n\nPrevious owner: [[Ana Souza]]",
    "Dune.md": "An app. Sam Lee owns this now. Caching leads to stale screens. Di Marsh owns the logo.",
    "Projects.md": "| Project | Owner | Needs |\n|-|-|-|\n| Ember | Eve | |\n| Flint | [[Bo Chen\\|Bo]] | Ember |",
  });
  for (
    const [topic, owner] of Object.entries({
      Billing: "Ana Souza",
      Atlas: "Ana Souza",
      Cobalt: "Bo Chen",
      Dune: "Sam Lee",
      Ember: "Eve",
    })
  ) {
    const { people } = await book.session.data("who_works_on", { topic });
    const owners = people.filter(({ role }) => ["owner", "lead"].includes(role)).map(({ name }) => name);
    assert.deepEqual([people[0]?.name, owners], [owner, [owner]], topic);
  }
  assert.equal(book.short((await book.session.data("get_entity", { name: "Billing" })).path), "Atlas.md");
  const copy = await book.session.data("read_note", { name: "Atlas (conflicted copy 2025-02-11)" });
  assert.match(copy.text, /Owner:: \[\[Bo Chen/);
});

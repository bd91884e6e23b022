import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { notebook } from "./notebook.ts";

const record = (title, head) =>
  `# ${title}\n\n${head}\n\n## Context\n\nSome forces.\n\n## Decision\n\nWe will do so.\n`;
const ACCEPTED = "## Status\n\nAccepted";

/** What the old record says, what the new one says, and the relation. Each pair has a folder of its own. */
const STATEMENTS = [
  ["## Status\n\nSuperseded by [2. New way](0002-new.md)", ACCEPTED, "supersedes"],
  ["## Status\n\nSuperceded by ADR-002", ACCEPTED, "supersedes"],
  ["* Status: ~~accepted~~ superseded by [ADR-0002](./0002-new.md)", ACCEPTED, "supersedes"],
  ["**Status:** ⛔ Superseded (see ADR 2)", ACCEPTED, "supersedes"],
  ["| Status | Date |\n|---|---|\n| Superseded by [[0002-new]] | 2020-01-01 |", ACCEPTED, "supersedes"],
  ["Status: Deprecated in favour of [the new way](0002-new.md)", ACCEPTED, "supersedes"],
  ["> **Note**: this decision has been superseded by\n> [ADR 2](0002-renamed.md).", ACCEPTED, "supersedes"],
  ["Status: Superseded by New way", ACCEPTED, "supersedes"],
  ["## Status\n\nSuperseded by [0002]\n\n[0002]: 0002-new.md", ACCEPTED, "supersedes"],
  ["## Status\n\nSuperseded\n\nSee [ADR-2](0002-new.md).", ACCEPTED, "supersedes"],
  ['Status: Superseded by <a href="0002-new.md">the new one</a>', ACCEPTED, "supersedes"],
  ["Status: Superseded on 3 March 2021 by [ADR-2](0002-new.md)", ACCEPTED, "supersedes"],
  ["Status: Superseded by [2](https://git.example.org/adr/0002-new.md)", ACCEPTED, "supersedes"],
  ["## Changelog\n\n- 2021-03-03: Superseded by ADR-2", ACCEPTED, "supersedes"],
  ["---\nstatus: superseded\nsuperseded_by: 2\n---", ACCEPTED, "supersedes"],
  [ACCEPTED, "---\nstatus: accepted\nsupersedes:\n  - ADR-0001\n---", "supersedes"],
  [ACCEPTED, `${ACCEPTED}\n\nSupersedes [1. Old way](0001-old.md)`, "supersedes"],
  [ACCEPTED, "Status: Accepted (supersedes #1)", "supersedes"],
  [ACCEPTED, `${ACCEPTED}\n\n## Supersedes\n\n- [Old way](0001-old.md)`, "supersedes"],
  [ACCEPTED, `${ACCEPTED}\n\nThis ADR replaces ADR-1.`, "supersedes"],
  [ACCEPTED, `${ACCEPTED}\n\n## Links\n\n- [ADR-1](0001-old.md) (superseded by this ADR)`, "supersedes"],
  [ACCEPTED, `${ACCEPTED}\n\nThis decision will supersede [ADR-1](0001-old.md).`, "supersedes"],
  [ACCEPTED, `${ACCEPTED}\n\nPartially supersedes ADR-1`, "partly_supersedes"],
  ["Status: Partially superseded by ADR-2", `${ACCEPTED}\n\nSupersedes ADR-1`, "partly_supersedes"],
  [`${ACCEPTED}\n\nAmended by [2. New way](0002-new.md)`, ACCEPTED, "amends"],
  [ACCEPTED, `${ACCEPTED}\n\nThis does not supersede ADR-1.`],
  [ACCEPTED, `${ACCEPTED}\n\nSupersedes: none\n\nRelated: ADR-1`],
  [ACCEPTED, `${ACCEPTED}\n\nSupersedes: N/A (see ADR-1)`],
  [ACCEPTED, `${ACCEPTED}\n\nNginx replaces Apache, as [ADR-1](0001-old.md) foresaw.`],
  [ACCEPTED, `${ACCEPTED}\n\nWe use OAuth 2.1, which supersedes RFC 1.`],
  [`${ACCEPTED}\n\n<!-- Superseded by ADR-2 -->\n\n~~Superseded by ADR-2~~`, ACCEPTED],
  [`${ACCEPTED}\n\nThis may be superseded by ADR-2 one day.`, ACCEPTED],
];
const write = (title, head) => head.startsWith("---") ? `${head}\n${record(title, "")}` : record(title, head);

Deno.test("a relation is found however either side states it, and none is invented", async () => {
  await using book = await notebook(Object.fromEntries(STATEMENTS.flatMap(([old, next], team) => [
    [`team${team}/adr/0001-old.md`, write("1. Old way", old)],
    [`team${team}/adr/0002-new.md`, write("2. New way", next)],
  ])));
  const { relations } = await book.json(["find-supersedes"]);
  const stated = STATEMENTS.map(([old, next], team) => {
    const own = relations.filter((change) => change.old.includes(`/team${team}/`));
    const isRightWay = (change) =>
      change.old.endsWith("old.md") && change.new === join(dirname(change.old), "0002-new.md");
    return [old, next, ...own.map((change) => isRightWay(change) ? change.relation : change)];
  });
  assert.deepEqual(stated, STATEMENTS);
});

Deno.test("a status is read wherever it is written, and templates and indexes are no decisions", async () => {
  const statuses = [
    ["---\nstatus: Proposed\n---", "proposed"],
    ["## Status\n\n✅ **Accepted** on 2021-03-03", "accepted"],
    ["## Status: Rejected", "rejected"],
    ["- **Status**: ~~Proposed~~ Accepted", "accepted"],
    ["| | |\n|-|-|\n| **Status** | 🟡 Draft |\n| Date | 2021-03-03 |", "draft"],
    ["Status\n------\n\nDeprecated", "deprecated"],
    ["## Status\n\n- [ ] Proposed\n- [x] Accepted\n- [ ] Rejected", "accepted"],
    ["## Status\n\n2020-01-01 Proposed\n\n2020-02-01 Accepted", "accepted"],
    ["**Date:** 2021-03-03 | **Status:** Accepted", "accepted"],
    ["Status: ❌", "rejected"],
    ["> [!success] Status: Accepted", "accepted"],
    ["Agreed in the sync. [status:: accepted]", "accepted"],
    ["#decision #status/rejected", "rejected"],
  ];
  await using book = await notebook({
    ...Object.fromEntries(statuses.map(([head], n) => [`adr/00${10 + n}-x.md`, write(`Choice ${n}`, head)])),
    "adr/README.md": "# Decisions\n\nStatus: accepted\n\n- [One](0010-x.md)",
    "adr/0000-template.md": record("Title", "Status: proposed | accepted | superseded by [ADR-10](0010-x.md)"),
    "Recipe.md": "---\nstatus: draft\n---\nFlour.",
  });
  const { decisions } = await book.session.data("list_decisions");
  assert.deepEqual(
    decisions.sort((a, b) => a.path.localeCompare(b.path)).map(({ status }) => status),
    statuses.map(([, status]) => status),
  );
  assert.equal((await book.session.data("list_decisions", { status: "Proposed" })).total, 2);
  await book.session.fails("list_decisions", { status: "acepted" }, "invalid_input", /Did you mean "accepted"/);
});

Deno.test("a chain leads to the decision in force", async () => {
  await using book = await notebook({
    "adr/0001-redis.md": record("Queues in Redis", "Date: 2020-01-01\n\nStatus: Accepted"),
    "adr/0002-rabbit.md": record(
      "Queues in RabbitMQ",
      "Date: 2021-01-01\n\nStatus: Superseded by ADR-3\n\nSupersedes ADR-1",
    ),
    "adr/0003-kafka.md": record("Adopt Kafka", "Date: 2022-01-01\n\nStatus: Accepted"),
    "adr/0004-nats.md": record("Try NATS", "Status: Draft\n\nSupersedes ADR-3"),
    "adr/0005-tabs.md": record("Tabs", "Status: Superseded by ADR-6"),
    "adr/0006-spaces.md": record("Spaces", "Status: Superseded by ADR-5"),
  });
  const { session } = book;
  for (const decision of ["ADR-1", "0002-rabbit", "what did we decide about queues?", "3"]) {
    assert.equal(
      book.short((await session.data("find_supersedes", { decision })).current),
      "adr/0003-kafka.md",
      decision,
    );
  }
  const draft = (await session.call("find_supersedes", { decision: "ADR-4" })).text;
  assert.match(draft, /^Latest, but not in force: Try NATS/m);
  assert.match(draft, /0004-nats\.md supersedes 0003-kafka\.md \(not in effect: draft\)/);
  assert.match((await session.call("find_supersedes", { decision: "forces" })).text, /\d more decisions on this topic/);
  const cycle = await session.call("find_supersedes", { decision: "tabs" });
  assert.deepEqual([cycle.data.current, cycle.data.relations.length], [null, 2]);
  assert.match(cycle.text, /cycle/);
  await session.fails("find_supersedes", { decision: "ADR-9" }, "not_found");

  const { results } = await session.data("recall", { query: "redis" });
  assert.deepEqual(book.names(results), ["adr/0003-kafka.md", "adr/0001-redis.md"]);
  assert.equal(results[1].superseded_by, results[0].path);
  const listed = async (args) => book.names((await session.data("list_decisions", args)).decisions);
  assert.deepEqual(await listed({ topic: "queues", status: "accepted" }), ["adr/0003-kafka.md"]);
  assert.deepEqual(await listed({ topic: "queues", status: "superseded", since: "2020-06" }), ["adr/0002-rabbit.md"]);
});

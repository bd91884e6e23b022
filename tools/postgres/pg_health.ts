import * as z from "zod";
import { type Context, defineTool } from "#sdk";
import type { PostgresSource } from "#clients/postgres/source.ts";
import { drawTable } from "#clients/postgres/table.ts";
import { readCatalog } from "./catalog.ts";
import type { Finding } from "./health/finding.ts";
import { replication } from "./health/replication.ts";
import { connections, locks, queries } from "./health/sessions.ts";
import { slow } from "./health/slow.ts";
import { bloat, indexes, sequences } from "./health/storage.ts";

const TOPICS = { locks, queries, bloat, indexes, connections, slow, sequences, replication };
const NAMES = Object.keys(TOPICS) as (keyof typeof TOPICS)[];
const ROWS_IN_OVERVIEW = 5;
/** These topics have rows even when all is well. The overview then gives only their summaries. */
const ALWAYS_WITH_ROWS = ["connections", "slow", "replication"];

export const pgHealth = defineTool({
  name: "pg_health",
  description:
    "Check Postgres for lock waits, slow statements, bloat, needless indexes, sequences near their end and more.",
  effect: "reads",
  input: { topic: z.enum(NAMES).optional() },
  positional: ["topic"],
  narrow: "Name one topic",
  run: ({ topic }, context: Context<PostgresSource>) =>
    readCatalog(context, async (select) => {
      const topics: (Finding & { topic: string })[] = [];
      for (const name of topic ? [topic] : NAMES) topics.push({ topic: name, ...await TOPICS[name](select) });
      return { ok: topics.every(({ ok }) => ok), topics };
    }),
  healthy: ({ ok }) => ok,
  render({ topics }, { topic: asked }, view) {
    const tables = topics.filter(({ topic, ok, rows }) =>
      rows.length && (asked || !ok || !ALWAYS_WITH_ROWS.includes(topic))
    )
      .map(({ topic, rows }) => {
        const shown = asked ? rows : rows.slice(0, ROWS_IN_OVERVIEW);
        const title = asked ? "" : `${topic}${shown.length < rows.length ? " (name this topic for more)" : ""}:\n`;
        return title + drawTable({ columns: Object.keys(rows[0]), rows: shown.map(Object.values) }, view);
      });
    return [...topics.map(({ topic, ok, summary }) => `${topic}: ${ok ? "" : "ATTENTION, "}${summary}`), ...tables]
      .join("\n");
  },
});

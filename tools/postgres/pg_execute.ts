import { plural } from "#base/format.ts";
import { type Context, defineTool } from "#sdk";
import type { PostgresSource } from "#clients/postgres/source.ts";
import { drawTable } from "#clients/postgres/table.ts";
import { statement } from "./statement.ts";

const RETURNED_ROWS = 100;

export const pgExecute = defineTool({
  name: "pg_execute",
  description: "Run one SQL statement that changes Postgres (INSERT, UPDATE, DELETE, DDL). It is committed at once.",
  effect: "changes",
  input: statement,
  positional: ["sql..."],
  narrow: "The change was made; read the rest with pg_query",
  async run(input, context: Context<PostgresSource>) {
    const { changeRows } = await import("#clients/postgres/postgres.ts");
    return changeRows(context.settings, { ...input, limit: RETURNED_ROWS }, context);
  },
  render({ command, count, truncated, ...table }, _input, view) {
    const summary = `Committed ${command ?? "an empty statement"}${count === null ? "" : `: ${plural(count, "row")}`}`;
    if (table.rows.length === 0) return summary;
    return `${summary}${truncated ? `; the first ${table.rows.length} follow` : ""}\n${drawTable(table, view)}`;
  },
});

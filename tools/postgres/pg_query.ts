import { type Context, defineTool, paging } from "#sdk";
import type { PostgresSource } from "#clients/postgres/source.ts";
import { renderRows } from "#clients/postgres/table.ts";
import { statement } from "./statement.ts";

export const pgQuery = defineTool({
  name: "pg_query",
  description: "Run one read-only SQL query on Postgres, and get its rows as a table. pg_schema has the names.",
  effect: "reads",
  input: { ...statement, ...paging(100, 10_000) },
  positional: ["sql..."],
  paged: "rows",
  narrow: "Select fewer columns, or a part of a long one with substr()",
  async run(input, context: Context<PostgresSource>) {
    const { readRows } = await import("#clients/postgres/postgres.ts");
    return readRows(context.settings, input, context);
  },
  render: (table, { offset }, view) => renderRows(table, view, offset),
});

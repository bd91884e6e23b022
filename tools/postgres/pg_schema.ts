import * as z from "zod";
import { formatBytes, plural, shorten } from "#base/format.ts";
import { type Context, defineTool, paging } from "#sdk";
import type { PostgresSource } from "#clients/postgres/source.ts";
import { readCatalog } from "./catalog.ts";
import { describeTable, type Detail, listTables, type Relation } from "./schema.ts";

const LISTED_CHARS = 400;

export const pgSchema = defineTool({
  name: "pg_schema",
  description:
    "List Postgres tables with their columns and row estimates; or one table's types, keys, indexes, enums and comments.",
  effect: "reads",
  input: { table: z.string().max(200).optional(), ...paging(100) },
  positional: ["table"],
  paged: "tables",
  run: ({ table, limit, offset = 0 }, context: Context<PostgresSource>) =>
    readCatalog(context, async (select) => {
      if (table) return describeTable(select, table);
      const page = await listTables(select, limit, offset);
      return { ...page, ...offset + limit < page.total && { next_offset: offset + limit } };
    }),
  render: (data) =>
    "tables" in data
      ? [
        plural(data.total, "table or view", "tables and views"),
        ...data.tables.map((table) => `${headline(table)}\n  ${shorten(table.columns.join(", "), LISTED_CHARS)}`),
      ].join("\n")
      : describe(data),
});

function headline({ name, kind, rows, bytes, comment }: Relation): string {
  const facts = [kind !== "table" && kind, rows !== null && `about ${plural(rows, "row")}`, bytes && formatBytes(bytes)]
    .filter(Boolean);
  return `${name}${facts.length ? ` (${facts.join(", ")})` : ""}${remark(comment)}`;
}

function remark(comment: string | null): string {
  return comment ? ` -- ${shorten(comment.replace(/\s+/g, " "), LISTED_CHARS)}` : "";
}

function describe(table: Detail): string {
  const { columns, constraints, indexes, referenced_by, triggers, definition, row_security } = table;
  const parts = {
    Columns: columns.map((column) =>
      [
        `${column.name} ${column.type}`,
        column.values && `(${column.values.join(" | ")})`,
        !column.nullable && "not null",
        column.default &&
        (/^(identity|generated as )/.test(column.default) ? column.default : `default ${column.default}`),
      ].filter(Boolean).join(" ") + remark(column.comment)
    ),
    Constraints: constraints.map(({ name, definition }) => `${name}: ${definition}`),
    // A key's own index says nothing new.
    Indexes: indexes.filter(({ of_constraint }) => !of_constraint).map(describeIndex),
    "Referenced by": referenced_by.map(({ table, definition }) => `${table}: ${definition}`),
    Triggers: triggers.map((trigger) => trigger.replace("CREATE TRIGGER ", "")),
    Definition: definition ? [definition.replace(/\s+/g, " ")] : [],
  };
  return [
    headline(table),
    ...row_security ? ["Row security is on, so this login may not see every row."] : [],
    ...Object.entries(parts).filter(([, lines]) => lines.length).map(([title, lines]) =>
      [`${title}:`, ...lines].join("\n  ")
    ),
  ].join("\n");
}

function describeIndex({ name, definition, valid }: Detail["indexes"][number]): string {
  const unique = definition.startsWith("CREATE UNIQUE") ? "unique " : "";
  return `${name}: ${unique}${definition.replace(/^.*? USING /, "")}${valid ? "" : " INVALID"}`;
}

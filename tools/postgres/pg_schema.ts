import * as z from "zod";
import { formatBytes, plural, shorten } from "#base/format.ts";
import { type Context, defineTool, paging } from "#sdk";
import type { PostgresSource } from "#clients/postgres/source.ts";
import { readCatalog } from "./catalog.ts";
import { countRoutines, describeRoutines, listRoutines, type Routine } from "./routines.ts";
import { describeTable, type Detail, listTables, type Overview, type Relation } from "./schema.ts";

interface Listing {
  tables: Overview[];
  total: number;
  function_count: number;
  next_offset?: number;
}

const LISTED_CHARS = 400;

export const pgSchema = defineTool({
  name: "pg_schema",
  description:
    "List Postgres tables with their columns and row estimates; or one table's types, keys, indexes, partitions and policies.",
  effect: "reads",
  input: {
    table: z.string().max(200).optional(),
    function: z.string().max(200).describe("Show its source; * lists them").optional(),
    ...paging(100),
  },
  positional: ["table"],
  paged: "tables",
  run: ({ table, function: routine, limit, offset = 0 }, context: Context<PostgresSource>) =>
    readCatalog<Listing | Detail | { functions: Routine[] }>(context, async (select) => {
      if (routine) {
        return { functions: await (routine === "*" ? listRoutines(select) : describeRoutines(select, routine)) };
      }
      if (table) return describeTable(select, table);
      const page = await listTables(select, limit, offset);
      return {
        ...page,
        function_count: await countRoutines(select),
        ...offset + limit < page.total && { next_offset: offset + limit },
      };
    }),
  render(data) {
    if ("functions" in data) return data.functions.map(describeRoutine).join("\n") || "There is no function";
    if (!("tables" in data)) return describe(data);
    const functions = data.function_count > 0
      ? `, and ${plural(data.function_count, "function")} (function="*" lists them)`
      : "";
    return [
      plural(data.total, "table or view", "tables and views") + functions,
      ...data.tables.map((table) => `${headline(table)}\n  ${shorten(table.columns.join(", "), LISTED_CHARS)}`),
    ].join("\n");
  },
});

function describeRoutine({ signature, comment, definition }: Routine): string {
  return `${signature}${remark(comment)}${definition ? `\n${definition}` : ""}`;
}

function describePolicy({ name, command, restrictive, roles, using, check }: Detail["policies"][number]): string {
  const clauses = [
    restrictive && "restrictive",
    command,
    `to ${roles.join(", ")}`,
    using && `using ${using}`,
    check && `check ${check}`,
  ];
  return `${name}: ${clauses.filter(Boolean).join(" ")}`;
}

function describePartitions({ partitions, partition_count }: Detail): string[] {
  const lines = partitions.map(({ name, bounds, rows }) =>
    `${name}: ${bounds}${rows === null ? "" : ` (about ${plural(rows, "row")})`}`
  );
  return partition_count > lines.length ? [...lines, `and ${partition_count - lines.length} more`] : lines;
}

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
    Partitions: describePartitions(table),
    Policies: table.policies.map(describePolicy),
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

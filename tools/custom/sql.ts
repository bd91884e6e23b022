import type * as z from "zod";
import { plural } from "#base/format.ts";
import { suggest } from "#base/nearest.ts";
import { realPath } from "#base/paths.ts";
import { type Context, resolveSource, sourceOf } from "#sdk";
import { grantFor } from "#clients/address.ts";
import { type postgresSection, type PostgresSource, resolvePostgres } from "#clients/postgres/source.ts";
import { drawTable, renderRows, type Table } from "#clients/postgres/table.ts";
import type { Declaration, Kind } from "./declaration.ts";
import { numberPlaces } from "./statement.ts";
import { placesIn } from "./template.ts";

/** The Postgres sources of the config. */
export type PostgresConfig = z.output<typeof postgresSection>;

/** A statement with numbered placeholders, and its database. */
type Statement = { sql: string; names: string[]; limit: number } & ({ source: PostgresSource } | { file: string });

/** A page of rows. After a change, `count` is the number of rows changed. */
export interface Result extends Table {
  truncated: boolean;
  next_offset?: number;
  count?: number | null;
}

/** Checks a declared statement and finds its database, in the host. */
export function prepareSql({ name, keys, host, fault }: Declaration, sources: PostgresConfig = {}): Statement {
  const { source = "main", file, statement, max_rows: limit } = keys.sql!;
  const known = Object.keys(keys.params ?? {});
  const { sql, names, several } = numberPlaces(statement, file ? "?" : "$");
  const wrong = (happened: string, remedy: string): Error => fault(["sql", "statement"], happened, remedy);
  const unknown = names.find((place) => !known.includes(place));
  if (unknown) throw wrong(`:${unknown} is not a parameter of ${name}`, suggest(unknown, known));
  const pasted = placesIn(statement).find((place) => known.includes(place));
  if (pasted) throw wrong(`{${pasted}} cannot be written into SQL`, `Write :${pasted}, with no quotes around it`);
  if (several) throw wrong(`${name} has several statements`, "Keep one");
  if (file && keys.sql!.source) throw fault(["sql"], `${name} has both "source" and "file"`, "Keep one");
  if (file) return { sql, names, limit, file: realPath(file) };
  if (!sources[source] && (source !== "main" || Object.keys(sources).length > 0)) {
    throw fault(["sql", "source"], `there is no [postgres.${source}]`, `Add it, or give an SQLite file as "file"`);
  }
  const given = { source, keys: sources[source] ?? {} } as {
    source: string;
    keys: Parameters<typeof resolvePostgres>[0];
  };
  return {
    sql,
    names,
    limit,
    source: sourceOf(resolveSource({ name: "postgres", resolve: resolvePostgres }, given, host)),
  };
}

/** A tool made from an SQL statement. */
export const sql: Kind<Statement, Result> = {
  grant: (target, changes) =>
    "file" in target ? { read: [target.file], write: changes ? [target.file] : [] } : grantFor(target.source),
  paged: "rows",
  run: (target, { values, offset, changes }, context) =>
    execute(target, { params: target.names.map((name) => values[name] ?? null), offset, changes }, context),
  render({ count, ...table }, view, offset) {
    if (count === undefined) return renderRows(table, view, offset);
    const summary = count === null ? "Committed" : `Committed: ${plural(count, "row")}`;
    return table.rows.length ? `${summary}\n${drawTable(table, view)}` : summary;
  },
  async check(target, context) {
    const trial = "file" in target ? "SELECT count(*) FROM sqlite_schema" : "SELECT 1";
    await execute({ ...target, sql: trial }, { params: [], offset: 0, changes: false }, context);
    return `${"file" in target ? target.file : `postgres.${target.source.name}`} answers`;
  },
};

async function execute(
  target: Statement,
  use: { params: unknown[]; offset: number; changes: boolean },
  context: Context,
): Promise<Result> {
  const query = { sql: target.sql, limit: target.limit, ...use };
  if ("file" in target) return (await import("./sqlite.ts")).runOnSqlite(target.file, query);
  const { changeRows, readRows } = await import("#clients/postgres/postgres.ts");
  return (use.changes ? changeRows : readRows)(target.source, query, context);
}

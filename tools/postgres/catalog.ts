import type { Context } from "#sdk";
import type { Connection } from "#clients/postgres/connection.ts";
import type { PostgresSource } from "#clients/postgres/source.ts";

/** Runs one of toolbox's own queries, and gives its rows as objects. */
export type Select = <Row>(sql: string, ...params: unknown[]) => Promise<Row[]>;

/** An SQL condition that is true if the schema `n` is not a system schema. */
export const USERS_SCHEMA = "n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'";

/** Does some work in one read-only transaction. */
export async function inReadOnly<Result>(
  context: Context<PostgresSource>,
  work: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  const { inTransaction } = await import("#clients/postgres/transaction.ts");
  return inTransaction({ source: context.settings, access: "READ ONLY" }, context, work);
}

/** Reads the server's catalogs and statistics in one read-only transaction. */
export function readCatalog<Result>(
  context: Context<PostgresSource>,
  work: (select: Select) => Promise<Result>,
): Promise<Result> {
  return inReadOnly(context, (connection) => work(selectOn(connection)));
}

/** Runs toolbox's own queries on a connection. */
export function selectOn(connection: Connection): Select {
  return async (sql, ...params) => {
    const { rows } = await connection.run({ sql: `SELECT row_to_json(found) FROM (${sql}) found`, params });
    return rows.map(([json]) => JSON.parse(json!));
  };
}

/** Runs work in a savepoint, so that the transaction stays usable if the work fails. */
export async function inSavepoint<Result>(connection: Connection, work: () => Promise<Result>): Promise<Result> {
  await connection.script("SAVEPOINT attempt");
  try {
    return await work();
  } finally {
    await connection.script("ROLLBACK TO attempt; RELEASE attempt");
  }
}

/** The schema of an extension, quoted for SQL; undefined unless this database has it. */
export async function schemaOfExtension(select: Select, name: string): Promise<string | undefined> {
  const sql = "SELECT extnamespace::regnamespace::text AS schema FROM pg_extension WHERE extname = $1";
  return (await select<{ schema: string }>(sql, name))[0]?.schema;
}

import type { Context } from "#sdk";
import type { PostgresSource } from "#clients/postgres/source.ts";

/** Runs one of toolbox's own queries, and gives its rows as objects. */
export type Select = <Row>(sql: string, ...params: unknown[]) => Promise<Row[]>;

/** Holds for a schema `n` that is the user's. */
export const USERS_SCHEMA = "n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'";

/** Reads the server's catalogs and statistics in one read-only transaction. */
export async function readCatalog<Result>(
  context: Context<PostgresSource>,
  work: (select: Select) => Promise<Result>,
): Promise<Result> {
  const { inTransaction } = await import("#clients/postgres/transaction.ts");
  return inTransaction(
    { source: context.settings, access: "READ ONLY" },
    context,
    (connection) =>
      work(async (sql, ...params) => {
        const { rows } = await connection.run({ sql: `SELECT row_to_json(found) FROM (${sql}) found`, params });
        return rows.map(([json]) => JSON.parse(json!));
      }),
  );
}

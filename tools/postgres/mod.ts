import { defineService } from "#sdk";
import { grantFor } from "#clients/address.ts";
import { postgresKeys, type PostgresSource, resolvePostgres } from "#clients/postgres/source.ts";
import { pgExecute } from "./pg_execute.ts";
import { pgExplain } from "./pg_explain.ts";
import { pgHealth } from "./pg_health.ts";
import { pgQuery } from "./pg_query.ts";
import { pgSchema } from "./pg_schema.ts";

export const postgres = defineService({
  name: "postgres",
  summary: "Postgres: its schema, queries, plans and health.",
  keys: postgresKeys,
  resolve: resolvePostgres,
  grant: (source: PostgresSource) => grantFor(source),
  tools: [pgSchema, pgQuery, pgExplain, pgHealth, pgExecute],
  async check(context) {
    const { readRows } = await import("#clients/postgres/postgres.ts");
    const sql = "SELECT current_setting('server_version'), current_database(), current_user";
    const { rows: [[version, database, user]] } = await readRows(context.settings, { sql, limit: 1 }, context);
    return `Postgres ${version}, database ${database}, as ${user}`;
  },
});

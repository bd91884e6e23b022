import { formatDuration } from "#base/format.ts";
import { schemaOfExtension, type Select } from "../catalog.ts";
import { type Finding, queryText, SHOWN } from "./finding.ts";
import { visibilityNote } from "./sessions.ts";

/** Long enough for most statements to be passed on to pg_explain. */
const QUERY_CHARS = 1_000;

/** The statements of this database that have taken the most time in all. */
export async function slow(select: Select): Promise<Finding> {
  const schema = await schemaOfExtension(select, "pg_stat_statements");
  const [{ isLoaded }] = await select<{ isLoaded: boolean }>(
    `SELECT EXISTS (SELECT FROM pg_settings WHERE name = 'pg_stat_statements.max' AND context = 'postmaster') AS "isLoaded"`,
  );
  if (!schema || !isLoaded) {
    const steps = [!isLoaded && "it in shared_preload_libraries", !schema && "CREATE EXTENSION pg_stat_statements"];
    return {
      ok: true,
      summary: `not checked; pg_stat_statements needs ${steps.filter(Boolean).join(", and ")}`,
      rows: [],
    };
  }
  const rows = await select<{ total_ms: number }>(`
    SELECT round(total_exec_time) AS total_ms, calls, round(mean_exec_time::numeric, 2) AS mean_ms,
      round(max_exec_time::numeric, 2) AS max_ms, rows, ${queryText("query", QUERY_CHARS)} AS query
    FROM ${schema}.pg_stat_statements
    WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database()) AND queryid IS NOT NULL
      AND query NOT LIKE 'SELECT row_to_json(found)%'
    ORDER BY total_exec_time DESC LIMIT ${SHOWN}`);
  const found = rows.length
    ? `the costliest statement has taken ${formatDuration(rows[0].total_ms / 1000)} in all`
    : "no statement is recorded";
  return { ok: true, summary: found + await visibilityNote(select), rows };
}

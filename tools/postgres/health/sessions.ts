// The topics about what is running now.
import { formatDuration, plural } from "#base/format.ts";
import type { Select } from "../catalog.ts";
import { atLeast, type Finding, queryText, secondsSince, SHOWN } from "./finding.ts";

const LONG_SECONDS = 60;
const BUSY_FRACTION = 0.8;

const lockOf = (alias: string): string =>
  `(${
    ["locktype", "database", "relation", "page", "tuple", "transactionid::text", "classid", "objid", "objsubid"]
      .map((column) => `${alias}.${column}`).join(", ")
  })`;

/** A prepared transaction has no session. Its locks share a virtual id with the lock on its own transaction id. */
const PREPARED_BLOCKERS = `
  SELECT string_agg(DISTINCT format('ROLLBACK PREPARED %L would end it', gid), '; ') FROM pg_locks wanted
    JOIN pg_locks held ON held.pid IS NULL AND ${lockOf("held")} IS NOT DISTINCT FROM ${lockOf("wanted")}
    JOIN pg_locks own ON own.virtualtransaction = held.virtualtransaction AND own.pid IS NULL
    JOIN pg_prepared_xacts ON transaction = own.transactionid
  WHERE wanted.pid = w.pid AND NOT wanted.granted`;

/** Sessions that wait for a lock, and what holds it. */
export async function locks(select: Select): Promise<Finding> {
  const rows = await select<Record<string, unknown>>(`
    SELECT w.pid, ${secondsSince("w.query_start")} AS seconds, ${queryText("w.query")} AS query,
      nullif(blocker, 0) AS blocked_by, CASE blocker WHEN 0 THEN 'prepared transaction' ELSE b.state END AS its_state,
      CASE blocker WHEN 0 THEN (${PREPARED_BLOCKERS}) ELSE ${queryText("b.query")} END AS its_last_query
    FROM pg_stat_activity w CROSS JOIN LATERAL (SELECT DISTINCT unnest(pg_blocking_pids(w.pid)) AS blocker) blockers
      LEFT JOIN pg_stat_activity b ON b.pid = blocker
    WHERE w.pid IN (SELECT pid FROM pg_locks WHERE NOT granted)
    ORDER BY cardinality(pg_blocking_pids(blocker)), 2 DESC LIMIT ${SHOWN}`);
  const waiting = new Set(rows.map(({ pid }) => pid)).size;
  const summary = rows.length ? `${atLeast(rows)}${plural(waiting, "session")} waiting for a lock` : "no session waits";
  return { ok: rows.length === 0, summary, rows };
}

/** Open transactions, prepared ones included. */
export async function queries(select: Select): Promise<Finding> {
  const rows = await select<{ seconds: number }>(`
    SELECT pid, usename AS user, state, ${secondsSince("xact_start")} AS seconds, wait_event, ${
    queryText("query")
  } AS query
    FROM pg_stat_activity WHERE xact_start IS NOT NULL AND pid <> pg_backend_pid() AND backend_type = 'client backend'
    UNION ALL
    SELECT NULL, owner, 'prepared', ${secondsSince("prepared")}, NULL, format('PREPARE TRANSACTION %L', gid)
    FROM pg_prepared_xacts
    ORDER BY seconds DESC LIMIT ${SHOWN}`);
  const found = rows.length
    ? `${atLeast(rows)}${plural(rows.length, "open transaction")}, the oldest for ${formatDuration(rows[0].seconds)}`
    : "none is running";
  return {
    ok: rows.every(({ seconds }) => seconds < LONG_SECONDS),
    summary: found + await visibilityNote(select),
    rows,
  };
}

/** How many of the server's connections are in use, and by whom. */
export async function connections(select: Select): Promise<Finding> {
  const [{ used, most }] = await select<{ used: number; most: number }>(
    "SELECT sum(numbackends) AS used, current_setting('max_connections')::int AS most FROM pg_stat_database",
  );
  const rows = await select<Record<string, unknown>>(`
    SELECT count(*), datname AS database, usename AS user, application_name AS application, state FROM pg_stat_activity
    WHERE datname IS NOT NULL GROUP BY 2, 3, 4, 5 ORDER BY 1 DESC LIMIT ${SHOWN}`);
  return { ok: used < most * BUSY_FRACTION, summary: `${used} of ${most} in use`, rows };
}

/** What to add to a summary when the login sees only its own statements. */
export async function visibilityNote(select: Select): Promise<string> {
  const [{ sees }] = await select<{ sees: boolean }>("SELECT pg_has_role('pg_read_all_stats', 'USAGE') AS sees");
  return sees ? "" : " (of this login; GRANT pg_monitor to it to see the others)";
}

import { formatBytes, formatDuration, plural } from "#base/format.ts";
import { type Select, USERS_SCHEMA } from "./catalog.ts";

/** What was found on one topic. `ok` is false when someone should act now. */
export interface Finding {
  ok: boolean;
  summary: string;
  rows: Record<string, unknown>[];
}

const SHOWN = 20;
const LONG_SECONDS = 60;
const BUSY_SHARE = 0.8;
const BLOATED_SHARE = 0.2;
const MANY_DEAD_ROWS = 1_000;

const queryOf = (session: string): string => `left(regexp_replace(${session}.query, '\\s+', ' ', 'g'), 200)`;
const secondsSince = (time: string): string => `greatest(round(extract(epoch FROM clock_timestamp() - ${time})), 0)`;

/** Each topic of `pg_health`. */
export const TOPICS = {
  async locks(select) {
    const rows = await select<Record<string, unknown> & { seconds: number }>(`
      SELECT w.pid, ${secondsSince("w.query_start")} AS seconds, ${queryOf("w")} AS query,
        b.pid AS blocked_by, b.state AS its_state, ${queryOf("b")} AS its_last_query
      FROM pg_stat_activity w JOIN pg_stat_activity b ON b.pid = ANY (pg_blocking_pids(w.pid))
      WHERE w.pid IN (SELECT pid FROM pg_locks WHERE NOT granted)
      ORDER BY cardinality(pg_blocking_pids(b.pid)), 2 DESC LIMIT ${SHOWN}`);
    const waiting = new Set(rows.map(({ pid }) => pid)).size;
    const summary = rows.length
      ? `${atLeast(rows)}${plural(waiting, "session")} waiting for a lock`
      : "no session waits";
    return { ok: rows.length === 0, summary, rows };
  },

  async queries(select) {
    const rows = await select<{ seconds: number }>(`
      SELECT pid, usename AS user, state, ${secondsSince("xact_start")} AS seconds, wait_event, ${queryOf("a")} AS query
      FROM pg_stat_activity a WHERE xact_start IS NOT NULL AND pid <> pg_backend_pid() AND backend_type = 'client backend'
      ORDER BY xact_start LIMIT ${SHOWN}`);
    const [{ sees }] = await select<{ sees: boolean }>("SELECT pg_has_role('pg_read_all_stats', 'USAGE') AS sees");
    const found = rows.length
      ? `${atLeast(rows)}${plural(rows.length, "open transaction")}, the oldest for ${formatDuration(rows[0].seconds)}`
      : "none is running";
    const summary = `${found}${sees ? "" : " (of this login; GRANT pg_monitor to it to see the others)"}`;
    return { ok: rows.every(({ seconds }) => seconds < LONG_SECONDS), summary, rows };
  },

  async bloat(select) {
    const rows = await select<Record<string, unknown>>(`
      SELECT relid::regclass::text AS table, n_live_tup AS live_rows, n_dead_tup AS dead_rows,
        date_trunc('second', greatest(last_vacuum, last_autovacuum)) AS last_vacuum
      FROM pg_stat_user_tables WHERE n_dead_tup >= greatest(${MANY_DEAD_ROWS}, ${BLOATED_SHARE} * (n_live_tup + n_dead_tup))
      ORDER BY n_dead_tup DESC LIMIT ${SHOWN}`);
    const summary = rows.length
      ? `${atLeast(rows)}${plural(rows.length, "table")} with a fifth or more of dead rows; VACUUM frees them`
      : "no table has many dead rows";
    return { ok: rows.length === 0, summary, rows };
  },

  async indexes(select) {
    const rows = await select<{ valid: boolean; bytes: number }>(`
      SELECT s.indexrelid::regclass::text AS index, s.relid::regclass::text AS table, indisvalid AS valid,
        c.relpages::bigint * current_setting('block_size')::int AS bytes
      FROM pg_stat_all_indexes s JOIN pg_index USING (indexrelid) JOIN pg_class c ON c.oid = indexrelid
        JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE ${USERS_SCHEMA} AND (NOT indisvalid OR (idx_scan = 0 AND NOT indisunique AND NOT indisexclusion))
      ORDER BY valid, bytes DESC LIMIT ${SHOWN}`);
    const size = formatBytes(rows.reduce((sum, { bytes }) => sum + bytes, 0));
    const summary = rows.length
      ? `${atLeast(rows)}${rows.length} invalid, or unused on this server since its statistics were reset (${size})`
      : "all are in use";
    return { ok: rows.every(({ valid }) => valid), summary, rows };
  },

  async connections(select) {
    const [{ used, most }] = await select<{ used: number; most: number }>(
      "SELECT sum(numbackends) AS used, current_setting('max_connections')::int AS most FROM pg_stat_database",
    );
    const rows = await select<Record<string, unknown>>(`
      SELECT count(*), datname AS database, usename AS user, application_name AS application, state FROM pg_stat_activity
      WHERE datname IS NOT NULL GROUP BY 2, 3, 4, 5 ORDER BY 1 DESC LIMIT ${SHOWN}`);
    return { ok: used < most * BUSY_SHARE, summary: `${used} of ${most} in use`, rows };
  },
} satisfies Record<string, (select: Select) => Promise<Finding>>;

function atLeast(rows: unknown[]): string {
  return rows.length === SHOWN ? "at least " : "";
}

import { formatBytes, plural } from "#base/format.ts";
import type { Select } from "../catalog.ts";
import { type Finding, SHOWN } from "./finding.ts";

type Slot = { active: boolean; wal_status: string | null; retained_bytes: number | null };

const WAL_POSITION = "CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END";

/** Replication slots. One that nothing reads keeps the write-ahead log until the disk is full. */
export async function replication(select: Select): Promise<Finding> {
  const rows = await select<Slot>(`
    SELECT slot_name AS slot, slot_type AS type, database, active, wal_status,
      pg_wal_lsn_diff(${WAL_POSITION}, restart_lsn) AS retained_bytes,
      round(extract(epoch FROM replay_lag)) AS lag_seconds
    FROM pg_replication_slots LEFT JOIN pg_stat_replication ON pid = active_pid
    ORDER BY active, retained_bytes DESC NULLS LAST LIMIT ${SHOWN}`);
  const [{ replicas }] = await select<{ replicas: number }>("SELECT count(*) AS replicas FROM pg_stat_replication");
  const idle = rows.filter(({ active, wal_status }) => !active && wal_status !== null);
  const retained = formatBytes(Math.max(0, ...idle.map(({ retained_bytes }) => retained_bytes ?? 0)));
  const slots = idle.length > 0
    ? `${plural(idle.length, "idle slot")} holding back ${retained} of WAL; pg_drop_replication_slot() frees it`
    : "no slot is idle";
  return { ok: idle.length === 0, summary: `${plural(replicas, "replica")} connected, and ${slots}`, rows };
}

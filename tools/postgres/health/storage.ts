// The topics about tables, indexes and sequences.
import { formatBytes, plural } from "#base/format.ts";
import { type Select, USERS_SCHEMA } from "../catalog.ts";
import { atLeast, type Finding, SHOWN } from "./finding.ts";

const BLOATED_FRACTION = 0.2;
const MANY_DEAD_ROWS = 1_000;
const NEARLY_USED_PERCENT = 80;

/** The first `count` entries of one of pg_index's vectors, which start at 0. */
const leading = (vector: string, count: string): string => `(string_to_array(${vector}::text, ' '))[1:${count}]`;

/** An expression's tree without its source positions. pg_get_expr is avoided, because it waits for the table's lock. */
const treeOf = (expression: string): string => `regexp_replace(${expression}::text, ':location -?\\d+', '', 'g')`;

/**
 * Finds another index that makes index `i` redundant: it has the same keys or, in a B-tree, more keys after them. Of
 * two equal indexes, the unique one stays, or else the older one.
 */
const COVERING_INDEX = `
  SELECT CASE WHEN o.indkey = i.indkey THEN 'duplicate of ' ELSE 'covered by ' END || o.indexrelid::regclass
  FROM pg_index o JOIN pg_class oc ON oc.oid = o.indexrelid
  WHERE o.indrelid = i.indrelid AND o.indexrelid <> i.indexrelid AND o.indisvalid AND oc.relam = c.relam
    AND NOT i.indisexclusion AND NOT i.indisprimary AND o.indnkeyatts >= i.indnkeyatts
    AND ${leading("o.indkey", "i.indnatts")} = ${leading("i.indkey", "i.indnatts")}
    AND ${
  ["indclass", "indcollation", "indoption"].map((vector) =>
    `${leading(`o.${vector}`, "i.indnkeyatts")} = ${leading(`i.${vector}`, "i.indnkeyatts")}`
  ).join(" AND ")
}
    AND ${treeOf("o.indexprs")} IS NOT DISTINCT FROM ${treeOf("i.indexprs")}
    AND ${treeOf("o.indpred")} IS NOT DISTINCT FROM ${treeOf("i.indpred")}
    AND CASE WHEN o.indkey = i.indkey AND o.indnkeyatts = i.indnkeyatts
      THEN (o.indisunique, o.indisprimary, i.indexrelid) > (i.indisunique, i.indisprimary, o.indexrelid)
      ELSE NOT i.indisunique AND c.relam = (SELECT oid FROM pg_am WHERE amname = 'btree') END
  ORDER BY o.indkey = i.indkey DESC LIMIT 1`;

/** A sequence ends at its own bound, or at that of the narrowest column that it fills. */
const SEQUENCE_BOUNDS = `
  SELECT s.seqrelid, seqincrement, seqstart,
    has_sequence_privilege(s.seqrelid, 'SELECT, USAGE') AND s.seqrelid NOT IN (
      SELECT relation FROM pg_locks WHERE relation IS NOT NULL AND mode IN ('ShareRowExclusiveLock', 'AccessExclusiveLock')
    ) AS readable,
    CASE WHEN seqincrement > 0 THEN least(seqmax, filled.most) ELSE greatest(seqmin, -filled.most - 1) END::numeric AS bound,
    filled.name AS filled
  FROM pg_sequence s JOIN pg_class c ON c.oid = s.seqrelid JOIN pg_namespace n ON n.oid = c.relnamespace
    LEFT JOIN LATERAL (
      SELECT attrelid::regclass || '.' || quote_ident(attname) AS name,
        CASE atttypid WHEN 'int2'::regtype THEN 32767 WHEN 'int4'::regtype THEN 2147483647 END::bigint AS most
      FROM pg_attribute WHERE (attrelid, attnum) IN (
        SELECT refobjid, refobjsubid FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = s.seqrelid
        UNION SELECT adrelid, adnum FROM pg_depend JOIN pg_attrdef ON pg_attrdef.oid = objid
          WHERE classid = 'pg_attrdef'::regclass AND refobjid = s.seqrelid)
      ORDER BY most LIMIT 1) filled ON true
  WHERE ${USERS_SCHEMA} AND NOT seqcycle`;

/** Tables with many dead rows. */
export async function bloat(select: Select): Promise<Finding> {
  const rows = await select<Record<string, unknown>>(`
    SELECT relid::regclass::text AS table, n_live_tup AS live_rows, n_dead_tup AS dead_rows,
      date_trunc('second', greatest(last_vacuum, last_autovacuum)) AS last_vacuum
    FROM pg_stat_user_tables WHERE n_dead_tup >= greatest(${MANY_DEAD_ROWS}, ${BLOATED_FRACTION} * (n_live_tup + n_dead_tup))
    ORDER BY n_dead_tup DESC LIMIT ${SHOWN}`);
  const summary = rows.length
    ? `${atLeast(rows)}${plural(rows.length, "table")} with a fifth or more of dead rows; VACUUM frees them`
    : "no table has many dead rows";
  return { ok: rows.length === 0, summary, rows };
}

/** Indexes that are invalid, that another makes needless, or that nothing uses. */
export async function indexes(select: Select): Promise<Finding> {
  const rows = await select<{ valid: boolean; bytes: number }>(`
    SELECT * FROM (
      SELECT i.indexrelid::regclass::text AS index, i.indrelid::regclass::text AS table, i.indisvalid AS valid,
        c.relpages::bigint * current_setting('block_size')::int AS bytes,
        CASE WHEN NOT i.indisvalid THEN 'invalid' ELSE coalesce((${COVERING_INDEX}),
          CASE WHEN idx_scan = 0 AND NOT i.indisunique AND NOT i.indisexclusion THEN 'unused' END) END AS problem
      FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid JOIN pg_namespace n ON n.oid = c.relnamespace
        LEFT JOIN pg_stat_all_indexes s ON s.indexrelid = i.indexrelid
      WHERE ${USERS_SCHEMA}) judged
    WHERE problem IS NOT NULL ORDER BY valid, problem = 'unused', bytes DESC LIMIT ${SHOWN}`);
  const size = formatBytes(rows.reduce((sum, { bytes }) => sum + bytes, 0));
  const summary = rows.length
    ? `${
      atLeast(rows)
    }${rows.length} invalid, duplicate, or unused on this server since its statistics were reset (${size})`
    : "all are in use, and none is a duplicate";
  return { ok: rows.every(({ valid }) => valid), summary, rows };
}

/** Sequences that are near their end. */
export async function sequences(select: Select): Promise<Finding> {
  const rows = await select<Record<string, unknown>>(`
    SELECT * FROM (
      SELECT seqrelid::regclass::text AS sequence, filled AS column, last::text AS last_value, bound::text AS limit,
        greatest(trunc((bound - last) / seqincrement), 0)::text AS values_left,
        trunc(100 * (last::numeric - seqstart) / nullif(bound - seqstart, 0), 2) AS percent_used
      FROM (${SEQUENCE_BOUNDS}) bounds,
        LATERAL (SELECT CASE WHEN readable THEN pg_sequence_last_value(seqrelid) END AS last) latest) measured
    WHERE percent_used >= ${NEARLY_USED_PERCENT} OR values_left = '0' AND last_value IS NOT NULL
    ORDER BY percent_used DESC LIMIT ${SHOWN}`);
  const [{ unread }] = await select<{ unread: number }>(
    `SELECT count(*) AS unread FROM (${SEQUENCE_BOUNDS}) bounds WHERE NOT readable`,
  );
  const found = rows.length
    ? `${atLeast(rows)}${plural(rows.length, "sequence")} near the end, where inserts will fail`
    : "none is near its end";
  const gap = unread > 0 ? ` (${unread} not checked, being locked or closed to this login)` : "";
  return { ok: rows.length === 0, summary: found + gap, rows };
}

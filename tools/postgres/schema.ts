import { ToolError } from "#base/errors.ts";
import { suggest } from "#base/nearest.ts";
import { type Select, USERS_SCHEMA } from "./catalog.ts";

/** A table or a view. Its name is as SQL needs it: quoted, and with its schema unless that is on the search path. */
export interface Relation {
  name: string;
  kind: string;
  /** The planner's estimate, or before any ANALYZE the statistics' count; null when there is neither. */
  rows: number | null;
  bytes: number;
  comment: string | null;
}

/** A line of the list of tables. */
export interface Overview extends Relation {
  columns: string[];
}

/** All about one table. */
export interface Detail extends Relation {
  columns: {
    name: string;
    type: string;
    nullable: boolean;
    default: string | null;
    values: string[] | null;
    comment: string | null;
  }[];
  constraints: { name: string; definition: string }[];
  /** `of_constraint` marks one that a key or an exclusion made for itself. */
  indexes: { name: string; definition: string; valid: boolean; of_constraint: boolean }[];
  referenced_by: { table: string; definition: string }[];
  triggers: string[];
  /** A view's query, how a table is partitioned, or what it is a partition of. */
  definition: string | null;
  row_security: boolean;
  policies: {
    name: string;
    command: string;
    restrictive: boolean;
    roles: string[];
    using: string | null;
    check: string | null;
  }[];
  /** The first of its partitions, of `partition_count`. */
  partitions: { name: string; bounds: string; rows: number | null }[];
  partition_count: number;
}

const RELATIONS =
  "pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')";
const LISTED = `${RELATIONS} AND ${USERS_SCHEMA} AND NOT c.relispartition`;
/** A partitioned table holds nothing itself, so its size is the sum over its partitions, at any depth. */
const overPartitions = (size: string): string =>
  `(
  WITH RECURSIVE tree(oid) AS (SELECT c.oid UNION ALL SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = tree.oid)
  SELECT sum(${size}) FROM pg_class part JOIN tree USING (oid) WHERE part.relkind <> 'p' AND part.reltuples >= 0)`;
// Sizes come from the statistics: pg_relation_size would wait for a table's lock.
const FACTS = `c.oid::regclass::text AS name,
  CASE c.relkind WHEN 'v' THEN 'view' WHEN 'm' THEN 'materialized view' WHEN 'f' THEN 'foreign table'
    WHEN 'p' THEN 'partitioned table' ELSE 'table' END AS kind,
  CASE WHEN c.relkind = 'v' THEN NULL WHEN c.relkind = 'p' THEN ${overPartitions("reltuples::bigint")}
    WHEN c.reltuples >= 0 THEN c.reltuples::bigint
    ELSE nullif(pg_stat_get_live_tuples(c.oid), 0) END AS rows,
  CASE c.relkind WHEN 'p' THEN coalesce(${overPartitions("relpages::bigint")}, 0) ELSE greatest(c.relpages, 0) END
    * current_setting('block_size')::bigint AS bytes,
  obj_description(c.oid, 'pg_class') AS comment`;
const COLUMNS = "a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped";
const MAX_CANDIDATES = 10_000;
const PARTITIONS_SHOWN = 50;

/** The query behind each list in the `Detail` of a table `c`. */
const DETAIL_LISTS = {
  columns: `
    SELECT quote_ident(attname) AS name, format_type(atttypid, atttypmod) AS type, NOT attnotnull AS nullable,
      CASE WHEN attidentity <> '' THEN 'identity'
        WHEN attgenerated <> '' THEN 'generated as ' || pg_get_expr(adbin, adrelid)
        ELSE pg_get_expr(adbin, adrelid) END AS default,
      (SELECT array_agg(enumlabel ORDER BY enumsortorder) FROM pg_enum
        WHERE enumtypid IN (t.oid, t.typelem, t.typbasetype)) AS values,
      col_description(c.oid, attnum) AS comment
    FROM pg_attribute a JOIN pg_type t ON t.oid = atttypid LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
    WHERE ${COLUMNS} ORDER BY attnum`,
  constraints: `
    SELECT conname AS name, pg_get_constraintdef(oid, true) AS definition FROM pg_constraint
    WHERE conrelid = c.oid AND contype NOT IN ('n', 't') ORDER BY contype <> 'p', conname`,
  indexes: `
    SELECT indexrelid::regclass::text AS name, pg_get_indexdef(indexrelid, 0, true) AS definition, indisvalid AS valid,
      EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND conindid = indexrelid AND contype <> 'f') AS of_constraint
    FROM pg_index WHERE indrelid = c.oid ORDER BY 1`,
  referenced_by: `
    SELECT conrelid::regclass::text AS table, pg_get_constraintdef(oid, true) AS definition FROM pg_constraint
    WHERE confrelid = c.oid AND conparentid = 0 ORDER BY 1`,
  policies: `
    SELECT policyname AS name, cmd AS command, permissive <> 'PERMISSIVE' AS restrictive, roles, qual AS using,
      with_check AS check
    FROM pg_policies WHERE schemaname::text = (SELECT nspname::text FROM pg_namespace WHERE oid = c.relnamespace)
      AND tablename = c.relname ORDER BY 1`,
  partitions: `
    SELECT part.oid::regclass::text AS name, pg_get_expr(part.relpartbound, part.oid) AS bounds,
      CASE WHEN part.reltuples >= 0 THEN part.reltuples::bigint END AS rows
    FROM pg_inherits JOIN pg_class part ON part.oid = inhrelid WHERE inhparent = c.oid AND part.relispartition
    ORDER BY 1 LIMIT ${PARTITIONS_SHOWN}`,
};

/** A page of the tables and views, each with its columns and the tables that they refer to. */
export async function listTables(
  select: Select,
  limit: number,
  offset: number,
): Promise<{ tables: Overview[]; total: number }> {
  const [{ total }] = await select<{ total: number }>(`SELECT count(*) AS total FROM ${LISTED}`);
  const tables = await select<Overview>(
    `SELECT ${FACTS}, ARRAY(
        SELECT quote_ident(attname) || coalesce((SELECT ' → ' || confrelid::regclass FROM pg_constraint
          WHERE conrelid = c.oid AND contype = 'f' AND attnum = ANY (conkey) ORDER BY oid LIMIT 1), '')
        FROM pg_attribute a WHERE ${COLUMNS} ORDER BY attnum) AS columns
      FROM ${LISTED} ORDER BY NOT pg_table_is_visible(c.oid), n.nspname, c.relname LIMIT $1 OFFSET $2`,
    limit,
    offset,
  );
  return { tables, total };
}

/** One table, found by its name in any letter case, with or without its schema and quotes. */
export async function describeTable(select: Select, typed: string): Promise<Detail> {
  const lists = Object.entries(DETAIL_LISTS)
    .map(([name, query]) => `ARRAY(SELECT row_to_json(item) FROM (${query}) item) AS ${name}`);
  const [detail] = await select<Detail>(
    `SELECT ${FACTS}, c.relrowsecurity AS row_security,
      CASE WHEN c.relkind IN ('v', 'm') THEN trim(pg_get_viewdef(c.oid, true))
        ELSE nullif(concat_ws(' ',
          (SELECT 'PARTITION OF ' || inhparent::regclass || ' ' || pg_get_expr(c.relpartbound, c.oid) FROM pg_inherits
            WHERE inhrelid = c.oid AND c.relispartition),
          'PARTITION BY ' || pg_get_partkeydef(c.oid)), '') END AS definition,
      (SELECT count(*) FROM pg_inherits WHERE inhparent = c.oid AND c.relkind = 'p') AS partition_count,
      ${lists.join(", ")},
      ARRAY(SELECT pg_get_triggerdef(oid, true) FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal) AS triggers
    FROM pg_class c WHERE c.oid = $1`,
    await findTable(select, typed),
  );
  return detail;
}

async function findTable(select: Select, typed: string): Promise<string> {
  const found = await select<{ oid: string; name: string; visible: boolean }>(
    `SELECT c.oid, c.oid::regclass::text AS name, pg_table_is_visible(c.oid) AS visible FROM ${RELATIONS}
      AND lower($1) IN (lower(c.relname), lower(n.nspname || '.' || c.relname))`,
    typed.trim().replaceAll('"', ""),
  );
  const choices = [found.filter(({ name }) => name === typed), found.filter(({ visible }) => visible), found];
  const [table] = choices.find(({ length }) => length === 1) ?? [];
  if (table) return table.oid;
  if (found.length) {
    throw new ToolError(
      "invalid_input",
      `Several tables are called "${typed}"`,
      `Choose from ${found.map(({ name }) => name).join(", ")}`,
    );
  }
  const all = await select<{ name: string }>(
    `SELECT c.oid::regclass::text AS name FROM ${LISTED} LIMIT ${MAX_CANDIDATES}`,
  );
  throw new ToolError("not_found", `There is no table "${typed}"`, suggest(typed, all.map(({ name }) => name)));
}

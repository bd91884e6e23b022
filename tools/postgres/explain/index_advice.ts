import type { Connection } from "#clients/postgres/connection.ts";
import { refusalOf } from "#clients/postgres/errors.ts";
import { inSavepoint, schemaOfExtension, type Select, selectOn } from "../catalog.ts";
import { type Candidate, candidatesOf } from "./candidates.ts";
import type { Planner } from "./planner.ts";

/** An index that may make the statement faster. */
export interface IndexAdvice {
  statement: string;
  /** The plan's cost with it, if HypoPG was there to try it. */
  cost?: number;
}

const MOST_TRIED = 12;
const MOST_ADVISED = 3;
/** An index slows every write, so it must bring the cost down to this fraction. */
const WORTHWHILE_COST = 0.7;

/**
 * Suggests indexes for a statement, best first. With HypoPG, it keeps only those that clearly lower the plan's cost.
 */
export async function adviseIndexes(planner: Planner, connection: Connection): Promise<IndexAdvice[]> {
  const select = selectOn(connection);
  const { Plan: root } = await planner.plan("VERBOSE");
  const hypopg = await schemaOfExtension(select, "hypopg");
  const candidates = (await candidatesOf(root)).filter(({ isLikely }) => hypopg || isLikely);
  const statements = new Set<string>();
  for (const candidate of candidates.slice(0, MOST_TRIED)) {
    const statement = await statementFor(candidate, select);
    if (statement) statements.add(statement);
  }
  if (!hypopg) return [...statements].slice(0, MOST_ADVISED).map((statement) => ({ statement }));

  const tried: Required<IndexAdvice>[] = [];
  for (const statement of statements) {
    tried.push({ statement, cost: await costWith(statement, { planner, connection, hypopg }) });
  }
  return tried.filter(({ cost }) => cost < root["Total Cost"] * WORTHWHILE_COST).sort((a, b) => a.cost - b.cost)
    .slice(0, MOST_ADVISED);
}

/** The SQL that makes a candidate, on the parent of a partition. There is none if an index starts with those keys. */
async function statementFor({ table, keys }: Candidate, select: Select): Promise<string | undefined> {
  const [{ name, existing }] = await select<{ name: string; existing: string[][] }>(
    `SELECT coalesce(pg_partition_root(oid), oid::regclass)::text AS name, ARRAY(
        SELECT to_json(ARRAY(SELECT pg_get_indexdef(indexrelid, key, true) FROM generate_series(1, indnkeyatts) key))
        FROM pg_index WHERE indrelid = c.oid AND indisvalid AND indpred IS NULL) AS existing
      FROM pg_class c WHERE oid = $1::regclass`,
    table,
  );
  const bare = (key = ""): string => key.replace(/"|::text/g, "");
  if (existing.some((index) => keys.every((key, at) => bare(key) === bare(index[at])))) return undefined;
  return `CREATE INDEX ON ${name} (${keys.join(", ")})`;
}

/** The plan's cost with a hypothetical index, which is removed before this returns. */
async function costWith(
  statement: string,
  { planner, connection, hypopg }: { planner: Planner; connection: Connection; hypopg: string },
): Promise<number> {
  const create = { sql: `SELECT indexrelid FROM ${hypopg}.hypopg_create_index($1)`, params: [statement] };
  const made = await inSavepoint(connection, () => connection.run(create)).catch((error) => {
    // Not every type of column can be indexed.
    if (!refusalOf(error)) throw error;
  });
  if (!made) return Infinity;
  try {
    return (await inSavepoint(connection, () => planner.plan())).Plan["Total Cost"];
  } finally {
    // Neither a rollback nor DISCARD ALL removes it.
    await connection.run({ sql: `SELECT ${hypopg}.hypopg_drop_index($1)`, params: [made.rows[0][0]] });
  }
}

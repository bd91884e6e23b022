import type { Connection, Statement } from "#clients/postgres/connection.ts";
import { adviseIndexes, type IndexAdvice } from "./index_advice.ts";
import { Planner } from "./planner.ts";
import { type Step, stepsOf } from "./steps.ts";

/** What `pg_explain` returns. */
export interface Explanation {
  cost: number;
  milliseconds?: number;
  /** The statement had no values for its parameters, so the plan is the one for any values. */
  generic?: boolean;
  costliest: Step;
  steps: Step[];
  indexes: IndexAdvice[];
}

const OWN_EXPLAIN = /^explain\s+(\((?!\s*(select|with|values)\b)[^()]*\)\s*|(analy[sz]e|verbose)\s+)*/i;

/** The plan of a statement, and the indexes that would improve it. */
export async function explain(
  { sql, params, analyze = false }: Statement & { analyze?: boolean },
  connection: Connection,
): Promise<Explanation> {
  const planner = await Planner.of({ sql: sql.replace(OWN_EXPLAIN, ""), params }, connection, analyze);
  const { Plan: root, "Execution Time": milliseconds } = await (analyze ? planner.plan("ANALYZE") : planner.plan());
  const steps = stepsOf(root);
  return {
    cost: root["Total Cost"],
    milliseconds,
    ...planner.isGeneric && { generic: true },
    costliest: steps.reduce((most, step) => step.share > most.share ? step : most),
    steps,
    indexes: steps.some(({ name }) => name.includes("Seq Scan")) ? await adviseIndexes(planner, connection) : [],
  };
}

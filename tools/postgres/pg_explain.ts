import * as z from "zod";
import { plural, shorten } from "#base/format.ts";
import { type Context, defineTool } from "#sdk";
import type { PostgresSource } from "#clients/postgres/source.ts";
import { type Step, stepsOf } from "./plan.ts";
import { statement } from "./statement.ts";

const OWN_EXPLAIN = /^explain\s+(\((?!\s*(select|with|values)\b)[^()]*\)\s*|(analy[sz]e|verbose)\s+)*/i;
const CONDITION_CHARS = 300;

export const pgExplain = defineTool({
  name: "pg_explain",
  description: "Show why a Postgres query is slow: its plan, and the costliest step. Changes nothing.",
  effect: "reads",
  input: { ...statement, analyze: z.boolean().optional().describe("Run it, for real times and rows") },
  positional: ["sql..."],
  narrow: "Explain one part of the query",
  async run({ sql, params, analyze }, context: Context<PostgresSource>) {
    const { readRows } = await import("#clients/postgres/postgres.ts");
    const explain = `EXPLAIN (FORMAT JSON${analyze ? ", ANALYZE" : ""}) ${sql.replace(OWN_EXPLAIN, "")}`;
    const { rows } = await readRows(context.settings, { sql: explain, params, limit: 1 }, context);
    const [{ Plan: root, "Execution Time": milliseconds }] = JSON.parse(rows[0][0]!);
    const steps = stepsOf(root);
    const costliest = steps.reduce((most, step) => step.share > most.share ? step : most);
    return { cost: root["Total Cost"] as number, milliseconds: milliseconds as number | undefined, costliest, steps };
  },
  render: ({ cost, milliseconds, costliest, steps }) =>
    [
      milliseconds === undefined ? `Estimated cost ${cost}; it was not run.` : `Ran in ${milliseconds} ms.`,
      `Costliest step: ${costliest.name}, ${percent(costliest)} of the ` +
      (milliseconds === undefined ? "cost." : "time."),
      ...steps.flatMap(({ name, advice }) => advice.map((text) => `${name}: ${text}`)),
      "Plan:",
      ...steps.map(describe),
    ].join("\n"),
});

function percent({ share }: Step): string {
  return `${Math.round(share * 100)}%`;
}

function describe(step: Step): string {
  const { depth, name, estimated_rows, rows, loops, conditions } = step;
  const counted = `${plural(rows!, "row")}${loops! > 1 ? ` × ${loops} loops` : ""}, ${estimated_rows} expected`;
  const size = loops === 0 ? "never ran" : rows === undefined ? `about ${plural(estimated_rows, "row")}` : counted;
  const details = conditions.map((condition) => `; ${shorten(condition, CONDITION_CHARS)}`).join("");
  return `${"  ".repeat(depth + 1)}${name} [${percent(step)}; ${size}]${details}`;
}

import * as z from "zod";
import { plural, shorten } from "#base/format.ts";
import { type Context, defineTool } from "#sdk";
import type { PostgresSource } from "#clients/postgres/source.ts";
import { inReadOnly } from "./catalog.ts";
import type { IndexAdvice } from "./explain/index_advice.ts";
import type { Step } from "./explain/steps.ts";
import { statement } from "./statement.ts";

const CONDITION_CHARS = 300;

export const pgExplain = defineTool({
  name: "pg_explain",
  description:
    "Show why a Postgres query is slow: its plan, the costliest step, and indexes that would help. $1 needs no value. Changes nothing.",
  effect: "reads",
  input: { ...statement, analyze: z.boolean().optional().describe("Run it, for real times and rows") },
  positional: ["sql..."],
  narrow: "Explain one part of the query",
  async run(input, context: Context<PostgresSource>) {
    const { explain } = await import("./explain/explain.ts");
    return inReadOnly(context, (connection) => explain(input, connection));
  },
  render: ({ cost, milliseconds, generic, costliest, steps, indexes }) =>
    [
      milliseconds === undefined ? `Estimated cost ${cost}; it was not run.` : `Ran in ${milliseconds} ms.`,
      ...generic ? ["This is the plan for any values, and lists every partition. Given params, it may differ."] : [],
      `Costliest step: ${costliest.name}, ${percent(costliest)} of the ` +
      (milliseconds === undefined ? "cost." : "time."),
      ...steps.flatMap(({ name, advice }) => advice.map((text) => `${name}: ${text}`)),
      ...indexes.map((index) => describeIndex(index, cost)),
      "Plan:",
      ...steps.map(describe),
    ].join("\n"),
});

function describeIndex({ statement, cost }: IndexAdvice, costNow: number): string {
  const check = cost === undefined
    ? "not checked; HypoPG would check it"
    : `HypoPG: the cost falls from ${costNow} to ${cost}`;
  return `Try: ${statement} (${check})`;
}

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

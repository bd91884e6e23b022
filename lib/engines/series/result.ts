import { ToolError } from "#base/errors.ts";
import type { Context } from "#sdk/tool.ts";
import type { QueryInput } from "./parameters.ts";
import type { Series, Span } from "./series.ts";
import { checkSeriesCount } from "./span.ts";
import { rank, summarise } from "./summary.ts";
import type { QueryResult } from "./text.ts";

/** What a server gave for a span or a moment. */
export interface Answer {
  series: Series[];
  when: Span | number;
  notes: string[];
}

const ORDERED = /^[\s(]*(sort\w*|topk|bottomk)\b/i;

/** Refuses arguments that only a range can use, before anything is asked of the server. */
export function checkQuery({ start, step, output }: QueryInput): void {
  if (output !== undefined && !/\.png$/i.test(output)) {
    throw new ToolError("invalid_input", "A chart is a PNG file", `Give an "output" that ends in .png`);
  }
  if (start === undefined && (step ?? output) !== undefined) {
    const happened = `"${step === undefined ? "output" : "step"}" is for a range`;
    throw new ToolError("invalid_input", happened, `Give "start" too, such as "1h"`);
  }
}

/** Summarises an answer, and draws it if the call has an `output`. */
export async function resultOf(
  { series, when, notes }: Answer,
  input: QueryInput,
  { publish }: Pick<Context, "publish">,
): Promise<QueryResult> {
  checkSeriesCount(series.length);
  const span = typeof when === "number" ? undefined : when;
  const ranking = rank(series, { span, keepOrder: !span && ORDERED.test(input.expr) });
  const summary = summarise(ranking, when, input);
  if (!input.output || !span) return { ...summary, notes };
  if (series.length === 0) return { ...summary, notes: [...notes, "No chart was made."] };
  const { drawChart } = await import("./chart.ts");
  return { ...summary, notes, ...await publish(await drawChart(input.expr, ranking, span)) };
}

import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import { parseTime } from "#base/parse_time.ts";
import type { QueryInput } from "#engines/series/parameters.ts";
import { type Answer, checkQuery, resultOf } from "#engines/series/result.ts";
import type { Labels, Series, Span } from "#engines/series/series.ts";
import { checkSeriesCount, MAX_SERIES, spanOf } from "#engines/series/span.ts";
import type { QueryResult } from "#engines/series/text.ts";
import { evaluate, type Prometheus, type Reply } from "./api.ts";
import { whyEmpty } from "./why_empty.ts";

type Sample = [time: number, value: string | { count: string }];

interface RawSeries {
  metric: Labels;
  value?: Sample;
  values?: Sample[];
  histogram?: Sample;
  histograms?: Sample[];
}

type Evaluated =
  | { resultType: "scalar" | "string"; result: Sample }
  | { resultType: "vector" | "matrix"; result: RawSeries[] | null };

/** Runs an instant or a range query, and summarises it. */
export async function query(input: QueryInput, prometheus: Prometheus): Promise<QueryResult> {
  checkQuery(input);
  const { start } = input;
  const answer = await (start === undefined ? instant(input, prometheus) : range({ ...input, start }, prometheus));
  if (answer.series.length === 0) answer.notes.push(...await whyEmpty(input.expr, prometheus));
  return resultOf(answer, input, prometheus);
}

async function instant({ expr, end = "now" }: QueryInput, prometheus: Prometheus): Promise<Answer> {
  const time = parseTime(end, "end").getTime() / 1000;
  const reply = await evaluate<Evaluated>(prometheus, "query", { query: expr, time, limit: MAX_SERIES + 1 });
  const { series, notes } = read(reply);
  return { series, notes, when: reply.data.resultType === "matrix" && series.length ? spanOfSamples(series) : time };
}

async function range(input: QueryInput & { start: string }, prometheus: Prometheus): Promise<Answer> {
  const now = new Date();
  const count = await countSeries(input.expr, spanOf(input, 1, now), prometheus);
  checkSeriesCount(count);
  const when = spanOf(input, count, now);
  const fields = { query: input.expr, ...when, limit: MAX_SERIES + 1 };
  return { ...read(await evaluate<Evaluated>(prometheus, "query_range", fields)), when };
}

/** Estimates how many series a range query will return, by evaluating only three of its steps. */
async function countSeries(expr: string, { start, end }: Span, prometheus: Prometheus): Promise<number> {
  // The line break ends any comment.
  const fields = { query: `count(${expr}\n)`, start, end, step: Math.max(Math.floor((end - start) / 2), 1) };
  try {
    const { series } = read(await evaluate<Evaluated>(prometheus, "query_range", fields));
    return Math.max(1, ...series[0]?.values ?? []);
  } catch (error) {
    // A scalar cannot be counted. A syntax error is better reported for the original expression.
    if (error instanceof ToolError && error.code === "invalid_input") return 1;
    throw error;
  }
}

function read({ data, warnings = [], infos = [] }: Reply<Evaluated>): Omit<Answer, "when"> {
  if (data.resultType === "string") {
    throw new ToolError("invalid_input", "The expression is a string", "Leave out the quotes around it");
  }
  const all = data.resultType === "scalar" ? [{ metric: {}, value: data.result }] : (data.result ?? []) as RawSeries[];
  const notes = [...warnings, ...infos].slice(0, 3).map((words) => `Prometheus notes: ${shorten(words, 200)}`);
  if (all.some(({ histogram, histograms }: RawSeries) => histogram ?? histograms)) {
    notes.push("A native histogram is shown as its count. See histogram_quantile and histogram_sum.");
  }
  return { series: all.map(seriesOf), notes };
}

function seriesOf({ metric, value, values = [], histogram, histograms = [] }: RawSeries): Series {
  const one = value ?? histogram;
  const samples = one ? [one] : values.concat(histograms).sort(([a], [b]) => a - b);
  return {
    labels: metric,
    times: samples.map(([time]) => time),
    values: samples.map(([, value]) =>
      Number((typeof value === "string" ? value : value.count).replace("Inf", "Infinity"))
    ),
  };
}

/** The span of raw samples, as `up[5m]` gives them. Its step is that of the series that is scraped least often. */
function spanOfSamples(all: Series[]): Span {
  let [start, end, step] = [Infinity, -Infinity, 0.001];
  for (const { times } of all) {
    start = Math.min(start, times[0]);
    end = Math.max(end, times.at(-1)!);
    if (times.length > 1) step = Math.max(step, (times.at(-1)! - times[0]) / (times.length - 1));
  }
  return { start, end, step: Math.round(step) || step };
}

import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import { parseExactJson } from "#base/json.ts";
import { suggest } from "#base/nearest.ts";
import { parseTime } from "#base/parse_time.ts";
import { pageOf } from "#sdk";
import { tidyLine } from "#sdk/log_lines.ts";
import { describe, readText, send, statusError } from "#clients/http/mod.ts";
import type { QueryInput } from "#engines/series/parameters.ts";
import { checkQuery, resultOf } from "#engines/series/result.ts";
import type { Span } from "#engines/series/series.ts";
import { formatTime, spanOf } from "#engines/series/span.ts";
import type { QueryResult } from "#engines/series/text.ts";
import { type DataSource, dataSources, type Grafana } from "./api.ts";
import { type Frame, isHistogram, linesIn, type LogLine, seriesIn } from "./frames.ts";

/** Lines of a log, newest first. */
export interface Lines {
  start: string;
  end: string;
  lines: LogLine[];
  next_offset?: number;
  notes: string[];
}

interface Reply {
  results?: { A?: { frames?: Frame[]; error?: string; status?: number } };
}

const HOUR = 3_600;
const USUAL_LINES = 50;
const QUERY_TIMEOUT_MS = 125_000;

/** Runs PromQL or LogQL through a data source, and summarises the answer. */
export async function query(
  input: QueryInput & { datasource: string },
  grafana: Grafana,
): Promise<QueryResult | Lines> {
  checkQuery(input);
  const { expr, start, end = "now" } = input;
  const source = await findSource(input.datasource, grafana);
  const moment = parseTime(end, "end").getTime() / 1000;
  const span = start === undefined ? { start: moment - HOUR, end: moment, step: 15 } : spanOf({ ...input, start });
  if (source.type === "loki" && /^[\s(]*\{/.test(expr)) return readLines(input, { source, span }, grafana);
  const instant = start === undefined;
  const step = `${Math.max(Math.round(span.step), 1)}s`;
  // Prometheus gets the step as intervalMs. Its "interval" would also be taken for the scrape interval, and shrink
  // $__rate_interval until a rate has too few samples.
  const how = source.type === "loki"
    ? { queryType: instant ? "instant" : "range", step }
    : { instant, range: !instant };
  const frames = await ask({ expr, ...how }, { source, span }, grafana);
  const series = frames.flatMap(seriesIn);
  const notes = notesOn(frames, series.length ? "" : expr);
  // Grafana may widen the step to the data source's minimum.
  const widest = series.reduce((least, { times }) => Math.min(least, times[1] - times[0] || Infinity), Infinity);
  const sampled = { ...span, step: Number.isFinite(widest) ? Math.max(widest, span.step) : span.step };
  return resultOf({ series, notes, when: instant ? moment : sampled }, input, grafana);
}

async function readLines(
  input: QueryInput,
  place: { source: DataSource; span: Span },
  grafana: Grafana,
): Promise<Lines> {
  const { expr, limit = USUAL_LINES, offset = 0, output } = input;
  if (output) {
    throw new ToolError(
      "invalid_input",
      "Log lines cannot be drawn as a chart",
      "Count them, with count_over_time(… [1m])",
    );
  }
  const frames = await ask(
    { expr, queryType: "range", direction: "backward", maxLines: offset + limit + 1 },
    place,
    grafana,
  );
  const { items, next_offset } = pageOf(frames.flatMap(linesIn).sort((a, b) => b.time.localeCompare(a.time)), {
    limit,
    offset,
  });
  const lines = items.map((item) => ({ ...item, line: tidyLine(item.line).trimEnd() }));
  const [start, end] = [place.span.start, place.span.end].map(formatTime);
  return { start, end, lines, next_offset, notes: notesOn(frames, lines.length ? "" : expr) };
}

/** Other kinds of data source take SQL and the like, which could change things. */
async function findSource(typed: string, grafana: Grafana): Promise<DataSource> {
  const all = await dataSources(grafana);
  const usable = all.filter(({ type }) => /^loki$|prometheus(-datasource)?$/.test(type));
  const wanted = typed.toLowerCase();
  const ofType = usable.filter(({ type }) => type === wanted);
  const found = all.find(({ uid }) => uid === typed) ?? all.find(({ name }) => name.toLowerCase() === wanted) ??
    (ofType.length === 1 ? ofType[0] : all.find(({ isDefault }) => isDefault && wanted === "default"));
  if (found && usable.includes(found)) return found;
  const names = usable.map(({ name }) => name);
  if (!found) throw new ToolError("not_found", `Grafana has no data source "${typed}"`, suggest(typed, names));
  throw new ToolError(
    "invalid_input",
    `${found.name} is ${found.type}, and only Prometheus and Loki are queried`,
    suggest("", names),
  );
}

async function ask(
  fields: object,
  { source: { uid, type }, span }: { source: DataSource; span: Span },
  grafana: Grafana,
): Promise<Frame[]> {
  const [from, to] = [span.start, span.end].map((seconds) => String(Math.round(seconds * 1000)));
  const points = {
    intervalMs: Math.round(span.step * 1000),
    // Allowing one more point than needed stops Grafana from changing the step.
    maxDataPoints: Math.ceil((span.end - span.start) / span.step) + 1,
  };
  const json = { from, to, queries: [{ refId: "A", datasource: { uid, type }, ...points, ...fields }] };
  const request = { method: "POST", path: "/api/ds/query", json, reads: true, idleTimeoutMs: QUERY_TIMEOUT_MS };
  const response = await send(grafana.settings, request, grafana);
  const text = await readText(grafana.settings, response);
  // A query's own failure is in its result, whatever the status.
  const { frames, error, status = response.status } = (parseExactJson(text) as Reply | undefined)?.results?.A ?? {};
  if (error) {
    const isMistake = status < 500 || /parse error|bad_data/.test(error);
    const remedy = isMistake ? "Correct the expression" : "Test the data source in Grafana";
    throw new ToolError(
      isMistake ? "invalid_input" : "unavailable",
      `The data source says: ${shorten(error, 600)}`,
      remedy,
    );
  }
  if (!response.ok) throw await statusError(grafana.settings, response, text);
  if (frames || /"results"/.test(text)) return frames ?? [];
  throw new ToolError(
    "unavailable",
    `${describe(grafana.settings)} did not answer as Grafana does`,
    "Check the address",
  );
}

/** The data source's own warnings, and a likely reason why `emptyExpr` found nothing. */
function notesOn(frames: Frame[], emptyExpr: string): string[] {
  const notices = new Set(
    frames.flatMap(({ schema }) => schema?.meta?.notices ?? []).map(({ text }) => shorten(text, 200)),
  );
  const variable = /\$\{?[a-z]\w*\}?/i.exec(emptyExpr)?.[0];
  return [
    ...[...notices].slice(0, 3),
    ...frames.some(isHistogram)
      ? ["A native histogram is shown as its count. See histogram_quantile and histogram_sum."]
      : [],
    ...variable ? [`${variable} is a dashboard's variable: write its value in its place.`] : [],
  ];
}

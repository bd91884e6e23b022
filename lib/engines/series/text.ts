import { formatBytes, formatDuration, plural, shorten } from "#base/format.ts";
import type { Published } from "#sdk/tool.ts";
import { selectorOf } from "./names.ts";
import { DIGITS, digitsToTellApart, formatValue } from "./series.ts";
import type { SeriesSummary, Summary } from "./summary.ts";

const MAX_NAME_CHARS = 400;

/** A summary with the server's warnings or the reason why it is empty, and the chart if one was made. */
export type QueryResult = Summary & Partial<Published> & { notes: string[] };

/** A query's result: what holds for all its series, then a line for each. */
export function renderResult(result: QueryResult): string {
  const { start, end, step_seconds, common, overall, outliers, series, total, notes, output, bytes } = result;
  const when = start ? `from ${start} to ${end}, every ${formatDuration(step_seconds!)}` : `at ${end}`;
  const of = Object.keys(common).length ? ` of ${shorten(selectorOf(common), MAX_NAME_CHARS)}` : "";
  const digits = digitsToTellApart(overall ? [overall.min, overall.max] : []);
  const isPart = series.length < total;
  return [
    `${total || "No"} series${of} ${when}.`,
    ...notes,
    ...output ? [`Wrote the chart ${output} (${formatBytes(bytes!)})`] : [],
    ...overall && isPart
      ? [
        `Over all: min ${formatValue(overall.min, digits)}, median ${formatValue(overall.median, digits)}, ` +
        `max ${formatValue(overall.max, digits)}; ${plural(outliers, "outlier")}.`,
      ]
      : [],
    ...start && series.length ? ["min max mean last"] : [],
    ...series.map((one) => lineOf(one, digits)),
  ].join("\n");
}

/** The line of one series. */
export function lineOf(
  { name, value, min, max, mean, last, sparkline, outlier, at }: SeriesSummary,
  leastDigits: number = DIGITS.usual,
): string {
  const digits = Math.max(digitsToTellApart([min, max]), leastDigits);
  const figures = value === undefined
    ? [...[min, max, mean, last].map((figure) => formatValue(figure!, digits)), sparkline]
    : [formatValue(value, DIGITS.exact)];
  const remark = outlier ? [`! ${outlier}${at ? ` at ${at}` : ""}`] : [];
  return [...name === "{}" ? [] : [shorten(name, MAX_NAME_CHARS)], ...figures, ...remark].join(" ");
}

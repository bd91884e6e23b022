import { quantile } from "#base/statistics.ts";
import { nameSeries } from "./names.ts";
import { findOutliers, type Oddity } from "./outliers.ts";
import { type Labels, type Series, type Span, type Statistics, statisticsOf, toValue, type Value } from "./series.ts";
import { formatTime } from "./span.ts";
import { sparkline } from "./sparkline.ts";
import { lineOf } from "./text.ts";

/** A series with its statistics, its short name and how it stands out. */
export type Ranked = Series & Statistics & { name: string; outlier?: Oddity };

/** One series of a result: its `value` at a moment, or what it came to over a range. */
export interface SeriesSummary {
  name: string;
  labels: Labels;
  value?: Value;
  min?: Value;
  max?: Value;
  mean?: Value;
  last?: Value;
  sparkline?: string;
  outlier?: Oddity;
  /** When an outlier's spike, dip, first or last sample was. */
  at?: string;
}

/** The result of a query, with one page of its series. */
export interface Summary {
  start?: string;
  end: string;
  step_seconds?: number;
  /** The labels that all series share. */
  common: Labels;
  /** Of all series, on this page or not: the extremes, and the median of their means. */
  overall?: { min: Value; median: Value; max: Value };
  outliers: number;
  series: SeriesSummary[];
  total: number;
  next_offset?: number;
}

/** A query's series in the order of their interest. */
export interface Ranking {
  common: Labels;
  ranked: Ranked[];
}

const ALL_SHOWN_UP_TO = 30;
const ORDINARY_SHOWN = 10;
const USUAL_PAGE_CHARS = 4_600;

/** Puts the outliers first and the rest from the highest down, unless the query has given them an order itself. */
export function rank(all: Series[], { span, keepOrder }: { span?: Span; keepOrder?: boolean }): Ranking {
  const measured = all.map((series) => ({ ...series, ...statisticsOf(series.values) }));
  const { common, names } = nameSeries(all.map(({ labels }) => labels));
  const outliers = findOutliers(measured, span);
  const ranked = measured.map((series, index) => ({
    ...series,
    name: names[index],
    outlier: outliers[index]?.oddity,
    score: outliers[index]?.score ?? 0,
    turn: Infinity,
  }));
  if (keepOrder) return { common, ranked };
  const height = ({ mean }: Statistics): number => Number.isNaN(mean) ? -Number.MAX_VALUE : mean;
  ranked.sort((a, b) => b.score - a.score || height(b) - height(a));
  // The kinds take turns, so that many high series cannot push the one that stopped off the page.
  for (const kind of Map.groupBy(ranked.filter(({ outlier }) => outlier), ({ outlier }) => outlier).values()) {
    kind.forEach((series, turn) => series.turn = turn);
  }
  return { common, ranked: ranked.sort((a, b) => a.turn - b.turn || 0) };
}

/** Summarises a page of a ranking. With no `limit`, a long result gives its outliers and a few more. */
export function summarise(
  { common, ranked }: Ranking,
  when: Span | number,
  { limit, offset = 0 }: { limit?: number; offset?: number },
): Summary {
  const span = typeof when === "number" ? undefined : when;
  const outliers = ranked.filter(({ outlier }) => outlier).length;
  const usual = offset > 0 || ranked.length <= ALL_SHOWN_UP_TO ? 100 : outliers + ORDINARY_SHOWN;
  const series: SeriesSummary[] = [];
  let room = limit === undefined ? USUAL_PAGE_CHARS : Infinity;
  for (const one of ranked.slice(offset, offset + (limit ?? usual))) {
    const summary = summaryOf(one, span);
    room -= lineOf(summary).length + 1;
    if (room < 0 && series.length > 0) break;
    series.push(summary);
  }
  const over = (field: keyof Statistics, share: number): Value =>
    toValue(quantile(ranked.map((one) => one[field]), share));
  return {
    ...typeof when === "number"
      ? { end: formatTime(when) }
      : { start: formatTime(when.start), end: formatTime(when.end), step_seconds: when.step },
    common,
    ...ranked.length > 1 && { overall: { min: over("min", 0), median: over("mean", 0.5), max: over("max", 1) } },
    outliers,
    series,
    total: ranked.length,
    ...offset + series.length < ranked.length && { next_offset: offset + series.length },
  };
}

function summaryOf(series: Ranked, span?: Span): SeriesSummary {
  const { name, labels, values, min, max, mean, outlier } = series;
  const last = toValue(values.at(-1)!);
  if (!span) return { name, labels, value: last, outlier };
  const statistics = { min: toValue(min), max: toValue(max), mean: toValue(mean), last };
  return { name, labels, ...statistics, sparkline: sparkline(series, span), outlier, at: momentOf(series) };
}

function momentOf({ outlier, times, values, min, max }: Ranked): string | undefined {
  const places: Partial<Record<Oddity, number>> = {
    "spike": values.indexOf(max),
    "dip": values.indexOf(min),
    "starts late": 0,
    "ends early": times.length - 1,
  };
  const place = outlier && places[outlier];
  return place === undefined ? undefined : formatTime(times[place]);
}

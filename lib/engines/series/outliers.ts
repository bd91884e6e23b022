import { quantile } from "#base/statistics.ts";
import type { Series, Span, Statistics } from "./series.ts";

/** How a series differs from the others of its query. */
export type Oddity = "high" | "low" | "spike" | "dip" | "ends early" | "starts late" | "gaps" | "not finite";

/** A series' strongest oddity. Scores from 1 up can be compared. */
export interface Outlier {
  oddity: Oddity;
  score: number;
}

type Measured = Series & Statistics;

// Among fewer, nothing is usual.
const FEWEST_SERIES = 5;
// Tukey's fence for values that are far out, in interquartile ranges.
const FENCE = 3;
// A difference that is a smaller share of the usual value is no news, however alike the rest are.
const LEAST_SHARE = 0.05;
const RARE = 0.25;
// A series that has stopped ranks with one that is far past the fence.
const BREAK_SCORE = 10;

/** For each series, how it stands out from the rest, if it does. */
export function findOutliers(all: Measured[], span?: Span): (Outlier | undefined)[] {
  if (all.length < FEWEST_SERIES) return [];
  const means = all.map(({ mean }) => mean);
  const medians = span ? all.map(({ values }) => quantile(values, 0.5)) : means;
  const level = Math.abs(quantile(medians, 0.5));
  const scores: [Oddity, number[]][] = [
    ["high", pastFence(medians, level)],
    ["low", pastFence(medians.map((median) => -median), level)],
    ["not finite", rare(all.map(({ values }) => !values.every(Number.isFinite)))],
    ...span ? [...excursions(all, medians), ...breaks(all, span)] : [],
  ];
  return all.map((_, index) => {
    const [oddity, of] = scores.reduce((best, next) => next[1][index] > best[1][index] ? next : best);
    return of[index] >= 1 ? { oddity, score: of[index] } : undefined;
  });
}

/** How far each series strays from its own median: in plain terms, or beside its own noise where sizes differ. */
function excursions(all: Measured[], medians: number[]): [Oddity, number[]][] {
  const noises = all.map(({ values }, index) =>
    Math.max(quantile(values, 0.75) - quantile(values, 0.25), Math.abs(medians[index]) * LEAST_SHARE)
  );
  const level = Math.abs(quantile(medians, 0.5));
  const score = (distances: number[]): number[] => {
    const plain = pastFence(distances, level);
    const sizes = distances.map((distance, index) => distance / Math.abs(medians[index]));
    const forItsSize = pastFence(sizes, 1);
    const forItsNoise = pastFence(distances.map((distance, index) => distance / noises[index]), 1 / LEAST_SHARE);
    return plain.map((score, index) =>
      // A series that is merely large strays far in plain terms, and no further than the rest for its size.
      Math.max(Number.isFinite(sizes[index]) ? Math.min(score, forItsSize[index]) : score, forItsNoise[index])
    );
  };
  return [
    ["spike", score(all.map(({ max }, index) => max - medians[index]))],
    ["dip", score(all.map(({ min }, index) => medians[index] - min))],
  ];
}

function breaks(all: Series[], { step }: Span): [Oddity, number[]][] {
  const [firsts, lasts] = [0, -1].map((at) => all.map(({ times }) => times.at(at)!));
  const [first, last] = [quantile(firsts, 0.5), quantile(lasts, 0.5)];
  const hasGap = ({ times }: Series): boolean => times.some((time, index) => time - times[index - 1] > step * 2.5);
  return [
    ["ends early", rare(lasts.map((time) => time < last - step * 1.5))],
    ["starts late", rare(firsts.map((time) => time > first + step * 1.5))],
    ["gaps", rare(all.map(hasGap))],
  ];
}

/** How far each value lies above the upper quartile, where 1 is the fence. */
function pastFence(values: number[], level: number): number[] {
  const [lower, upper] = [quantile(values, 0.25), quantile(values, 0.75)];
  // Where most are zero, the largest sets the scale, so that the others keep their order.
  const fence = Math.max((upper - lower) * FENCE, level * LEAST_SHARE) || (quantile(values, 1) - upper) / 1e6;
  return values.map((value) => Number.isFinite(value) && value > upper ? (value - upper) / fence : 0);
}

function rare(flags: boolean[]): number[] {
  const isRare = flags.filter(Boolean).length <= flags.length * RARE;
  return flags.map((flag) => flag && isRare ? BREAK_SCORE : 0);
}

import { sum } from "#base/statistics.ts";

/** The autocorrelation from which ink is a pattern. That of typewritten text stays below it. */
const REPEATING = 0.6;

/** Whether the ink in a row's columns repeats, as that of dashes, stars or a border does. */
export function isRepeating(columns: number[], longestPeriod: number): boolean {
  const mean = sum(columns) / columns.length;
  const deviations = columns.map((ink) => ink - mean);
  const correlation = (lag: number): number =>
    sum(deviations.slice(lag).map((deviation, x) => deviation * deviations[x])) / (columns.length - lag);
  const variance = correlation(0);
  let hasFallen = false;
  for (let lag = 1; lag < Math.min(longestPeriod, columns.length / 4); lag++) {
    const likeness = correlation(lag) / variance;
    if (hasFallen && likeness > REPEATING) return true;
    hasFallen ||= likeness < 0;
  }
  return false;
}

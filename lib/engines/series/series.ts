import { clamp } from "#base/statistics.ts";

/** A series' labels, with its metric's name as `__name__`. */
export type Labels = Record<string, string>;

/** Samples in the order of their times, which are Unix seconds. A value may be NaN or infinite. */
export interface Series {
  labels: Labels;
  times: number[];
  values: number[];
}

/** A stretch of time that is sampled every `step`, all in seconds. */
export interface Span {
  start: number;
  end: number;
  step: number;
}

/** A value as JSON can hold it. */
export type Value = number | "NaN" | "+Inf" | "-Inf";

/** What the finite samples of a series come to. All are NaN when it has none. */
export interface Statistics {
  min: number;
  max: number;
  mean: number;
}

/** The least, most and mean of those values that are finite. */
export function statisticsOf(values: number[]): Statistics {
  let [min, max, sum, count] = [Infinity, -Infinity, 0, 0];
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    min = Math.min(min, value);
    max = Math.max(max, value);
    sum += value;
    count++;
  }
  // Rounding can take the mean of equal values past them.
  return count ? { min, max, mean: Math.min(Math.max(sum / count, min), max) } : { min: NaN, max: NaN, mean: NaN };
}

/** A number as a value, spelled as Prometheus does where JSON has no such number. */
export function toValue(number: number): Value {
  return Number.isFinite(number) ? number : Number.isNaN(number) ? "NaN" : number > 0 ? "+Inf" : "-Inf";
}

/** The digits that are shown of a value as a rule, and at most. Past that, a difference is the noise of arithmetic. */
export const DIGITS = { usual: 4, exact: 10 };
/** A number with so few digits, such as 100 or 0.25, reads as exact. */
const DIGITS_OF_ROUND_NUMBER = 2;

/** A value to this many digits, or to more where it would lose some of its whole part or pass for a round number. */
export function formatValue(value: Value, digits: number = DIGITS.usual): string {
  if (typeof value === "string") return value;
  const size = Math.abs(value);
  const rounded = size >= 10 ** (digits - 1) && size < 1e21 ? Math.round(value) : Number(value.toPrecision(digits));
  const isRound = rounded === Number(rounded.toPrecision(DIGITS_OF_ROUND_NUMBER));
  return isRound && rounded !== value && digits < DIGITS.exact ? formatValue(value, digits + 1) : String(rounded);
}

/** The digits that show how these values differ. A large number that moves a little, such as a counter, needs more. */
export function digitsToTellApart(values: (Value | undefined)[]): number {
  const { min, max } = statisticsOf(values.map(Number));
  const needed = Math.ceil(Math.log10(Math.abs(max) / (max - min))) + 2;
  return Number.isFinite(needed) ? clamp(needed, DIGITS.usual, DIGITS.exact) : DIGITS.usual;
}

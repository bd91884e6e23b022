import * as z from "zod";
import type { Masker } from "#base/secrets/masker.ts";

/** A filter for the lines of a log, for `lineMatcher`. */
export const grep: z.ZodOptional<z.ZodString> = z.string().max(1_000).describe("Text or regex, any case").optional();

/** How many lines to keep on each side of a match, for `contextFilter`. */
export const around: z.ZodOptional<z.ZodInt> = z.int().min(0).max(100).describe("Lines beside each match").optional();

/**
 * Matches a line against the filter both as plain text and as a regular expression, so that `a[0]` and `a|b` both work.
 */
export function lineMatcher(filter: string | undefined): (line: string) => boolean {
  if (!filter) return () => true;
  const patterns = [new RegExp(RegExp.escape(filter), "i")];
  try {
    if (/[\\^$.*+?()[\]{}|]/.test(filter)) patterns.push(new RegExp(filter, "i"));
  } catch { /* It is plain text, such as "C++". */ }
  return (line) => patterns.some((pattern) => pattern.test(line));
}

/**
 * Like `lineMatcher`, but the line must also match after masking. Otherwise repeated filters could reveal a secret
 * letter by letter.
 */
export function logMatcher(filter: string | undefined, masker: Masker): (line: string) => boolean {
  const matches = lineMatcher(filter);
  return (line) => !filter || matches(line) && matches(masker.text(line, "records"));
}

/** Separates two groups of lines that are not adjacent in the log, as in `grep -C`. */
export const GAP = "--";

/**
 * Filters a log that is read line by line, from either end. For each line, it returns the lines that are now known to
 * be wanted: a match, and `around` lines on each side of it. `gapBefore` makes the separator between two groups.
 */
export function contextFilter<Line>(
  matches: (line: Line) => boolean,
  { around = 0, gapBefore }: { around?: number; gapBefore(line: Line): Line },
): (line: Line) => Line[] {
  const held: Line[] = [];
  let linesAfterMatch = 0;
  let [hasMatched, hasSkipped] = [false, false];
  return (line) => {
    if (matches(line)) {
      const run = [...held.splice(0), line];
      if (hasMatched && hasSkipped) run.unshift(gapBefore(run[0]));
      [linesAfterMatch, hasMatched, hasSkipped] = [around, true, false];
      return run;
    }
    if (linesAfterMatch > 0) {
      linesAfterMatch--;
      return [line];
    }
    if (around > 0 && held.push(line) > around) {
      held.shift();
      hasSkipped = true;
    }
    return [];
  };
}

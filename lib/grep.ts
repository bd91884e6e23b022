import * as z from "zod";

/** A filter for the lines of a log, for `lineMatcher`. */
export const grep: z.ZodOptional<z.ZodString> = z.string().max(1_000).describe("Text or regex, any case").optional();

/** Whether a line holds the filter as it is written or as a regular expression, so that `a[0]` and `a|b` both work. */
export function lineMatcher(filter: string | undefined): (line: string) => boolean {
  if (!filter) return () => true;
  const patterns = [new RegExp(RegExp.escape(filter), "i")];
  try {
    if (/[\\^$.*+?()[\]{}|]/.test(filter)) patterns.push(new RegExp(filter, "i"));
  } catch { /* It is plain text, such as "C++". */ }
  return (line) => patterns.some((pattern) => pattern.test(line));
}

import { ToolError } from "#base/errors.ts";
import { parseTime } from "#base/parse_time.ts";
import type { Masker } from "#base/secrets/masker.ts";
import { logMatcher } from "#sdk/grep.ts";
import { asOnScreen, tidyLine } from "#sdk/log_lines.ts";
import type { Entry } from "./log_stream.ts";

/** Which lines of a log are wanted. */
export interface LogFilter {
  /** Unix seconds, for the daemon to filter by. */
  since?: string;
  /** The daemon's own `until` would hide whether a search has reached the start of the log. */
  isInTime(entry: Entry): boolean;
  matches(entry: Entry): boolean;
  /** A line as it is shown, without the container's own secrets. The host masks the rest, once it has all the lines. */
  show(entry: Entry): Entry;
}

/** Reads a call's filters. */
export function logFilter(
  { since, until, grep }: { since?: string; until?: string; grep?: string },
  masker: Masker,
): LogFilter {
  const from = since === undefined ? -Infinity : parseTime(since, "since").getTime();
  const to = until === undefined ? Infinity : parseTime(until, "until").getTime();
  if (from >= to) {
    throw new ToolError("invalid_input", `"since" is not before "until"`, `Both count back from now, as "2h" to "1h"`);
  }
  const matches = logMatcher(grep, masker);
  return {
    since: from > 0 ? (from / 1000).toFixed(3) : undefined,
    isInTime: ({ time }) => to === Infinity || !(Date.parse(time) > to),
    matches: ({ text }) => matches(asOnScreen(text)),
    show: ({ time, text }) => ({ time, text: tidyLine(masker.mark(asOnScreen(text), "prose")) }),
  };
}

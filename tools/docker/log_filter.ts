import { stripVTControlCharacters } from "node:util";
import { ToolError } from "../../lib/errors.ts";
import { lineMatcher } from "../../lib/grep.ts";
import { tidyLine } from "../../lib/log_lines.ts";
import type { Masker } from "../../lib/mask.ts";
import { parseTime } from "../../lib/time.ts";
import type { Entry } from "./log_stream.ts";

/** Which lines of a log are wanted. */
export interface LogFilter {
  /** Unix seconds, for the daemon to filter by. */
  since?: string;
  /** A line as it is shown, or undefined if it is not wanted. */
  pass(entry: Entry): Entry | undefined;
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
  const matches = lineMatcher(grep);
  return {
    since: from > 0 ? (from / 1000).toFixed(3) : undefined,
    pass({ time, text }) {
      // The daemon's own `until` would hide whether a search has reached the start of the log.
      if (to < Infinity && Date.parse(time) > to) return undefined;
      const plain = asOnScreen(text);
      if (!matches(plain)) return undefined;
      // Matched again once masked, or a filter could spell a secret out letter by letter.
      const masked = masker.text(plain);
      return masked === plain || matches(masked) ? { time, text: tidyLine(masked) } : undefined;
    },
  };
}

/** A line without colour codes, and of a progress bar that returns to its start only the last state. */
function asOnScreen(text: string): string {
  const plain = text.includes("\x1b") ? stripVTControlCharacters(text) : text;
  return plain.includes("\r") ? plain.split("\r").findLast((state) => state.trim()) ?? "" : plain;
}

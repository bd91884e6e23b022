// Stops reading a log backwards once its lines are older than a given time.
import { ToolError } from "#base/errors.ts";
import { asOnScreen } from "#sdk/log_lines.ts";
import { START_OF_FILE } from "./file.ts";
import { type Clock, stampOf } from "./times.ts";

/** What a read has found out about the period that a log covers. */
export interface Span {
  newest?: number;
  /** The time of its first line, once it is clear that the log starts after the moment that was asked for. */
  startsAt?: number;
}

const MAX_UNTIMED_LINES = 5_000;
/** How many old entries in a row end the search. One alone may be a date in a message, or a line written late. */
const OLD_ENTRIES_TO_STOP = 500;
/**
 * An old time below a recent line is treated as a late entry if it is this close. Otherwise it is part of a message.
 */
const LATE_ENTRY_MS = 86_400_000;

/** The lines since a moment. A line with no time, as in a stack trace, goes with the one above. Fills in `span`. */
export async function* linesSince(
  batches: AsyncIterable<string[]>,
  { since, clock, span }: { since: number; clock: Clock; span: Span },
): AsyncGenerator<string[]> {
  // The lines below the current one for which the first line of their entry has not been read yet.
  let waiting: string[] = [];
  let [untimed, oldEntries] = [0, 0];
  let oldest: number | undefined;
  let [headers, mentions] = [0, 0];
  // The index in `waiting` of the first line of the current entry.
  let entryStart = 0;
  for await (const batch of batches) {
    // If a file's first entry is old, all earlier files are old too, and need not be unpacked.
    if (batch === START_OF_FILE && oldEntries > 0) return;
    const stamps = batch.map((line) => stampOf(asOnScreen(line).replace(/^\0+/, ""), clock));
    headers += stamps.filter((stamp) => stamp?.inText === false).length;
    mentions += stamps.filter((stamp) => stamp?.inText).length;
    // Some formats put words before the time in every line. In other formats, a time after words is part of a message.
    const hasHeaders = headers > mentions;
    const kept: string[] = [];
    for (const [index, line] of batch.entries()) {
      const stamp = stamps[index];
      const isTimed = stamp && !(stamp.inText && hasHeaders) && stamp.time < clock.now + LATE_ENTRY_MS;
      waiting.push(line);
      if (!isTimed) {
        if (++untimed > MAX_UNTIMED_LINES && headers + mentions === 0) throw noTimes();
        continue;
      }
      oldest = stamp.time;
      span.newest = Math.max(span.newest ?? 0, stamp.time);
      if (stamp.time >= since) {
        for (const wanted of waiting) kept.push(wanted);
        [waiting, oldEntries] = [[], 0];
      } else {
        if (stamp.time > since - LATE_ENTRY_MS && !stamp.inText) waiting.length = entryStart;
        if (++oldEntries === OLD_ENTRIES_TO_STOP) return yield kept;
      }
      entryStart = waiting.length;
    }
    yield kept;
  }
  if (oldest === undefined && untimed > 0) throw noTimes();
  if (oldest !== undefined && oldest > since) span.startsAt = oldest;
}

function noTimes(): ToolError {
  const happened =
    "The log's lines do not start with a time that can be read, such as 2025-03-14 09:30:00 or Mar 14 09:30:00";
  return new ToolError("invalid_input", happened, `Use "lines" or "grep" in place of "since"`);
}

import { Buffer } from "node:buffer";
import { ToolError } from "#base/errors.ts";
import { decodeText } from "#base/text.ts";
import type { Context } from "#sdk";
import { timeOfLine } from "./log_times.ts";

type Files = Pick<Context, "read" | "stat" | "progress">;

const FIRST_CHUNK_BYTES = 64 * 1024;
const MAX_CHUNK_BYTES = 4 * 1024 * 1024;
const MAX_LINE_BYTES = 64 * 1024;
const MAX_UNTIMED_LINES = 5_000;
const NOT_TEXT = /^(fffe|feff|1f8b|28b52ffd|fd377a58|425a68)/;

/** The lines of a file from its last to its first, a batch at a time. A very long line loses its end. */
export async function* linesBackwards(path: string, { read, stat, progress }: Files): AsyncGenerator<string[]> {
  const { bytes } = await stat(path);
  if (NOT_TEXT.test((await read(path, { length: 4 })).toHex())) {
    throw new ToolError("invalid_input", `${path} is compressed or UTF-16`, "Configure a log that is plain UTF-8 text");
  }
  let endsByCr: boolean | undefined;
  let unfinished: Uint8Array = new Uint8Array();
  for (let end = bytes, size = FIRST_CHUNK_BYTES; end > 0; size = Math.min(size * 4, MAX_CHUNK_BYTES)) {
    const start = Math.max(end - size, 0);
    const chunk = Buffer.concat([await read(path, { start, length: end - start }), unfinished]);
    // A CR alone ends a line only in a file with no LF at its end. Elsewhere it is a progress bar's.
    endsByCr ??= chunk.includes("\r") && !chunk.includes("\n");
    // What comes before the first line break is the end of a line that starts in an earlier chunk.
    const split = start === 0 ? 0 : chunk.indexOf(endsByCr ? "\r" : "\n") + 1 || chunk.length;
    unfinished = chunk.subarray(0, Math.min(split, MAX_LINE_BYTES));
    yield decodeText(chunk.subarray(split)).split(endsByCr ? /[\r\n]/ : /\r?\n/).filter(Boolean).reverse();
    end = start;
    progress(bytes - end, bytes);
  }
}

/** Ends a log that is read backwards at a moment. A line with no time, as in a stack trace, goes with the one above. */
export async function* linesSince(batches: AsyncIterable<string[]>, since: number): AsyncGenerator<string[]> {
  const now = Date.now();
  let untimed: string[] = [];
  let timed = false;
  for await (const batch of batches) {
    const kept: string[] = [];
    for (const line of batch) {
      const time = timeOfLine(line, now);
      if (time !== undefined && time < since) return yield kept;
      untimed.push(line);
      if (untimed.length > MAX_UNTIMED_LINES) throw noTimes();
      if (time === undefined) continue;
      kept.push(...untimed);
      untimed = [];
      timed = true;
    }
    yield kept;
  }
  if (!timed && untimed.length > 0) throw noTimes();
}

function noTimes(): ToolError {
  const happened =
    "The log's lines start with no time that can be read, such as 2025-03-14 09:30:00 or Mar 14 09:30:00";
  return new ToolError("invalid_input", happened, `Use "lines" or "grep" in place of "since"`);
}

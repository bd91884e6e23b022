import { stripVTControlCharacters } from "node:util";
import { shorten } from "#base/format.ts";

const MAX_LINE_CHARS = 2_000;

/** A log line as a terminal would show it: without colour codes, and with only the last state of a progress bar. */
export function asOnScreen(line: string): string {
  const plain = line.includes("\x1b") ? stripVTControlCharacters(line) : line;
  return plain.includes("\r") ? plain.split("\r").findLast((state) => state.trim()) ?? "" : plain;
}

/** A log's line without its colour codes, and cut if it is very long. */
export function tidyLine(line: string): string {
  // Rotating a log by truncation leaves NULs where the old lines were.
  const plain = stripVTControlCharacters(line).replaceAll("\0", "");
  // Cut between words: half of a secret could not be masked.
  return shorten(plain, MAX_LINE_CHARS).replace(/(?<=\s)\S{1,200}…$/, "…");
}

/** The last lines that fit in a number of characters. At least one line is returned. */
export function lastThatFit(lines: string[], chars: number): string[] {
  let room = chars;
  const tooMany = lines.findLastIndex((line) => (room -= line.length + 1) < 0);
  return lines.slice(Math.min(tooMany + 1, lines.length - 1));
}

import { sha256Of } from "../digest.ts";

// The parts of an error that change each time it is printed. Other numbers are kept, because 404 differs from 500.
const INCIDENTAL = new RegExp(
  [
    /\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?/,
    /\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/,
    /\b0x[0-9a-f]{9,16}\b/,
    /(?<=\.[a-z]{1,4}):\d+:\d+/,
    /(?<=\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|php|c|cc|cpp|h)):\d+/,
    /(?<=\.[a-z]{1,4})\(\d+,\d+\)/,
    /(?<=\bline )\d+/,
  ].map(({ source }) => source).join("|"),
  "gi",
);
// deno-lint-ignore no-control-regex
const COLOUR = /\x1b\[[\d;]*m/g;
// A frame of JavaScript, Java or C#; of Python; of Go; of Ruby, PHP or gdb.
const FRAME = /^\s+at \S|^\s*File ".*", line|^\s+\S+\.go\b|^\s+from \S+:|^#\d+ /;

/** A pasted error without its colours, times, addresses and line numbers. */
function withoutVaryingParts(text: string): string {
  return text.replace(COLOUR, "").replace(INCIDENTAL, "");
}

/** A key that is equal for two reports of the same mistake. It is stored, so changing it needs a migration. */
export function fingerprintOf(mistake: string): string {
  const plain = withoutVaryingParts(mistake).normalize("NFKC").toLowerCase().replace(/["'`‘’“”]/g, "").replace(
    /\s+/g,
    " ",
  );
  return sha256Of(plain.trim().replace(/(?<=[\p{L}\p{N}])[.!]$/u, "")).slice(0, 32);
}

/** Splits a pasted error into its message and its stack frames, which say much less about the cause. */
export function splitTrace(text: string): { message: string; frames: string } {
  const { message = [], frames = [] } = Object.groupBy(
    withoutVaryingParts(text).split("\n"),
    (line) => FRAME.test(line) ? "frames" : "message",
  );
  return { message: message.join("\n"), frames: frames.join("\n") };
}

// Reads a log file and its rotated parts backwards.
import { Buffer } from "node:buffer";
import { posix } from "node:path";
import { ToolError } from "#base/errors.ts";
import { secretKindOf, secretRefusal } from "#base/secrets/files.ts";
import { decodeText, encodingOf } from "#base/text.ts";
import type { Entry, Machine } from "../machine/machine.ts";
import { type Rotation, rotationOf } from "../rotation.ts";
import type { Clock } from "./times.ts";

/** A log's files, newest first, and the clock of their machine. */
export interface LogFiles {
  files: Entry[];
  clock: Clock;
  /** Why the list is incomplete, if it is. */
  notes: string[];
}

/** Some bytes of a log. `start` is where they lie in it, and `head` is its first bytes. */
export interface Part {
  start: number;
  head: Uint8Array;
  bytes: Uint8Array;
  /** Whether it comes from a compressed file that does not unpack to its end. */
  isDamaged?: boolean;
}

/** Reads about `length` bytes that end at `end`, or at the end of the log. */
export type PartReader = (length: number, end?: number) => Promise<Part>;

/** An empty batch that marks the start of a file. It comes after the file's first line. */
export const START_OF_FILE: string[] = [];

const FIRST_PART_BYTES = 128 * 1024;
const MAX_PART_BYTES = 4 * 1024 * 1024;
const MAX_LINE_BYTES = 64 * 1024;
/** How many small files are asked for at once, to save round trips. */
const FILES_READ_AHEAD = 3;

/** Finds a log and its rotated parts. */
export async function findLogFiles(path: string, machine: Machine): Promise<LogFiles> {
  const { context, settings } = machine;
  if (context.isSecret(path)) throw secretRefusal(path);
  // The host follows links, and refuses one that leads to a secret.
  if (!settings.ssh) await context.stat(path).catch((error) => error.code === "not_found" || Promise.reject(error));
  const reply = await machine.run("listLog", { path });
  const current = reply.entries.filter((entry) => entry.path === path);
  if (current.some(({ kind }) => kind !== "file")) {
    throw new ToolError("invalid_input", `${path} is not a file`, "Configure the path of a log file");
  }
  const rotated = newestFirst(reply.entries.flatMap((entry) => {
    const rotation = rotationOf(posix.basename(path), posix.basename(entry.path));
    return rotation ? { ...entry, rotation } : [];
  }));
  if (rotated.length === 0) reply.orThrow(path);
  const [seconds, offset, zone] = reply.value("now")!.split(" ");
  return {
    files: [...current, ...rotated],
    clock: { now: Number(seconds) * 1000, zone: { name: zone, offset }, isLocal: !settings.ssh },
    notes: [
      ...current.length === 0 ? [`${path} does not exist, so only its rotated files were read`] : [],
      ...reply.value("unlisted") ? ["Its folder cannot be listed, so no rotated file was read"] : [],
    ],
  };
}

/** Sorts by name, because copying or compressing a file changes its time. app.log.1 is preferred to app.log.1.gz. */
function newestFirst(files: (Entry & { rotation: Rotation })[]): Entry[] {
  const byName = files.toSorted((a, b) => a.path.length - b.path.length);
  const distinct = [...Map.groupBy(byName, ({ rotation }) => JSON.stringify(rotation)).values()].map(([file]) => file);
  const numbered = distinct.flatMap(({ rotation, ...file }) => "number" in rotation ? { ...file, ...rotation } : [])
    .sort((a, b) => a.number - b.number);
  const dated = distinct.flatMap(({ rotation, ...file }) => "date" in rotation ? { ...file, ...rotation } : [])
    .sort((a, b) => b.date.localeCompare(a.date, "en", { numeric: true }));
  // Both kinds are there after a change of logrotate's dateext.
  return (dated[0]?.modified ?? 0) > (numbered[0]?.modified ?? 0) ? [...dated, ...numbered] : [...numbered, ...dated];
}

/** The lines of a log's files from the last to the first. What is wrong with a rotated file goes into `notes`. */
export async function* logBackwards({ files, notes }: LogFiles, machine: Machine): AsyncGenerator<string[]> {
  const filled = files.filter(({ bytes }) => bytes > 0);
  const firstParts: Promise<Part>[] = [];
  const read = async (file: Entry, length: number, end?: number): Promise<Part> => {
    const reply = await machine.runFor(Infinity, "readLog", { path: file.path, length, end });
    if (reply.code === undefined) throw machine.tooSlow();
    const bytes = Buffer.from(reply.orThrow(file.path).bytes);
    const split = bytes.indexOf("\n");
    const [start, hex, status] = bytes.toString("latin1", 0, split).split(" ");
    const head = Buffer.from(hex, "hex");
    if (secretKindOf(file.path, head.toString())) throw secretRefusal(file.path);

    return { start: Number(start), head, bytes: bytes.subarray(split + 1), isDamaged: status !== "0" };
  };
  for (const [index, file] of filled.entries()) {
    for (const [step, next] of filled.slice(index, index + FILES_READ_AHEAD).entries()) {
      if (step > 0 && (!machine.settings.ssh || Math.max(file.bytes, next.bytes) > FIRST_PART_BYTES)) break;
      (firstParts[index + step] ??= read(next, FIRST_PART_BYTES)).catch(() => {});
    }
    try {
      if ((await firstParts[index]).isDamaged) notes.push(`${file.path} is damaged, so lines of it may be missing`);
      yield* linesBackwards((length, end) => end === undefined ? firstParts[index] : read(file, length, end));
    } catch (error) {
      if (file === files[0] || !(error instanceof ToolError) || error.code === "timeout") throw error;
      notes.push(`A rotated file was not read: ${error.message}`);
    }
    delete firstParts[index];
    yield START_OF_FILE;
  }
}

/** The lines of one file from its last to its first, a batch at a time. A very long line loses its end. */
export async function* linesBackwards(read: PartReader): AsyncGenerator<string[]> {
  let part = await read(FIRST_PART_BYTES);
  const wide = utf16Of(part.head);
  const encode = (character: string): Buffer => {
    const bytes = Buffer.from(character, wide ? "utf16le" : "latin1");
    return wide === "utf-16be" ? bytes.swap16() : bytes;
  };
  let endsByCr: boolean | undefined;
  let unfinished: Uint8Array = new Uint8Array();
  for (let length = FIRST_PART_BYTES;;) {
    const chunk = Buffer.concat([part.bytes, unfinished]);
    // A lone CR ends a line only in a file that does not end with LF. In other files it comes from a progress bar.
    endsByCr ??= endOfFirst(chunk, encode("\r")) !== undefined && endOfFirst(chunk, encode("\n")) === undefined;
    // What comes before the first line break is the end of a line that starts in an earlier part.
    const split = part.start === 0 ? 0 : endOfFirst(chunk, encode(endsByCr ? "\r" : "\n")) ?? chunk.length;
    unfinished = chunk.subarray(0, Math.min(split, MAX_LINE_BYTES));
    yield decodeText(chunk.subarray(split), wide).split(endsByCr ? /[\r\n]/ : /\r?\n/).filter(Boolean).reverse();
    if (part.start === 0) return;
    length = Math.min(length * 4, MAX_PART_BYTES);
    part = await read(length, part.start);
  }
}

/** The byte order of a file in UTF-16, which its later parts do not show. Any other encoding is found part by part. */
function utf16Of(head: Uint8Array): string | undefined {
  const encoding = encodingOf(head);
  if (encoding === "utf-16") return head[0] === 0xfe ? "utf-16be" : "utf-16le";
  return encoding.startsWith("utf-16") ? encoding : undefined;
}

/** Where the first such character ends. In UTF-16 its two bytes may also occur across two other characters. */
function endOfFirst(bytes: Buffer, character: Buffer): number | undefined {
  let at = bytes.indexOf(character);
  while (at >= 0 && at % character.length !== 0) at = bytes.indexOf(character, at + 1);
  return at < 0 ? undefined : at + character.length;
}

// Reading and analyzing files for the index. It needs no database, so another core can do it.

import { hasSpareCore, Thread } from "#sdk/thread.ts";
import type { Entry, Format } from "./format.ts";
import { contentKey, readDocument } from "./reading.ts";

/** A file to look at: its stamp in the listing unless it has gone, and the hash that the index has for it. */
export interface Stale {
  path: string;
  stamp?: number;
  hash?: number | null;
}

/** Some files to prepare, of which as many are taken as fit in the time. */
export interface Batch {
  files: Stale[];
  folders: string[];
  milliseconds: number;
}

/** A file as the index stores it. */
export interface Prepared extends Stale {
  modified?: number;
  isUnchanged?: boolean;
  problem?: string;
  /** For a file that has parts, and for each of those, the file's path. */
  file?: string;
  /** How far the reading of such a file has come. */
  stage?: string;
  /** A part's text, which cannot be read from its file again. */
  text?: string;
  entry?: Pick<Entry, "labels" | "date" | "exactWords"> & { columns: string[]; facts: string };
}

/** The stage of a file with parts that nothing has opened yet. */
export const LISTED = "listed";

/** The stamp of a file that must be looked at again. */
export const UNSETTLED = -1;

// Below this, a thread takes longer to start and warm up than it saves.
const THREAD_FROM_FILES = 1_000;

/** A second thread to prepare this many files, if it is worth having. */
export function threadFor(files: number): Promise<Thread> | undefined {
  return files >= THREAD_FROM_FILES && hasSpareCore() ? Thread.start() : undefined;
}

/** Prepares the first files of a batch, and one at least. */
export function prepareBatch(format: Format, { files, folders, milliseconds }: Batch): Prepared[] {
  const end = performance.now() + milliseconds;
  const prepared = [];
  for (const file of files) {
    prepared.push(file.stamp === undefined ? file : prepare(format, file, folders));
    if (performance.now() >= end) break;
  }
  return prepared;
}

function prepare(format: Format, { path, stamp, hash }: Stale, folders: string[]): Prepared {
  if (format.hasParts?.(path)) return { path, stamp, file: path, stage: LISTED };
  const reading = readDocument(path, format.maxBytes);
  if ("problem" in reading) return { path, stamp, problem: reading.problem };
  const { text, info } = reading;
  const file: Prepared = {
    path,
    stamp: isUnsettled(info) ? UNSETTLED : stamp,
    hash: contentKey(text),
    modified: info.mtime?.getTime(),
  };
  if (file.hash === hash) return { ...file, isUnchanged: true };
  const outcome = format.read(path, text, folders);
  file.problem = outcome.problem;
  if ("body" in outcome) file.entry = analyzed(outcome, format);
  return file;
}

/** An entry as the index stores it. */
export function analyzed(
  { title, keys, body, facts, labels, date, exactWords }: Entry,
  format: Format,
): Prepared["entry"] {
  return { columns: [title, keys, body].map(format.analyze), facts: JSON.stringify(facts), labels, date, exactWords };
}

/** Whether a file changed so lately that another change might get the same times. Some systems count in 2 s. */
function isUnsettled({ ctime, mtime }: Deno.FileInfo): boolean {
  const changed = (ctime ?? mtime)?.getTime() ?? 0;
  return Math.abs(Date.now() - changed) < (changed % 1_000 === 0 ? 2_100 : 20);
}

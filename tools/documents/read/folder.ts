import { toFailure } from "#base/errors.ts";
import { cutAt } from "#base/format.ts";
import type { Listing } from "#sdk";
import type { DocumentContext } from "../settings.ts";
import { type FileReading, readFile, type ReadRequest } from "./file.ts";
import { entryText } from "./result_text.ts";

/** One file of a folder, or why it could not be read. */
export type FolderEntry = FileReading | { path: string; error: string };

/** What `read_document` returns for a folder or a glob. Its `offset` counts files. */
export interface FolderReading {
  total: number;
  files: FolderEntry[];
  /** How many of the files that were read here have no match for the query, and so are not among `files`. */
  unmatched?: number;
  subfolders?: number;
  next_offset?: number;
}

/** Room for the lines that open and close a result. */
const FRAME_CHARS = 400;
/** Once a result is this full, another long file is not started in it. */
const FULL_ENOUGH = 0.5;
/** No file is begun with less than this fraction of the call's time left. */
const SPARE_TIME = 0.4;

/** Reads the files in turn, as many as fit in one result and in the time allowed. */
export async function readFolder(
  { files: paths, subfolders }: Listing,
  { offset = 0, ...request }: ReadRequest,
  context: DocumentContext,
): Promise<FolderReading> {
  const files: FolderEntry[] = [];
  const wholeRoom = context.maxChars - FRAME_CHARS;
  const spareMs = context.timeLeft() * SPARE_TIME;
  let [next, room, unmatched] = [offset, wholeRoom, 0];
  for (; next < paths.length; next++) {
    if (next > offset && context.timeLeft() < spareMs) break;
    context.signal.throwIfAborted();
    context.progress(next, paths.length, "Reading files");
    const entry = await entryOf({ ...request, path: paths[next] }, context);
    if (hasNoMatch(entry)) {
      unmatched++;
      continue;
    }
    const excess = entryText(entry, request.query).length - room;
    const fitsWholeInNextResult = excess + room <= wholeRoom;
    if (excess > 0 && files.length > 0 && (fitsWholeInNextResult || room < wholeRoom * FULL_ENOUGH)) break;
    files.push(excess > 0 ? shortened(entry, excess) : entry);
    room -= entryText(files.at(-1)!, request.query).length + "\n\n".length;
  }
  return {
    total: paths.length,
    files,
    ...unmatched > 0 && { unmatched },
    ...subfolders > 0 && { subfolders },
    ...next < paths.length && { next_offset: next },
  };
}

async function entryOf(request: ReadRequest, context: DocumentContext): Promise<FolderEntry> {
  try {
    return await readFile(request, { ...context, progress() {} });
  } catch (error) {
    context.signal.throwIfAborted();
    return { path: request.path, error: toFailure(error).message };
  }
}

/** A file that was not searched in full stays in the list, since it may hold the words. */
function hasNoMatch(entry: FolderEntry): boolean {
  return "matches" in entry && entry.matches === 0 && entry.next_offset === undefined && !entry.warnings;
}

function shortened(entry: FolderEntry, excess: number): FolderEntry {
  if ("error" in entry) return entry;
  const most = Math.max(entry.markdown.length - excess, 0);
  const lineEnd = entry.markdown.lastIndexOf("\n", most) + 1;
  const markdown = cutAt(entry.markdown, lineEnd > most / 2 ? lineEnd : most);
  return { ...entry, markdown, next_offset: markdown.length };
}

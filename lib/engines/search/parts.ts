// Files that are searched by their parts, such as the pages of a PDF.
//
// Such a file has a row in `documents` with its stamp, its stage and its problem, and no terms. Each part has a row of
// its own, which is ranked and embedded as a whole file is. In all these rows the column `file` is the file's path.

import type { Collection } from "./collection.ts";
import type { Database } from "./database.ts";
import type { Entry } from "./format.ts";
import type { Condition } from "./keywords.ts";
import { analyzed, type Prepared } from "./preparing.ts";
import { contentKey } from "./reading.ts";
import { writeFiles } from "./tables.ts";

/** A file with parts, as the index lists it. */
export interface ListedFile {
  path: string;
  stamp: number;
  /** What is left to do, in the toolset's words. It is null once nothing is. */
  stage: string | null;
}

/** What has been read of a file. */
export interface FileParts {
  stage: string | null;
  modified?: number;
  problem?: string;
  /** A text that stands for the whole file. It is kept, and not searched. */
  summary?: string;
  /** `key` tells a part from the others of its file. The text is kept as it is, so mask it first. */
  parts: { key: number; text: string; entry: Entry }[];
}

/** The condition that a row is a part. */
export const PARTS: Condition = ["file NOT NULL AND file != path"];
/** The condition that a row is a file that has no parts. */
export const WHOLE_FILES: Condition = ["file IS NULL"];

/** The conditions that leave parts out. There are none if there are no parts, since a condition slows a search. */
export function withoutParts(collection: Collection): Condition[] {
  return hasAnyParts(collection) ? [WHOLE_FILES] : [];
}

export function hasAnyParts({ database }: Collection): boolean {
  return database.value(`SELECT 1 FROM documents WHERE ${PARTS[0]} LIMIT 1`) !== undefined;
}

/** The path of the file that a part's path belongs to. */
export function fileOfPart(path: string): string {
  return path.replace(/#\d+$/, "");
}

/** A part's text, or a file's summary. */
export function storedText(database: Database, path: string): string | undefined {
  return database.value("SELECT text FROM documents JOIN texts USING (id) WHERE path = ?", path);
}

/** Replaces what the index has of a file, unless the file has changed since it was listed. */
export function storeParts({ database, format }: Collection, { path, stamp }: ListedFile, read: FileParts): void {
  const { stage, modified = 0, problem = null, summary } = read;
  database.transaction(() => {
    const id = database.value<number>("SELECT id FROM documents WHERE path = ? AND stamp = ?", path, stamp);
    if (id === undefined) return;
    const sql = "SELECT path, hash FROM documents WHERE file = ? AND path != file";
    const old = new Map(database.all<{ path: string; hash: number }>(sql, path).map((row) => [row.path, row.hash]));
    const changed = read.parts.flatMap(({ key, text, entry }): Prepared[] => {
      const part = { path: `${path}#${key}`, hash: contentKey(JSON.stringify(entry)) };
      const isStored = old.get(part.path) === part.hash;
      old.delete(part.path);
      return isStored ? [] : [{ ...part, file: path, stamp, modified, text, entry: analyzed(entry, format) }];
    });
    writeFiles(database, [...changed, ...old.keys().map((gone) => ({ path: gone }))]);
    database.run(
      "UPDATE documents SET stage = ?, modified = ?, problem = ? WHERE id = ?",
      stage,
      modified,
      problem,
      id,
    );
    database.run("DELETE FROM texts WHERE id = ?", id);
    if (summary !== undefined) database.run("INSERT INTO texts VALUES (?, ?)", id, summary);
  });
}

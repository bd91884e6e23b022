import { setImmediate as breathe } from "node:timers/promises";
import type { Collection } from "../collection.ts";
import { contentKey } from "../reading.ts";

const FILES_AT_ONCE = 50;
const UNCUT = "documents WHERE NOT is_cut AND length NOT NULL";

/** Whether some files' passages are not recorded yet. Keywords need none, so indexing leaves that undone. */
export function hasUncutFiles({ database }: Collection): boolean {
  return database.value(`SELECT 1 FROM ${UNCUT} LIMIT 1`) !== undefined;
}

/** Records the passages of the files that have none yet, as far as time allows. */
export async function cutPassages(collection: Collection, hasTime: () => boolean): Promise<void> {
  const { database } = collection;
  const files = database.all<{ id: number; path: string }>(`SELECT id, path FROM ${UNCUT}`);
  const claim = "UPDATE documents SET is_cut = 1 WHERE id = ? AND path = ? AND NOT is_cut RETURNING 1";
  for (let first = 0; first < files.length && hasTime(); first += FILES_AT_ONCE) {
    // The files are read before the transaction, which a search may have to wait for.
    const cut = files.slice(first, first + FILES_AT_ONCE).map(({ id, path }) => {
      const rows = collection.passagesOf(path).map(({ start, end, text }) => [id, start, end, contentKey(text)]);
      return { id, path, rows };
    });
    database.transaction(() => {
      for (const { id, path, rows } of cut) {
        // Another process may have done it meanwhile.
        if (!database.value(claim, id, path)) continue;
        for (const row of rows) database.run("INSERT INTO passages VALUES (?, ?, ?, ?)", ...row);
      }
    });
    await breathe();
  }
}

/** The keys in a table, or in the part of it that a clause picks. */
export function keysIn({ database }: Collection, source: string, ...values: (string | number)[]): Set<number> {
  return new Set(JSON.parse(database.value(`SELECT json_group_array(key) FROM ${source}`, ...values)!));
}

/** The texts that have these keys, the newest first, and the parts of documents after all other files. */
export function* textsOf(keys: Set<number>, collection: Collection): Generator<[number, string]> {
  const left = new Set(keys);
  const sql = `SELECT path FROM documents WHERE id IN
    (SELECT id FROM passages WHERE key IN (SELECT value FROM json_each(?))) ORDER BY file NOT NULL, modified DESC`;
  for (const path of collection.database.column<string>(sql, JSON.stringify([...keys]))) {
    for (const { text } of collection.passagesOf(path)) {
      if (left.delete(contentKey(text))) yield [contentKey(text), text];
    }
  }
}

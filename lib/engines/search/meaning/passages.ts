import { setImmediate as breathe } from "node:timers/promises";
import type { Collection } from "../collection.ts";
import { contentKey } from "../reading.ts";

const FILES_AT_ONCE = 100;

/** Records the passages of every file that has none yet. Keywords need none, so indexing leaves this undone. */
export async function cutPassages(collection: Collection): Promise<void> {
  const { database } = collection;
  const files = database.all<{ id: number; path: string }>(
    "SELECT id, path FROM documents WHERE NOT is_cut AND length NOT NULL",
  );
  const claim = "UPDATE documents SET is_cut = 1 WHERE id = ? AND path = ? AND NOT is_cut RETURNING 1";
  for (let first = 0; first < files.length; first += FILES_AT_ONCE) {
    database.transaction(() => {
      for (const { id, path } of files.slice(first, first + FILES_AT_ONCE)) {
        // Another process may have done it meanwhile.
        if (!database.value(claim, id, path)) continue;
        for (const { start, end, text } of collection.passagesOf(path)) {
          database.run("INSERT INTO passages VALUES (?, ?, ?, ?)", id, start, end, contentKey(text));
        }
      }
    });
    await breathe();
  }
}

/** The keys in a table, or in the part of it that a clause picks. */
export function keysIn({ database }: Collection, source: string, ...values: (string | number)[]): Set<number> {
  return new Set(JSON.parse(database.value(`SELECT json_group_array(key) FROM ${source}`, ...values)!));
}

/** The texts that have these keys, those of the newest files first. The index keeps no text, so they are read again. */
export function* textsOf(keys: Set<number>, collection: Collection): Generator<[number, string]> {
  const left = new Set(keys);
  const sql = `SELECT path FROM documents WHERE id IN
    (SELECT id FROM passages WHERE key IN (SELECT value FROM json_each(?))) ORDER BY modified DESC`;
  for (const path of collection.database.column<string>(sql, JSON.stringify([...keys]))) {
    for (const { text } of collection.passagesOf(path)) {
      if (left.delete(contentKey(text))) yield [contentKey(text), text];
    }
  }
}

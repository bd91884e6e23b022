import type { Database } from "./database.ts";
import type { Prepared } from "./preparing.ts";

/** The tables of an index. */
export const SCHEMA = `
  CREATE TABLE documents (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT UNIQUE, stamp INTEGER, hash INTEGER,
    modified INTEGER, date TEXT, length INTEGER, problem TEXT, is_cut INTEGER DEFAULT 0, file TEXT, stage TEXT);
  CREATE INDEX documents_by_file ON documents (file) WHERE file NOT NULL;
  CREATE TABLE texts (id INTEGER PRIMARY KEY, text TEXT);
  CREATE TABLE facts (id INTEGER PRIMARY KEY, json TEXT);
  CREATE TABLE labels (id INTEGER, kind TEXT, value TEXT, PRIMARY KEY (id, kind, value)) WITHOUT ROWID;
  CREATE INDEX labels_by_value ON labels (kind, value);
  CREATE VIRTUAL TABLE terms USING fts5(title, keys, body, tokenize = "ascii tokenchars '+#'");
  INSERT INTO terms (terms, rank) VALUES ('hashsize', 8000000);
  CREATE VIRTUAL TABLE vocabulary USING fts5vocab(terms, row);
  CREATE VIRTUAL TABLE exact_words USING fts5(words, content = '', contentless_delete = 1, detail = none,
    tokenize = "ascii tokenchars '_'");
  CREATE TABLE passages (id INTEGER, start INTEGER, end INTEGER, key INTEGER);
  CREATE INDEX passages_by_id ON passages (id);
  CREATE INDEX passages_by_key ON passages (key);
  CREATE TABLE retired (key INTEGER PRIMARY KEY, until INTEGER);
  CREATE TABLE refused (model TEXT, key INTEGER, PRIMARY KEY (model, key));
  CREATE TABLE state (revision INTEGER, documents INTEGER, length INTEGER);
  INSERT INTO state VALUES (random() >> 12, 0, 0)`;

// An edit is often undone, by a switch back to the last branch above all.
const KEEP_EDITED_MS = 7 * 86_400_000;

/** What the table `state` sums over the files that can be searched. */
interface Totals {
  documents: number;
  length: number;
}

/** Stores some files in one transaction, and returns how many have new content. */
export function storeFiles(database: Database, files: Prepared[]): number {
  return database.transaction(() => writeFiles(database, files));
}

/** What `storeFiles` does, for a caller that has begun a transaction. */
export function writeFiles(database: Database, files: Prepared[]): number {
  const totals = { documents: 0, length: 0 };
  let changed = 0;
  for (const file of files) {
    if (file.isUnchanged) {
      const { path, stamp, modified = 0 } = file;
      database.run("UPDATE documents SET stamp = ?, modified = ? WHERE path = ?", stamp!, modified, path);
      continue;
    }
    remove(database, file, totals);
    if (file.stamp !== undefined) insert(database, file, totals);
    if (file.entry) changed++;
  }
  const sql = "UPDATE state SET revision = revision + 1, documents = documents + ?, length = length + ?";
  database.run(sql, totals.documents, totals.length);
  return changed;
}

/** The paths under which the parts of a file are indexed. */
export function partPaths(database: Database, file: string): string[] {
  return database.column<string>("SELECT path FROM documents WHERE file = ? AND path != file", file);
}

function remove(database: Database, { path, stamp, hash }: Prepared, totals: Totals): void {
  const old = database.get<{ id: number; length: number | null; file: string | null }>(
    "SELECT id, length, file FROM documents WHERE path = ?",
    path,
  );
  if (!old) return;
  if (old.file === path) { for (const part of partPaths(database, path)) remove(database, { path: part }, totals); }
  // The parts of a file that is moved or saved again come back only once it has been read.
  const isEdited = stamp !== undefined && hash !== undefined || old.file !== null;
  const keepVectorsUntil = Date.now() + (isEdited ? KEEP_EDITED_MS : 0);
  database.run("INSERT OR REPLACE INTO retired SELECT key, ? FROM passages WHERE id = ?", keepVectorsUntil, old.id);
  for (const table of ["terms", "exact_words"]) database.run(`DELETE FROM ${table} WHERE rowid = ?`, BigInt(old.id));
  for (const table of ["documents", "facts", "labels", "passages", "texts"]) {
    database.run(`DELETE FROM ${table} WHERE id = ?`, old.id);
  }
  if (old.length === null) return;
  totals.documents--;
  totals.length -= old.length;
}

function insert(database: Database, file: Prepared, totals: Totals): void {
  const { path, stamp, hash = null, modified = 0, problem = null, entry } = file;
  const length = entry?.columns[2].length;
  const id = database.run(
    "INSERT INTO documents (path, stamp, hash, modified, date, length, problem, file, stage) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
    ...[
      path,
      stamp!,
      hash,
      modified,
      entry?.date ?? null,
      length ?? null,
      problem,
      file.file ?? null,
      file.stage ?? null,
    ],
  );
  if (file.text !== undefined) database.run("INSERT INTO texts VALUES (?, ?)", id, file.text);
  if (!entry) return;
  database.run("INSERT INTO terms (rowid, title, keys, body) VALUES (?, ?, ?, ?)", BigInt(id), ...entry.columns);
  if (entry.exactWords) {
    database.run("INSERT INTO exact_words (rowid, words) VALUES (?, ?)", BigInt(id), entry.exactWords);
  }
  database.run("INSERT INTO facts VALUES (?, ?)", id, entry.facts);
  for (const [kind, value] of entry.labels) {
    database.run("INSERT OR IGNORE INTO labels VALUES (?, ?, ?)", id, kind, value);
  }
  totals.documents++;
  totals.length += length!;
}

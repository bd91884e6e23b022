import { lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import { ToolError } from "../errors.ts";
import { plural } from "../format.ts";
import type { Context } from "../tool.ts";
import { VERSION } from "../version.ts";
import { Database, lock } from "./database.ts";
import { type Batch, prepareBatch, type Prepared, threadFor, UNSETTLED } from "./preparing.ts";
import { contentKey, readDocument } from "./reading.ts";
import type { Analyzer } from "./terms.ts";
import { type Listing, type Selector, type Skipped, stampOf, walk } from "./walk.ts";
import { Watch } from "./watch.ts";

/** What is indexed of one file. */
export interface Entry {
  /** Three texts to search, from the most telling to the least. */
  title: string;
  keys: string;
  body: string;
  /** Whatever the toolset wants back, as JSON. */
  facts: object;
  /** Pairs of a kind and a value, by which the file can be looked up. */
  labels: [string, string][];
  /** The day that the file is about, as YYYY-MM-DD. */
  date?: string;
  /** A part that had to be left out. */
  problem?: string;
}

/** A run of lines, counted from 1, and the text that stands for it in a search by meaning. */
export interface Passage {
  start: number;
  end: number;
  text: string;
}

/** A kind of file, and how it is read. */
export interface Format {
  /** The toolset whose `threadWork` is `prepareBatch` with this format. */
  toolset: string;
  /** Changes whenever the same file would be indexed differently. */
  revision: number;
  maxBytes: number;
  analyze: Analyzer;
  /** Whether a large collection is watched. Its selector must then judge a path without its neighbours. */
  watched: boolean;
  selector(context: Context, folders: string[]): Selector;
  read(path: string, text: string, folders: string[]): Entry | { problem: string };
  passages(path: string, text: string, folders: string[]): Passage[];
}

/** What bringing an index up to date did. `pending` files are left for the next call. */
export interface Refresh {
  changed: number;
  pending: number;
}

const SCHEMA = `
  CREATE TABLE documents (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT UNIQUE, stamp INTEGER, hash INTEGER,
    modified INTEGER, date TEXT, length INTEGER, problem TEXT, is_cut INTEGER DEFAULT 0);
  CREATE TABLE facts (id INTEGER PRIMARY KEY, json TEXT);
  CREATE TABLE labels (id INTEGER, kind TEXT, value TEXT, PRIMARY KEY (id, kind, value)) WITHOUT ROWID;
  CREATE INDEX labels_by_value ON labels (kind, value);
  CREATE VIRTUAL TABLE terms USING fts5(title, keys, body, tokenize = "ascii tokenchars '+#'");
  INSERT INTO terms (terms, rank) VALUES ('hashsize', 8000000);
  CREATE TABLE passages (id INTEGER, start INTEGER, end INTEGER, key INTEGER);
  CREATE INDEX passages_by_id ON passages (id);
  CREATE INDEX passages_by_key ON passages (key);
  CREATE TABLE retired (key INTEGER PRIMARY KEY, until INTEGER);
  CREATE TABLE refused (model TEXT, key INTEGER, PRIMARY KEY (model, key));
  CREATE TABLE state (revision INTEGER, documents INTEGER, length INTEGER);
  INSERT INTO state VALUES (random() >> 12, 0, 0)`;
const WATCH_FROM_FILES = 1_000;
const BATCH_MS = 500;
const BATCH_FILES = 1_000;
// An edit is often undone, by a switch back to the last branch above all.
const KEEP_EDITED_MS = 7 * 86_400_000;

const opened = new Map<string, Collection>();

/** The index of the files under some folders, which brings itself up to date. */
export class Collection {
  readonly database: Database;
  #listing: Listing = { stamps: new Map(), skipped: [] };
  /** The revision of the index that was last found to match the listing, but for the `#unsure` paths. */
  #matched: number | undefined;
  #unsure = new Set<string>();
  #watch: Watch | undefined;
  #needsWalk = true;
  #pending = 0;

  private constructor(readonly format: Format, readonly folders: string[], file: string) {
    this.database = new Database(file, SCHEMA);
  }

  /** The collection of these folders. It stays open between calls. */
  static of(format: Format, folders: string[], { cache }: Context): Collection {
    const file = join(
      cache,
      `index-${contentKey(JSON.stringify([VERSION, format.revision, folders])).toString(16)}.db`,
    );
    if (!opened.has(file)) opened.set(file, new Collection(format, folders, file));
    return opened.get(file)!;
  }

  /** A number that changes whenever any process changes the index. */
  get revision(): number {
    return this.database.value("SELECT revision FROM state")!;
  }

  /** How many files can be searched. */
  get size(): number {
    return this.database.value("SELECT documents FROM state")!;
  }

  /** What was left out, in whole or in part. */
  get skipped(): Skipped[] {
    const unread = this.database.all<Skipped>("SELECT path, problem AS reason FROM documents WHERE problem NOT NULL");
    return [...this.#listing.skipped, ...unread].sort((a, b) => a.path < b.path ? -1 : 1);
  }

  /** Whether the last call indexed every file. */
  get isWhole(): boolean {
    return this.#pending === 0;
  }

  /** Why an answer may be incomplete, if it may. */
  get notice(): string | undefined {
    if (this.#pending) return `Still to be indexed: ${plural(this.#pending, "file")}. Call again to go on.`;
    const [unread] = this.#unreadFolders();
    return unread && `${unread.path} is left out: ${unread.reason}.`;
  }

  /** That, and another reason. */
  noticeWith(other: string | undefined): string | undefined {
    return [this.notice, other].filter(Boolean).join(" ") || undefined;
  }

  #unreadFolders(): Skipped[] {
    return this.#listing.skipped.filter(({ path }) => this.folders.includes(path));
  }

  /** Brings the index up to date, as far as time allows, and runs `work` on it. A damaged index is rebuilt. */
  use<Result>(context: Context, work: (refresh: Refresh) => Result | Promise<Result>): Promise<Result> {
    return this.database.mending(async () => {
      const refresh = await this.#refresh(context);
      this.#pending = refresh.pending;
      return work(refresh);
    });
  }

  /** A file's text as it is now: none, if it has gone. */
  textOf(path: string): string {
    const reading = readDocument(path, this.format.maxBytes);
    return "text" in reading ? reading.text : "";
  }

  /** A file's passages as they are now. */
  passagesOf(path: string): Passage[] {
    return this.format.passages(path, this.textOf(path), this.folders);
  }

  async #refresh(context: Context): Promise<Refresh> {
    const reserve = Math.min(context.timeLeft() / 4, 8_000);
    const hasTime = (): boolean => context.timeLeft() > reserve && !context.signal.aborted;
    await this.#list(context);
    // A disk that is not mounted must not empty the index.
    const unread = this.#unreadFolders();
    if (unread.length === this.folders.length) {
      this.#needsWalk = true;
      throw new ToolError(
        "not_found",
        `${unread[0].path} cannot be searched: ${unread[0].reason}`,
        "Name a folder that can be read",
      );
    }
    if (this.#matched === this.revision && this.#unsure.size === 0) return { changed: 0, pending: 0 };

    using writing = await lock(`${this.database.file}.writing`, hasTime);
    this.database.notice();
    const stale = this.#stalePaths();
    const refresh = { changed: 0, pending: stale.length };
    if (!writing) return refresh;
    this.#matched = undefined;
    this.#unsure.clear();
    for await (const files of this.#prepared(stale, Math.min(BATCH_MS, reserve / 4))) {
      this.database.transaction(() => {
        const totals = { documents: 0, length: 0 };
        for (const file of files) if (this.#update(file, totals)) refresh.changed++;
        const sql = "UPDATE state SET revision = revision + 1, documents = documents + ?, length = length + ?";
        this.database.run(sql, totals.documents, totals.length);
      });
      refresh.pending -= files.length;
      if (refresh.pending === 0) break;
      context.progress(stale.length - refresh.pending, stale.length, "Indexing");
      await breathe();
      if (!hasTime()) return refresh;
    }
    this.#matched = this.revision;
    return refresh;
  }

  /** Brings the listing up to date, and notes the paths in which it changed. */
  async #list(context: Context): Promise<void> {
    const selector = this.format.selector(context, this.folders);
    const reported = await this.#watch?.changes();
    const isOurs = (path: string): boolean =>
      this.folders.includes(path) ||
      path !== dirname(path) && selector.wants(path, "folder") && isOurs(dirname(path));
    const isFollowed = reported?.filter(isOurs).every((path) => this.#follow(path, selector));
    if (isFollowed && !this.#needsWalk) return;

    // A new folder is watched a moment late, so the call after this one walks too.
    this.#needsWalk = !isFollowed && this.#watch !== undefined;
    const before = this.#listing.stamps;
    if (this.format.watched && !this.#watch && before.size >= WATCH_FROM_FILES) {
      this.#watch = Watch.start(this.folders, join(context.cache, "markers"));
    }
    const { stamps } = this.#listing = walk(this.folders, selector);
    if (this.#matched === undefined) return;
    for (const [path, stamp] of stamps) if (before.get(path) !== stamp) this.#unsure.add(path);
    for (const path of before.keys()) if (!stamps.has(path)) this.#unsure.add(path);
  }

  /** Puts a change to one file in the listing. Any other change needs a walk. */
  #follow(path: string, selector: Selector): boolean {
    const { stamps } = this.#listing;
    const isListed = stamps.has(path);
    try {
      if (isListed && !lstatSync(path, { throwIfNoEntry: false })) stamps.delete(path);
      else {
        const info = Deno.lstatSync(path);
        if (!info.isFile) return false;
        if (!selector.wants(path, "file")) return true;
        stamps.set(path, stampOf(info));
      }
      this.#unsure.add(path);
      return true;
    } catch {
      return false;
    }
  }

  #stalePaths(): string[] {
    const { stamps } = this.#listing;
    if (this.#matched === this.revision) return [...this.#unsure];
    const [stale, indexed] = [[] as string[], new Set<string>()];
    for (const row of this.database.all<{ path: string; stamp: number }>("SELECT path, stamp FROM documents")) {
      if (stamps.get(row.path) === row.stamp) indexed.add(row.path);
      else if (!stamps.has(row.path)) stale.push(row.path);
    }
    for (const path of stamps.keys()) if (!indexed.has(path)) stale.push(path);
    return stale;
  }

  /** These files in batches. With a second thread, the next is prepared while the caller stores the last. */
  async *#prepared(paths: string[], milliseconds: number): AsyncGenerator<Prepared[]> {
    using thread = await threadFor(this.format, paths.length);
    const batchAt = (start: number): Batch => {
      const some = paths.slice(start, start + BATCH_FILES);
      const sql = "SELECT documents.path, hash FROM json_each(?) CROSS JOIN documents ON documents.path = value";
      const rows = this.database.all<{ path: string; hash: number | null }>(sql, JSON.stringify(some));
      const hashes = new Map(rows.map(({ path, hash }) => [path, hash]));
      const files = some.map((path) => ({ path, stamp: this.#listing.stamps.get(path), hash: hashes.get(path) }));
      return { files, folders: this.folders, milliseconds };
    };
    let ahead = thread?.run<Prepared[]>(batchAt(0));
    for (let done = 0; done < paths.length;) {
      const files = await ahead ?? prepareBatch(this.format, batchAt(done));
      done += files.length;
      ahead = thread?.run(batchAt(done));
      yield files;
    }
  }

  /** Stores one file, and says whether its content had changed. */
  #update(file: Prepared, totals: { documents: number; length: number }): boolean {
    const { database } = this;
    const { path, stamp, hash = null, modified = 0, problem = null, entry } = file;
    const isGone = stamp === undefined;
    if (stamp === UNSETTLED) this.#unsure.add(path);
    if (file.isUnchanged) {
      database.run("UPDATE documents SET stamp = ?, modified = ? WHERE path = ?", stamp!, modified, path);
      return false;
    }
    const sql = "SELECT id, length FROM documents WHERE path = ?";
    const [old] = database.all<{ id: number; length: number | null }>(sql, path);
    if (old) {
      this.#remove(old.id, Date.now() + (isGone || hash === null ? 0 : KEEP_EDITED_MS));
      totals.documents -= old.length === null ? 0 : 1;
      totals.length -= old.length ?? 0;
    }
    if (isGone) return false;

    const columns = entry?.columns ?? [];
    const id = database.run(
      "INSERT INTO documents (path, stamp, hash, modified, date, length, problem) VALUES (?, ?, ?, ?, ?, ?, ?)",
      ...[path, stamp, hash, modified, entry?.date ?? null, columns[2]?.length ?? null, problem],
    );
    if (!entry) return false;
    database.run("INSERT INTO terms (rowid, title, keys, body) VALUES (?, ?, ?, ?)", BigInt(id), ...columns);
    database.run("INSERT INTO facts VALUES (?, ?)", id, entry.facts);
    for (const [kind, value] of entry.labels) {
      database.run("INSERT OR IGNORE INTO labels VALUES (?, ?, ?)", id, kind, value);
    }
    totals.documents++;
    totals.length += columns[2].length;
    return true;
  }

  #remove(id: number, keepVectorsUntil: number): void {
    const { database } = this;
    database.run("INSERT OR REPLACE INTO retired SELECT key, ? FROM passages WHERE id = ?", keepVectorsUntil, id);
    database.run("DELETE FROM terms WHERE rowid = ?", BigInt(id));
    for (const table of ["documents", "facts", "labels", "passages"]) {
      database.run(`DELETE FROM ${table} WHERE id = ?`, id);
    }
  }
}

import { basename, join } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import { plural } from "#base/format.ts";
import { contentOf } from "#base/secrets/content.ts";
import { Masker } from "#base/secrets/masker.ts";
import { loadTokenRules } from "#base/secrets/tokens.ts";
import { VERSION } from "#base/version.ts";
import type { Context } from "#sdk/tool.ts";
import { Database, lock } from "./database.ts";
import type { Format, Passage } from "./format.ts";
import { Inventory } from "./inventory.ts";
import { joinNotices } from "./notice.ts";
import { storedText } from "./parts.ts";
import { type Batch, prepareBatch, type Prepared, threadFor, UNSETTLED } from "./preparing.ts";
import { contentKey, readDocument } from "./reading.ts";
import { SCHEMA, storeFiles } from "./tables.ts";
import { keepInUse } from "./unused.ts";
import type { Skipped } from "./walk.ts";

/** What bringing an index up to date did. `pending` files are left for the next call. */
export interface Refresh {
  changed: number;
  pending: number;
}

const KEEP_UNUSED_DAYS = 30;
const BATCH_MS = 500;
const BATCH_FILES = 1_000;

const opened = new Map<string, Collection>();

/** The index of the files under some folders, which brings itself up to date. */
export class Collection {
  readonly database: Database;
  #inventory: Inventory;
  /** The revision of the index that was last found to match the inventory, but for its unsure paths. */
  #matched: number | undefined;
  #pending = 0;

  private constructor(readonly format: Format, readonly folders: string[], file: string) {
    this.database = new Database(file, SCHEMA);
    this.#inventory = new Inventory(folders, format);
  }

  /** The collection of these folders. It stays open between calls. */
  static of(format: Format, folders: string[], { cache }: Context): Collection {
    const file = join(
      cache,
      `index-${
        contentKey(JSON.stringify([VERSION, SCHEMA, format.revision, folders, Boolean(format.hasParts)])).toString(16)
      }.db`,
    );
    if (!opened.has(file)) opened.set(file, new Collection(format, folders, file));
    return opened.get(file)!;
  }

  /** A number that changes whenever any process changes the index. */
  get revision(): number {
    return this.database.value("SELECT revision FROM state")!;
  }

  /** How many files, and parts of files, can be searched. */
  get size(): number {
    return this.database.value("SELECT documents FROM state")!;
  }

  /** What was left out, in whole or in part. */
  get skipped(): Skipped[] {
    const unread = this.database.all<Skipped>("SELECT path, problem AS reason FROM documents WHERE problem NOT NULL");
    return [...this.#inventory.skipped, ...unread].sort((a, b) => a.path < b.path ? -1 : 1);
  }

  /** Whether the last call indexed every file. */
  get isWhole(): boolean {
    return this.#pending === 0;
  }

  /** Why an answer may be incomplete, if it may. */
  get notice(): string | undefined {
    if (this.#pending) return `Still to be indexed: ${plural(this.#pending, "file")}. Call again to go on.`;
    const [unread] = this.#inventory.unreadFolders;
    return unread && `${unread.path} is left out: ${unread.reason}.`;
  }

  /** That, and another reason. */
  noticeWith(other: string | undefined): string | undefined {
    return joinNotices(this.notice, other);
  }

  /** Brings the index up to date, as far as time allows, and runs `work` on it. A damaged index is rebuilt. */
  use<Result>(context: Context, work: (refresh: Refresh) => Result | Promise<Result>): Promise<Result> {
    for (const other of opened.values()) if (other !== this) other.database.releaseMemory();
    return this.database.mending(async () => {
      const indexes = { cache: context.cache, prefix: "index-", keptDays: KEEP_UNUSED_DAYS };
      await keepInUse(basename(this.database.file, ".db"), indexes);
      const refresh = await this.#refresh(context);
      await loadTokenRules();
      this.#pending = refresh.pending;
      return work(refresh);
    });
  }

  /** A file's text as it is now, or none if it has gone. It is masked whole, since an excerpt may hold half a secret. */
  textOf(path: string): string {
    const part = this.format.hasParts && storedText(this.database, path);
    if (part !== undefined) return part;
    const reading = readDocument(path, this.format.maxBytes);
    return "text" in reading ? new Masker().mark(reading.text, contentOf(path)) : "";
  }

  /** A file's passages as they are now. */
  passagesOf(path: string): Passage[] {
    return this.format.passages(path, this.textOf(path), this.folders);
  }

  async #refresh(context: Context): Promise<Refresh> {
    const reserve = Math.min(context.timeLeft() / 4, 8_000);
    const hasTime = (): boolean => context.timeLeft() > reserve && !context.signal.aborted;
    await this.#inventory.update(context);
    const { unsure } = this.#inventory;
    if (this.#matched === this.revision && unsure.size === 0) return { changed: 0, pending: 0 };

    using writing = await lock(`${this.database.file}.writing`, hasTime);
    this.database.notice();
    const stale = this.#stalePaths();
    const refresh = { changed: 0, pending: stale.length };
    if (!writing) return refresh;
    this.#matched = undefined;
    unsure.clear();
    for await (const files of this.#prepared(stale, Math.min(BATCH_MS, reserve / 4))) {
      refresh.changed += storeFiles(this.database, files);
      for (const { path, stamp } of files) if (stamp === UNSETTLED) unsure.add(path);
      refresh.pending -= files.length;
      if (refresh.pending === 0) break;
      context.progress(stale.length - refresh.pending, stale.length, "Indexing");
      await breathe();
      if (!hasTime()) return refresh;
    }
    this.#matched = this.revision;
    return refresh;
  }

  #stalePaths(): string[] {
    const { stamps, unsure } = this.#inventory;
    if (this.#matched === this.revision) return [...unsure];
    const [stale, indexed] = [[] as string[], new Set<string>()];
    const sql = "SELECT path, stamp FROM documents WHERE file IS NULL OR file = path";
    for (const row of this.database.all<{ path: string; stamp: number }>(sql)) {
      if (stamps.get(row.path) === row.stamp) indexed.add(row.path);
      else if (!stamps.has(row.path)) stale.push(row.path);
    }
    for (const path of stamps.keys()) if (!indexed.has(path)) stale.push(path);
    return stale;
  }

  /** These files in batches. With a second thread, the next is prepared while the caller stores the last. */
  async *#prepared(paths: string[], milliseconds: number): AsyncGenerator<Prepared[]> {
    using thread = await threadFor(paths.length);
    const batchAt = (start: number): Batch => {
      const some = paths.slice(start, start + BATCH_FILES);
      const sql = "SELECT documents.path, hash FROM json_each(?) CROSS JOIN documents ON documents.path = value";
      const rows = this.database.all<{ path: string; hash: number | null }>(sql, JSON.stringify(some));
      const hashes = new Map(rows.map(({ path, hash }) => [path, hash]));
      const files = some.map((path) => ({ path, stamp: this.#inventory.stamps.get(path), hash: hashes.get(path) }));
      return { files, folders: this.folders, milliseconds };
    };
    let ahead = thread?.run<Prepared[]>("prepareFiles", batchAt(0));
    for (let done = 0; done < paths.length;) {
      const files = await ahead ?? prepareBatch(this.format, batchAt(done));
      done += files.length;
      ahead = thread?.run("prepareFiles", batchAt(done));
      yield files;
    }
  }
}

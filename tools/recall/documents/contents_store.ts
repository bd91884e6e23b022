import { hash } from "node:crypto";
import { extname, join } from "node:path";
import { DAY_MS } from "#base/durations.ts";
import { VERSION } from "#base/version.ts";
import { Database } from "#engines/search/database.ts";
import { keepInUse } from "#engines/search/unused.ts";
import type { Contents } from "./contents.ts";

const SCHEMA = `
  CREATE TABLE contents (key TEXT PRIMARY KEY, json TEXT);
  CREATE TABLE files (path TEXT PRIMARY KEY, key TEXT, seen INTEGER)`;
const PREFIX = "contents-";
/** A later release reads better, so it starts a store of its own. */
const NAME = PREFIX + VERSION.replaceAll(".", "_");
const KEEP_UNUSED_DAYS = 30;

const opened = new Map<string, ContentsStore>();

/** What has been read of each file, by its content. It outlives a move, a rebuilt index and a change of folders. */
export class ContentsStore {
  #database: Database;
  #tidied = 0;

  private constructor(private cache: string) {
    this.#database = new Database(join(cache, `${NAME}.db`), SCHEMA);
  }

  static in(cache: string): ContentsStore {
    if (!opened.has(cache)) opened.set(cache, new ContentsStore(cache));
    return opened.get(cache)!;
  }

  /** The extension counts, since it tells one kind of plain text from another. */
  static keyOf(path: string, bytes: Uint8Array): string {
    return hash("sha256", bytes) + extname(path).toLowerCase();
  }

  /** What is known of some content, which is recorded as that of a path. */
  find(key: string, path: string): Promise<Contents | undefined> {
    return this.#database.mending(() => {
      this.#database.run("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", path, key, Date.now());
      const json = this.#database.value<string>("SELECT json FROM contents WHERE key = ?", key);
      return json && JSON.parse(json);
    });
  }

  async save(key: string, contents: Contents): Promise<void> {
    const sql = "INSERT OR REPLACE INTO contents VALUES (?, ?)";
    await this.#database.mending(() => this.#database.run(sql, key, JSON.stringify(contents)));
  }

  /** Once a day, forgets what files held before they were changed, and the files that no index has listed for long. */
  async tidy(listed: string[]): Promise<void> {
    const [database, now] = [this.#database, Date.now()];
    if (now - this.#tidied < DAY_MS) return;
    this.#tidied = now;
    await keepInUse(NAME, { cache: this.cache, prefix: PREFIX, keptDays: KEEP_UNUSED_DAYS });
    await database.mending(() => {
      const sql = "UPDATE files SET seen = ? WHERE seen < ? AND path IN (SELECT value FROM json_each(?))";
      database.run(sql, now, now - DAY_MS, JSON.stringify(listed));
      database.run("DELETE FROM files WHERE seen < ?", now - KEEP_UNUSED_DAYS * DAY_MS);
      database.run("DELETE FROM contents WHERE key NOT IN (SELECT key FROM files)");
    });
  }
}

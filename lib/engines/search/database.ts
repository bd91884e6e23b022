import { rmSync, statSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, ToolError } from "#base/errors.ts";
import { Queries } from "#clients/sqlite.ts";

const JOURNALS = ["-wal", "-shm"];
const LOCK_POLL_MS = 20;

/** A SQLite file in the cache, which several processes share and any of them may remove. */
export class Database extends Queries {
  #connection: DatabaseSync | undefined;
  #inode: number | undefined;
  #journalInodes: string | undefined;

  constructor(readonly file: string, private schema: string) {
    super();
  }

  /** Lets go of a file that has been removed or replaced since it was opened. */
  notice(): void {
    if (!this.#connection) return;
    if (inodeOf(this.file) !== this.#inode) this.#close();
    // Processes that no longer share one journal would write over each other's pages.
    else if (this.#findJournals() !== this.#journalInodes) this.discard();
  }

  transaction<Result>(work: () => Result): Result {
    const connection = this.database;
    connection.exec("BEGIN IMMEDIATE");
    try {
      const result = work();
      connection.exec("COMMIT");
      return result;
    } catch (error) {
      // Closing rolls back, even when the file is too damaged to be asked.
      this.#close();
      throw error;
    }
  }

  get bytes(): number {
    return this.value<number>("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")!;
  }

  /**
   * Frees the pages that it has cached. The databases of a process share one page cache. When two have filled it, SQLite
   * drops each page as soon as it is read, and a search takes three times as long.
   */
  releaseMemory(): void {
    this.#connection?.exec("PRAGMA shrink_memory");
  }

  /** Removes the file. The next use makes it again, empty. */
  discard(): void {
    this.#removeFiles();
    this.#close();
  }

  /** Runs `work`, and once more on an empty file if this one proves damaged. */
  async mending<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    for (let attempt = 1;; attempt++) {
      try {
        this.notice();
        return await work();
      } catch (error) {
        const message = messageOf(error);
        const isOurs = (error as { code?: string }).code === "ERR_SQLITE_ERROR";
        const isDamage = isOurs && !/locked|full|readonly/.test(message) || error instanceof SyntaxError;
        if (isDamage && attempt < 3) {
          // If another process has replaced the file already, its work is kept.
          this.notice();
          if (this.#connection || attempt > 1) this.discard();
        } else if (isOurs || /\(os error \d+\)/.test(message)) {
          const remedy = "Check that the cache folder is writable and has space, and call again";
          throw new ToolError("unavailable", `The index ${this.file} cannot be used (${message})`, remedy);
        } else throw error;
      }
    }
  }

  protected get database(): DatabaseSync {
    if (this.#connection) return this.#connection;
    // Two processes that turn on WAL at once do not wait for each other, as they do for other writes.
    using opening = Deno.openSync(`${this.file}.opening`, { create: true, write: true });
    opening.lockSync(true);
    // The journals of a removed file may still be in use by a process that has not noticed.
    if (inodeOf(this.file) === undefined) this.#removeFiles();
    const connection = this.#connection = new DatabaseSync(this.file);
    this.#inode = statSync(this.file).ino;
    connection.exec("PRAGMA busy_timeout = 20000; PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY");
    connection.exec("PRAGMA cache_size = -16000; PRAGMA journal_size_limit = 16000000");
    if (!connection.prepare("SELECT 1 FROM sqlite_schema").get()) {
      connection.exec(`PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; BEGIN; ${this.schema}; COMMIT`);
    }
    this.#journalInodes = this.#findJournals();
    return connection;
  }

  #findJournals(): string {
    return JOURNALS.map((suffix) => inodeOf(this.file + suffix)).join();
  }

  #removeFiles(): void {
    for (const suffix of [...JOURNALS, ""]) rmSync(this.file + suffix, { force: true, recursive: true });
  }

  #close(): void {
    this.forgetStatements();
    this.#connection?.close();
    this.#connection = undefined;
  }
}

function inodeOf(file: string): number | undefined {
  return statSync(file, { throwIfNoEntry: false })?.ino;
}

/** Takes a lock that ends with its holder's process. It waits while `patient` holds, and else returns nothing. */
export async function lock(file: string, patient: () => boolean): Promise<Disposable | undefined> {
  const handle = Deno.openSync(file, { create: true, write: true });
  while (!handle.tryLockSync(true)) {
    if (!patient()) return void handle.close();
    await sleep(LOCK_POLL_MS);
  }
  return handle;
}

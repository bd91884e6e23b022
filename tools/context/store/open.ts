import { existsSync, mkdirSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { backup } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, ToolError } from "#base/errors.ts";
import { BUSY_TIMEOUT_MS, Connection } from "./connection.ts";
import { APPLICATION_ID, MIGRATIONS } from "./format.ts";

// While other servers keep changing the file, integrity checks take at most 1/N of the time.
const CHECK_TIME_RATIO = 50;

let checked = { stamp: "", until: 0 };

/**
 * Runs `work` in one transaction, which is on the disk when this returns. The file is open only for that long. So it is
 * complete between calls, and toolbox notices if it was restored or migrated in the meantime.
 */
export async function transact<Result>(
  { path, writes, migrations = MIGRATIONS }: { path: string; writes: boolean; migrations?: string[] },
  work: (store: Connection) => Result,
): Promise<Result> {
  try {
    const version = inspect(path, migrations.length);
    if (writes) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    // Reading a project's empty memory leaves no file behind.
    using store = new Connection(version > 0 || writes ? path : ":memory:");
    store.database.exec("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA temp_store = MEMORY");
    if (version === 0) await startLog(store);
    store.run(writes || version < migrations.length ? "BEGIN IMMEDIATE" : "BEGIN");
    await migrate(store, path, migrations);
    const result = work(store);
    store.run("COMMIT");
    return result;
  } catch (error) {
    throw explain(error, path);
  }
}

/** Checks that a file is usable, and returns its format version. The file is opened read-only, so nothing changes. */
function inspect(path: string, newest: number): number {
  if (!existsSync(path)) return 0;
  const { ino, size, mtimeMs } = statSync(path);
  using store = new Connection(path, { readOnly: true });
  store.run("BEGIN");
  const version = versionOf(store, path, newest);
  const stamp = `${path} ${ino} ${size} ${mtimeMs}`;
  const start = performance.now();
  if (stamp !== checked.stamp && start >= checked.until) {
    const [verdict] = store.column<string>("PRAGMA quick_check(1)");
    if (verdict !== "ok") throw damaged(path, verdict.split("\n").at(-1)!);
    checked = { stamp, until: start + (performance.now() - start) * CHECK_TIME_RATIO };
  }
  return version;
}

function versionOf(store: Connection, path: string, newest: number): number {
  const [version] = store.column<number>("PRAGMA user_version");
  const isOurs = version > 0
    ? store.column("PRAGMA application_id")[0] === APPLICATION_ID
    : !store.get("SELECT 1 FROM sqlite_schema");
  if (!isOurs) throw damaged(path, "it is not a project's memory");
  if (version <= newest) return version;
  throw new ToolError(
    "unavailable",
    `${path} was written by a newer toolbox (format ${version}; this one reads up to ${newest}), and is left untouched`,
    "Upgrade toolbox",
  );
}

/**
 * Turns WAL mode on, with retries. SQLite does not wait for this step if another server is taking it at the same time.
 */
async function startLog(store: Connection): Promise<void> {
  for (const end = Date.now() + BUSY_TIMEOUT_MS;; await sleep(Math.random() * 20)) {
    try {
      return store.database.exec("PRAGMA journal_mode = WAL");
    } catch (error) {
      if (!/database is locked/.test(messageOf(error)) || Date.now() > end) throw error;
    }
  }
}

/** Migrates the file inside the open transaction, whose lock keeps the backup consistent. */
async function migrate(store: Connection, path: string, migrations: string[]): Promise<void> {
  const version = versionOf(store, path, migrations.length);
  if (version === migrations.length) return;
  if (version > 0) {
    const copy = `${path}.v${version}.backup`;
    for (const ending of ["", "-journal", "-wal", "-shm"]) rmSync(`${copy}.part${ending}`, { force: true });
    using source = new Connection(path, { readOnly: true });
    await backup(source.database, `${copy}.part`);
    renameSync(`${copy}.part`, copy);
  }
  for (const step of migrations.slice(version)) store.database.exec(step);
  store.database.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${migrations.length}`);
}

function damaged(path: string, cause: string): ToolError {
  return new ToolError(
    "unavailable",
    `${path} is damaged (${cause}), and is left untouched`,
    `Restore it from a backup; or move its folder aside, and save what you can with sqlite3's ".recover"`,
  );
}

function explain(error: unknown, path: string): unknown {
  if (error instanceof ToolError) return error;
  const cause = messageOf(error);
  if (/malformed|not a database|corrupt|no such (table|column)|unsupported file|vtable|invalid fts5/i.test(cause)) {
    return damaged(path, cause);
  }
  if (/database is locked|locking protocol/.test(cause)) {
    const happened = `Another program has kept ${path} locked for ${BUSY_TIMEOUT_MS / 1000} s`;
    return new ToolError("timeout", happened, "Close it there, and call again");
  }
  if (/disk is full|disk I\/O|unable to open|readonly|ENOSPC|EDQUOT|EROFS|EACCES|os error/i.test(cause)) {
    return new ToolError(
      "unavailable",
      `${path} cannot be used (${cause}). What was stored before is safe`,
      "Check that its disk is not full or read-only, and call again",
    );
  }
  return error;
}

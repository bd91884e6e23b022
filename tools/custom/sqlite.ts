import { Buffer } from "node:buffer";
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { messageOf, ToolError } from "#base/errors.ts";
import { requireKind } from "#sdk/file_info.ts";
import type { Result } from "./sql.ts";

interface Query {
  sql: string;
  params: unknown[];
  limit: number;
  offset: number;
  changes: boolean;
}

const LOCK_TIMEOUT_MS = 10_000;

/** Runs one statement on an SQLite file. Unless it `changes`, the file is opened read-only. */
export function runOnSqlite(file: string, query: Query): Result {
  // Opening a mistyped name for writing would make an empty database.
  requireKind({ path: file, real: file }, "file");
  let database: DatabaseSync | undefined;
  try {
    database = new DatabaseSync(file, { readOnly: !query.changes, timeout: LOCK_TIMEOUT_MS });
    const result = rowsOf(database, query);
    if (!query.changes) return result;
    return {
      ...result,
      next_offset: undefined,
      count: Number(database.prepare("SELECT changes() AS count").get()!.count),
    };
  } catch (error) {
    throw explain(messageOf(error), file, query.changes);
  } finally {
    database?.close();
  }
}

function rowsOf(database: DatabaseSync, { sql, params, limit, offset }: Query): Result {
  const whole = database.prepare(sql);
  // `iterate` could limit the rows of any statement, but in Deno it stops silently when SQLite fails.
  const page = prepared(database, `SELECT * FROM (${sql}\n) LIMIT ${limit + 1} OFFSET ${offset}`);
  const statement = page ?? whole;
  statement.setReadBigInts(true);
  statement.setReturnArrays(true);
  const found = (statement.all(...params.map(toSqlite)) as unknown as unknown[][]).slice(page ? 0 : offset);
  const rows = found.slice(0, limit).map((row) => row.map(fromSqlite));
  const truncated = found.length > limit;
  const columns = whole.columns().map(({ name }) => name);
  return { columns, rows, truncated, ...truncated && { next_offset: offset + limit } };
}

/** Returns undefined if the wrapped statement is not a query, such as an UPDATE or a PRAGMA. */
function prepared(database: DatabaseSync, sql: string): StatementSync | undefined {
  try {
    return database.prepare(sql);
  } catch {
    return undefined;
  }
}

function toSqlite(value: unknown): SQLInputValue {
  // A JavaScript number binds as REAL, which as text is "7.0".
  if (typeof value === "boolean" || Number.isSafeInteger(value)) return BigInt(value as number);
  return Array.isArray(value) ? JSON.stringify(value) : value as SQLInputValue;
}

function fromSqlite(value: unknown): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return value instanceof Uint8Array ? `\\x${Buffer.from(value).toString("hex")}` : value;
}

function explain(cause: string, file: string, changes: boolean): ToolError {
  if (!changes && /readonly/.test(cause)) {
    return new ToolError("denied", "This statement does more than read", "Set write = true on the tool to allow that");
  }
  if (/locked|busy/.test(cause)) return new ToolError("timeout", `${file} is locked by another program`, "Call again");
  if (/not a database|malformed|unable to open|readonly|disk/.test(cause)) {
    return new ToolError(
      "unavailable",
      `${file} cannot be used: ${cause}`,
      "Check that it is an SQLite file, on a disk with room",
    );
  }
  return new ToolError("invalid_input", `SQLite refused: ${cause}`, "Check the arguments, and the tool's statement");
}

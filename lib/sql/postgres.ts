import type { Deadline } from "../deadline.ts";
import { ToolError } from "../errors.ts";
import { UNCONFIRMED } from "../http.ts";
import type { Context } from "../tool.ts";
import { type Connection, type Reply, ReplyTooLarge, type Row, type Statement } from "./connection.ts";
import { postgresError, READS_ONLY, refusalOf } from "./errors.ts";
import type { PostgresSource } from "./source.ts";
import { inTransaction } from "./transaction.ts";

/** A page of a query's rows. */
export interface Rows {
  columns: string[];
  rows: Row[];
  truncated: boolean;
  next_offset?: number;
}

type Call = Deadline & Pick<Context, "maxChars">;

const FIRST_WORD = /^(?:\s|--[^\n]*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*(\w*)/;
// The words only choose the message: it is the cursor that refuses whatever is not a query.
const CHANGING_WORD =
  /^(insert|update|delete|merge|truncate|create|alter|drop|grant|revoke|comment|copy|call|do|vacuum|analyze|reindex|refresh)$/;
const SESSION_COMMAND = /^(BEGIN|START|COMMIT|ROLLBACK|SAVEPOINT|SET|RESET)$/;

/** Runs one query in a read-only transaction, and has the server make no more rows than were asked for. */
export function readRows(
  source: PostgresSource,
  { limit, offset = 0, ...statement }: Statement & { limit: number; offset?: number },
  call: Call,
): Promise<Rows> {
  return inTransaction({ source, access: "READ ONLY" }, call, async (connection) => {
    const word = FIRST_WORD.exec(statement.sql)![1].toLowerCase();
    let reply: Reply;
    if (word === "show" || word === "explain") {
      // No cursor takes these, and their replies are short.
      const all = await connection.run(statement);
      reply = { ...all, rows: all.rows.slice(offset, offset + limit), truncated: all.rows.length > offset + limit };
    } else {
      await declare(connection, statement, word);
      if (offset) await connection.script(`MOVE ${offset} IN result`);
      reply = await connection.run({ sql: `FETCH ${limit + 1} FROM result` }, { limit, maxChars: call.maxChars })
        .catch(rowsSoFar);
    }
    const { columns, rows, truncated } = reply;
    return { columns, rows, truncated, ...truncated && { next_offset: offset + rows.length } };
  });
}

async function declare(connection: Connection, { sql, params }: Statement, word: string): Promise<void> {
  try {
    await connection.run({ sql: `DECLARE result NO SCROLL CURSOR FOR ${sql}`, params });
  } catch (error) {
    const { code, message = "" } = refusalOf(error) ?? {};
    if (code === "42601" && params?.length && !sql.includes("$1") && !CHANGING_WORD.test(word)) {
      throw new ToolError("invalid_input", `Postgres says: ${message}`, "Write $1, $2 and so on where the params go");
    }
    const changes = (code === "42601" && CHANGING_WORD.test(word)) ||
      /data-modifying|SELECT \.\.\. INTO|specify INTO/.test(message);
    throw changes ? new ToolError("denied", "This statement does more than read", READS_ONLY) : error;
  }
}

function rowsSoFar(error: unknown): Reply {
  if (error instanceof ReplyTooLarge && error.partial.rows.length) return { ...error.partial, truncated: true };
  throw error;
}

/** Runs one statement and commits it. It is sent once, and the error says so when its fate is unknown. */
export function changeRows(
  source: PostgresSource,
  { limit, ...statement }: Statement & { limit: number },
  call: Call,
): Promise<Reply> {
  const bounds = { limit, maxChars: call.maxChars };
  const unconfirmed = (error: unknown): never => {
    if (refusalOf(error)?.severity === "ERROR") throw error;
    const { code, message } = postgresError(source, error);
    throw new ToolError(code, message, UNCONFIRMED);
  };
  return inTransaction({ source, access: "READ WRITE" }, call, async (connection) => {
    let reply: Reply;
    try {
      reply = await connection.run(statement, bounds);
    } catch (error) {
      if (refusalOf(error)?.code !== "25001") throw error;
      // VACUUM and its like refuse, before they start, to run inside a transaction.
      await connection.script("ROLLBACK");
      return connection.run(statement, bounds).catch(unconfirmed);
    }
    // Whoever sent BEGIN would count on a ROLLBACK that cannot come.
    if (SESSION_COMMAND.test(reply.command)) {
      const happened = `${reply.command} has no effect, since each call is a transaction of its own`;
      throw new ToolError("invalid_input", happened, "Put steps that belong together in one WITH or DO statement");
    }
    await connection.script("COMMIT").catch(unconfirmed);
    return reply;
  });
}

import { ToolError } from "#base/errors.ts";
import type { Deadline } from "#sdk/deadline.ts";
import type { Context } from "#sdk/tool.ts";
import { UNCONFIRMED } from "../http/mod.ts";
import { type Connection, type Reply, ReplyTooLarge, type Row, type Statement } from "./connection.ts";
import { postgresError, refusalOf } from "./errors.ts";
import { checkRead } from "./guard/read.ts";
import { refuseSessionChanges } from "./guard/session.ts";
import type { PostgresSource } from "./source.ts";
import { inTransaction, localSettings } from "./transaction.ts";

/** A page of a query's rows. */
export interface Rows {
  columns: string[];
  rows: Row[];
  truncated: boolean;
  next_offset?: number;
  /** A table of the query whose policies may have hidden rows from this login. */
  row_security?: string;
}

type Query = Statement & { limit: number; offset?: number };
type Call = Deadline & Pick<Context, "maxChars">;

const SESSION_COMMAND = /^(BEGIN|START|COMMIT|ROLLBACK|SAVEPOINT|SET|RESET)$/;

/**
 * Checks that a statement only reads, and runs it in a read-only transaction. The server produces only the rows that
 * were asked for.
 */
export async function readRows(source: PostgresSource, query: Query, call: Call): Promise<Rows> {
  // Row security hides rows silently. Only the server knows whether it applies, including through views and functions.
  const outcome = await inTransaction(
    { source, access: "READ ONLY", failsOnRowSecurity: true },
    call,
    (connection) => fetchRows(connection, query, call).catch(securedTable),
  );
  if (typeof outcome !== "string") return outcome;
  const rows = await inTransaction(
    { source, access: "READ ONLY" },
    call,
    (connection) => fetchRows(connection, query, call),
  );
  return { ...rows, row_security: outcome };
}

/** The table that an error says row security applies to. Any other error is thrown again. */
function securedTable(error: unknown): string {
  const refusal = refusalOf(error);
  if (refusal?.routine !== "check_enable_rls") throw error;
  return /["«»]\s*(.*?)\s*["«»]/.exec(refusal.message)?.[1] ?? "a table";
}

async function fetchRows(
  connection: Connection,
  { limit, offset = 0, ...statement }: Query,
  call: Call,
): Promise<Rows> {
  const { isQuery } = await checkRead(statement, connection);
  let reply: Reply;
  if (!isQuery) {
    // SHOW and EXPLAIN cannot run in a cursor, and their replies are short.
    const all = await connection.run(statement);
    reply = { ...all, rows: all.rows.slice(offset, offset + limit), truncated: all.rows.length > offset + limit };
  } else {
    await connection.run({ ...statement, sql: `DECLARE result NO SCROLL CURSOR FOR ${statement.sql}` });
    if (offset) await connection.script(`MOVE ${offset} IN result`);
    reply = await connection.run({ sql: `FETCH ${limit + 1} FROM result` }, { limit, maxChars: call.maxChars })
      .catch(rowsSoFar);
  }
  const { columns, rows, truncated } = reply;
  return { columns, rows, truncated, ...truncated && { next_offset: offset + rows.length } };
}

function rowsSoFar(error: unknown): Reply {
  if (error instanceof ReplyTooLarge && error.partial.rows.length) return { ...error.partial, truncated: true };
  throw error;
}

/** Runs one statement and commits it. It is sent only once. If the outcome is unknown, the error says so. */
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
  return inTransaction({ source, access: "READ WRITE" }, call, async (connection, end) => {
    if (connection.pooled) await refuseSessionChanges(statement.sql);
    let reply: Reply;
    try {
      reply = await connection.run(statement, bounds);
    } catch (error) {
      if (refusalOf(error)?.code !== "25001") throw error;
      // VACUUM and similar statements fail inside a transaction, before they change anything.
      if (localSettings(connection).length) {
        const happened =
          "This statement runs outside a transaction, where the pooler drops the URL's schema and options";
        throw new ToolError("invalid_input", happened, "Use a source without them, or one that connects directly");
      }
      await end("ROLLBACK");
      return connection.run(statement, bounds).catch(unconfirmed);
    }
    // A caller that sends BEGIN expects to be able to roll back in a later call, which is not possible.
    if (SESSION_COMMAND.test(reply.command)) {
      const happened = `${reply.command} has no effect, since each call is a transaction of its own`;
      throw new ToolError("invalid_input", happened, "Put steps that belong together in one WITH or DO statement");
    }
    await end("COMMIT").catch(unconfirmed);
    return reply;
  });
}

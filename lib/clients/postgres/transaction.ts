import { setTimeout as delay } from "node:timers/promises";
import pg from "pg";
import { ToolError } from "#base/errors.ts";
import { type Deadline, MAX_TIMER_MS, waitBefore } from "#sdk/deadline.ts";
import { Connection } from "./connection.ts";
import { describeSource, postgresError, refusalOf, superuserError } from "./errors.ts";
import { settingsIn } from "./options.ts";
import type { PostgresSource } from "./source.ts";

/** A connection, and the facts that were read at login. */
interface Session {
  connection: Connection;
  /** The login's own statement_timeout, which is never raised. */
  timeoutMs: number;
  /** Whether the server can notice, while it works, that its client has gone. */
  watchesClient: boolean;
  /** The open transaction. Behind a pooler it releases advisory locks when it ends, unless some were held before it. */
  transaction?: { freesLocks: boolean };
}

/** Ends the transaction. */
export type End = (command: "COMMIT" | "ROLLBACK") => Promise<void>;

/** A transaction. With `failsOnRowSecurity`, a query that a policy would filter fails instead. */
interface Mode {
  access: "READ ONLY" | "READ WRITE";
  failsOnRowSecurity?: boolean;
}

const CONNECT_MS = 10_000;
const KEPT_CONNECTION_MS = 3_000;
// The server times out first, then this client, and the host last, because the earlier errors explain more.
const SERVER_MARGIN_MS = 700;
const CLIENT_MARGIN_MS = 400;
const CLEAN_UP_MS = 300;
const LEAST_WAIT_MS = 100;
const WATCH_CLIENT = "SET LOCAL client_connection_check_interval = 1000";

const LOGIN_FACTS = `
  SELECT (SELECT setting FROM pg_catalog.pg_settings WHERE name = 'statement_timeout'),
    (SELECT rolname FROM pg_catalog.pg_roles
      WHERE pg_catalog.pg_has_role(session_user, oid, 'MEMBER')
        AND (rolsuper OR rolname IN ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program'))
      ORDER BY rolname = session_user DESC LIMIT 1)`;

const COUNT_ADVISORY_LOCKS = `
  SELECT pg_catalog.count(*) FROM pg_catalog.pg_locks WHERE locktype = 'advisory' AND pid = pg_catalog.pg_backend_pid()`;

/** The connection from each source's last call, kept for reuse after it has been cleaned up. */
const kept = new Map<string, { session: Session; clean: Promise<void> }>();

/** Runs `work` in a transaction that is rolled back unless it commits. A cancel or the deadline stops the statement. */
export async function inTransaction<Result>(
  { source, ...mode }: { source: PostgresSource } & Mode,
  deadline: Deadline,
  work: (connection: Connection, end: End) => Promise<Result>,
): Promise<Result> {
  try {
    const session = await resume(source, mode, deadline) ?? await logIn(source, mode, deadline);
    const { connection } = session;
    try {
      return await watched(connection, deadline, () => work(connection, (command) => end(session, command)));
    } finally {
      const clean = cleanUp(session).catch(() => connection.drop());
      kept.set(source.name, { session, clean });
      // A pooler closes the server's session if its client exits during a transaction. Without one there is no need to
      // wait.
      if (connection.pooled) await Promise.race([clean, delay(CLEAN_UP_MS)]);
    }
  } catch (error) {
    throw postgresError(source, error);
  }
}

/** Rolls back, and clears the session state that outlives a rollback, such as an advisory lock. */
async function cleanUp(session: Session): Promise<void> {
  await end(session, "ROLLBACK");
  // Behind a pooler, this would reach whichever server session is free, and clear what other clients keep there.
  if (!session.connection.pooled) await session.connection.script("DISCARD ALL");
}

/** Ends the open transaction, if there is one. */
async function end(session: Session, command: "COMMIT" | "ROLLBACK"): Promise<void> {
  const { connection, transaction } = session;
  if (!transaction) return;
  session.transaction = undefined;
  // A pooler sends all the statements of one message to the same server session.
  await connection.script(transaction.freesLocks ? `${command}; SELECT pg_catalog.pg_advisory_unlock_all()` : command);
}

/**
 * Begins a transaction on the kept connection. That proves that it is alive, so the caller's statement is never
 * retried.
 */
async function resume(source: PostgresSource, mode: Mode, deadline: Deadline): Promise<Session | undefined> {
  const last = kept.get(source.name);
  kept.delete(source.name);
  if (!last || last.session.connection.closed) return undefined;
  const { session, clean } = last;
  try {
    const limits = { ...deadline, idleTimeoutMs: Math.min(KEPT_CONNECTION_MS, deadline.timeLeft() / 2) };
    await watched(session.connection, limits, () => clean.then(() => begin(session, mode, deadline)));
    return session;
  } catch {
    session.connection.drop();
    return undefined;
  }
}

function logIn(source: PostgresSource, mode: Mode, deadline: Deadline): Promise<Session> {
  const connection = new Connection(source);
  return watched(connection, { ...deadline, idleTimeoutMs: CONNECT_MS }, async () => {
    try {
      await connection.open();
      await connection.script(["BEGIN", ...localSettings(connection)].join("; "));
      const { rows: [[timeout, mightyRole]] } = await connection.run({ sql: LOGIN_FACTS });
      await connection.script("ROLLBACK");
      if (mightyRole && !source.allowSuperuser) throw superuserError(source, mightyRole);
      // Servers before version 14, and those on Windows, refuse this.
      const watchesClient = await connection.script(`SELECT 1; ${WATCH_CLIENT}`).then(
        () => true,
        (error) => refusalOf(error) ? false : Promise.reject(error),
      );
      const session = { connection, timeoutMs: Number(timeout) || Infinity, watchesClient };
      await begin(session, mode, deadline);
      return session;
    } catch (error) {
      connection.drop();
      throw error;
    }
  });
}

async function begin(session: Session, mode: Mode, deadline: Deadline): Promise<void> {
  const { connection, timeoutMs, watchesClient } = session;
  const left = Math.min(Math.max(waitBefore(deadline, SERVER_MARGIN_MS), LEAST_WAIT_MS), timeoutMs);
  const statements = [
    // A login that is read-only by default stays so.
    "BEGIN",
    ...localSettings(connection),
    // The server must read strings as the parser that checks a read does.
    ...mode.access === "READ ONLY" ? ["SET TRANSACTION READ ONLY", "SET LOCAL standard_conforming_strings = on"] : [],
    ...mode.failsOnRowSecurity ? ["SET LOCAL row_security = off"] : [],
    `SET LOCAL statement_timeout = ${left < MAX_TIMER_MS ? left : 0}`,
    ...watchesClient ? [WATCH_CLIENT] : [],
  ];
  await connection.script(statements.join("; "));
  const freesLocks = connection.pooled && (await connection.run({ sql: COUNT_ADVISORY_LOCKS })).rows[0][0] === "0";
  session.transaction = { freesLocks };
}

/** A pooler refuses or ignores the URL's `options`, so behind one they are set anew for each transaction. */
export function localSettings({ pooled, source }: Connection): string[] {
  if (!pooled) return [];
  const statements: string[] = [];
  for (const [name, value] of settingsIn(source.options)) {
    if (name.startsWith("default_transaction_")) {
      // Changing a default does not affect the open transaction, so its own setting is changed, before any query.
      const own = name.replace("default_", "");
      statements.unshift(`SET LOCAL ${pg.escapeIdentifier(own)} = ${pg.escapeLiteral(value)}`);
    } else {
      statements.push(`SELECT pg_catalog.set_config(${pg.escapeLiteral(name)}, ${pg.escapeLiteral(value)}, true)`);
    }
  }
  return statements;
}

/** Runs `work`, and on a cancel or a long silence stops the statement and drops the connection. */
async function watched<Result>(
  connection: Connection,
  { signal, timeLeft, idleTimeoutMs = Infinity }: Deadline & { idleTimeoutMs?: number },
  work: () => Promise<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  const wait = Math.min(idleTimeoutMs, Math.max(waitBefore({ timeLeft }, CLIENT_MARGIN_MS), LEAST_WAIT_MS));
  let cancelled: Promise<void> | undefined;
  const stop = (): void => {
    const happened = `${describeSource(connection.source)} did not answer in ${Math.round(wait / 100) / 10} s`;
    cancelled ??= connection.abort(new ToolError("timeout", happened, "Check that it is not stalled or overloaded"));
  };
  const timer = setTimeout(stop, wait);
  signal.addEventListener("abort", stop);
  try {
    return await work();
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", stop);
    await cancelled;
  }
}

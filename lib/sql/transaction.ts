import { type Deadline, MAX_TIMER_MS, waitBefore } from "../deadline.ts";
import { ToolError } from "../errors.ts";
import { Connection } from "./connection.ts";
import { describeSource, postgresError, refusalOf, superuserError } from "./errors.ts";
import type { PostgresSource } from "./source.ts";

/** A connection, and what was learnt as it logged in. */
interface Session {
  connection: Connection;
  /** The login's own statement_timeout, which is never raised. */
  timeoutMs: number;
  /** Whether the server can notice, while it works, that its client has gone. */
  watchesClient: boolean;
}

type Access = "READ ONLY" | "READ WRITE";

const CONNECT_MS = 10_000;
const KEPT_CONNECTION_MS = 3_000;
// The server gives up first, then this side, and the host last: each says less about the cause than the one before.
const SERVER_MARGIN_MS = 700;
const CLIENT_MARGIN_MS = 400;
const LEAST_WAIT_MS = 100;
const WATCH_CLIENT = "SET LOCAL client_connection_check_interval = 1000";

const LOGIN_FACTS = `
  SELECT (SELECT setting FROM pg_catalog.pg_settings WHERE name = 'statement_timeout'),
    (SELECT rolname FROM pg_catalog.pg_roles
      WHERE pg_catalog.pg_has_role(session_user, oid, 'MEMBER')
        AND (rolsuper OR rolname IN ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program'))
      ORDER BY rolname = session_user DESC LIMIT 1)`;

/** The connection that each source's last call left, once it has been cleaned. */
const kept = new Map<string, { session: Session; clean: Promise<void> }>();

/** Runs `work` in a transaction that is rolled back unless it commits. A cancel or the deadline stops the statement. */
export async function inTransaction<Result>(
  { source, access }: { source: PostgresSource; access: Access },
  deadline: Deadline,
  work: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  try {
    const session = await resume(source, access, deadline) ?? await logIn(source, access, deadline);
    const { connection } = session;
    try {
      return await watched(connection, deadline, () => work(connection));
    } finally {
      // The caller need not wait for this. Session state, such as an advisory lock, outlives a rollback.
      const clean = connection.script("ROLLBACK").then(() => connection.script("DISCARD ALL"));
      kept.set(source.name, { session, clean: clean.catch(() => connection.drop()) });
    }
  } catch (error) {
    throw postgresError(source, error);
  }
}

/** Begins on the kept connection. That proves it alive, so no statement of the caller's is ever tried twice. */
async function resume(source: PostgresSource, access: Access, deadline: Deadline): Promise<Session | undefined> {
  const last = kept.get(source.name);
  kept.delete(source.name);
  if (!last || last.session.connection.closed) return undefined;
  const { session, clean } = last;
  try {
    const patience = { ...deadline, patienceMs: Math.min(KEPT_CONNECTION_MS, deadline.timeLeft() / 2) };
    await watched(session.connection, patience, () => clean.then(() => begin(session, access, deadline)));
    return session;
  } catch {
    session.connection.drop();
    return undefined;
  }
}

function logIn(source: PostgresSource, access: Access, deadline: Deadline): Promise<Session> {
  const connection = new Connection(source);
  return watched(connection, { ...deadline, patienceMs: CONNECT_MS }, async () => {
    try {
      await connection.open();
      const { rows: [[timeout, mightyRole]] } = await connection.run({ sql: LOGIN_FACTS });
      if (mightyRole && !source.allowSuperuser) throw superuserError(source, mightyRole);
      // Servers before version 14, and those on Windows, refuse this.
      const watchesClient = await connection.script(`SELECT 1; ${WATCH_CLIENT}`).then(
        () => true,
        (error) => refusalOf(error) ? false : Promise.reject(error),
      );
      const session = { connection, timeoutMs: Number(timeout) || Infinity, watchesClient };
      await begin(session, access, deadline);
      return session;
    } catch (error) {
      connection.drop();
      throw error;
    }
  });
}

function begin({ connection, timeoutMs, watchesClient }: Session, access: Access, deadline: Deadline): Promise<void> {
  const left = Math.min(Math.max(waitBefore(deadline, SERVER_MARGIN_MS), LEAST_WAIT_MS), timeoutMs);
  const timeout = `SET LOCAL statement_timeout = ${left < MAX_TIMER_MS ? left : 0}`;
  // A login that is read-only by default stays so.
  const start = access === "READ ONLY" ? "BEGIN READ ONLY" : "BEGIN";
  return connection.script([start, timeout, ...watchesClient ? [WATCH_CLIENT] : []].join("; "));
}

/** Runs `work`, and on a cancel or a long silence stops the statement and drops the connection. */
async function watched<Result>(
  connection: Connection,
  { signal, timeLeft, patienceMs = Infinity }: Deadline & { patienceMs?: number },
  work: () => Promise<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  const wait = Math.min(patienceMs, Math.max(waitBefore({ timeLeft }, CLIENT_MARGIN_MS), LEAST_WAIT_MS));
  let cancelled: Promise<void> | undefined;
  const stop = (): void => {
    const happened = `${describeSource(connection.source)} did not answer in ${Math.round(wait / 100) / 10} s`;
    cancelled ??= connection.cancel();
    connection.drop(new ToolError("timeout", happened, "Check that it is not stalled or overloaded"));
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

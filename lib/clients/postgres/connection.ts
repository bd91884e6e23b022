import { connect } from "node:net";
import pg from "pg";
import { messageOf, ToolError } from "#base/errors.ts";
import { formatBytes } from "#base/format.ts";
import { describeSource } from "./errors.ts";
import type { PostgresSource } from "./source.ts";

/** The most that one statement may send back. */
export const MAX_REPLY_BYTES = 16 * 1024 * 1024;

/** One statement. `params` fill `$1`, `$2` and so on. */
export interface Statement {
  sql: string;
  params?: unknown[];
}

/** A row as Postgres writes it, so that no digit or microsecond is lost. */
export type Row = (string | null)[];

/** The result of a statement. */
export interface Reply {
  columns: string[];
  rows: Row[];
  truncated: boolean;
  /** Such as "UPDATE". */
  command: string;
  /** The rows that it touched, for the commands that count them. */
  count: number | null;
}

/** Where a reply is cut: at a number of rows, or after the row that passes a number of characters. */
export interface Bounds {
  limit: number;
  maxChars: number;
}

/** Members of the driver that its type declarations leave out. */
interface Internals {
  processID: number;
  secretKey: number;
}

/** One way to connect. */
interface Attempt {
  encrypted: boolean;
  options?: string;
}

const AS_TEXT = { getTypeParser: () => (text: string) => text } as pg.CustomTypesConfig;
const CANCEL_CODE = 80_877_102;
const CANCEL_MS = 200;

/** One connection to Postgres. Once it breaks or is dropped, it stays closed. */
export class Connection {
  closed = false;
  /**
   * Whether the connection goes through a pooler such as PgBouncer, so that other clients share the server's session.
   */
  pooled: boolean;
  #client!: pg.Client;
  #reason: unknown;

  constructor(readonly source: PostgresSource) {
    this.pooled = source.pooled;
  }

  /** Connects and logs in, and finds out whether it has reached a pooler. */
  async open(): Promise<void> {
    await this.#negotiate({ encrypted: this.source.tls.mode !== "disable", options: this.source.options });
    // A pooler announces its own process id instead of the server's, because cancel requests must go to the pooler.
    const { rows: [[pid]] } = await this.run({ sql: "SELECT pg_catalog.pg_backend_pid()" });
    this.pooled ||= Number(pid) !== (this.#client as unknown as Internals).processID;
  }

  /**
   * Connects, and retries without TLS if it is optional and unsupported, or without options if a pooler refuses them.
   */
  async #negotiate(attempt: Attempt): Promise<void> {
    try {
      await this.#connect(attempt);
    } catch (error) {
      if (this.#reason) throw error;
      this.#client.connection.stream.destroy();
      const tlsIsOptional = ["prefer", "allow"].includes(this.source.tls.mode);
      if (attempt.encrypted && tlsIsOptional && /support SSL|SSL (encryption|on)/.test(messageOf(error))) {
        return this.#negotiate({ ...attempt, encrypted: false });
      }
      if (!attempt.options || !/unsupported startup parameter/i.test(messageOf(error))) throw error;
      this.pooled = true;
      return this.#negotiate({ ...attempt, options: undefined });
    }
  }

  async #connect({ encrypted, options }: Attempt): Promise<void> {
    const { host, port, user, password, database, tls: { mode, ...pem } } = this.source;
    this.closed = false;
    const client = this.#client = new pg.Client({
      host,
      port,
      user,
      database,
      options,
      // Passing a function stops the driver from looking for ~/.pgpass.
      password: () => password ?? Promise.reject(this.#noPassword()),
      ssl: encrypted && {
        ...pem,
        rejectUnauthorized: mode.startsWith("verify"),
        ...mode === "verify-ca" && { checkServerIdentity: () => undefined },
      },
      application_name: "toolbox",
      types: AS_TEXT,
    });
    client.on("error", () => this.closed ||= client === this.#client);
    await this.#explained(client.connect());
  }

  #noPassword(): ToolError {
    const happened = `${describeSource(this.source)} wants a password for "${this.source.user}"`;
    return new ToolError("denied", happened, `Set "password" in the config, or DB_PASSWORD beside the other variables`);
  }

  /** Runs toolbox's own SQL, which may be several statements. */
  async script(sql: string): Promise<void> {
    if (this.#reason) throw this.#reason;
    await this.#explained(this.#client.query(sql));
  }

  /** Runs exactly one statement: the extended protocol refuses a second, such as the one in "COMMIT; DELETE …". */
  run(
    { sql, params = [] }: Statement,
    { limit, maxChars }: Bounds = { limit: Infinity, maxChars: Infinity },
  ): Promise<Reply> {
    if (this.#reason) return Promise.reject(this.#reason);
    if (sql.includes("\0")) throw new ToolError("invalid_input", "The SQL holds a NUL character", "Remove it");
    const query = new pg.Query(
      { text: sql, values: params, rowMode: "array", queryMode: "extended" } as pg.QueryConfig,
    );
    const reply: Reply = { columns: [], rows: [], truncated: false, command: "", count: null };
    const { promise, resolve, reject } = Promise.withResolvers<Reply>();
    let [bytes, chars] = [0, 0];
    const count = (chunk: Uint8Array): void => {
      if ((bytes += chunk.length) > MAX_REPLY_BYTES) this.drop(new ReplyTooLarge(reply));
    };
    query.on("row", (row: Row, result) => {
      if (reply.rows.length === 0) reply.columns = result!.fields.map(({ name }) => name);
      reply.truncated = reply.rows.length >= limit || chars > maxChars;
      if (reply.truncated) return;
      reply.rows.push(row);
      for (const value of row) chars += value?.length ?? 0;
    });
    query.on("end", ({ fields, command, rowCount }) => {
      resolve({ ...reply, columns: fields.map(({ name }) => name), command, count: rowCount });
    });
    query.on("error", reject);
    const { stream } = this.#client.connection;
    stream.on("data", count);
    this.#client.query(query);
    return this.#explained(promise).finally(() => stream.off("data", count));
  }

  /** Stops the running statement, which fails with `reason`, and closes the connection. Nothing more is sent on it. */
  async abort(reason: unknown): Promise<void> {
    this.closed = true;
    this.#reason ??= reason;
    // A pooler passes a cancel request on only while its client is still connected.
    await this.#cancel();
    this.drop();
  }

  /** Asks the server to stop the running statement. The request needs a separate connection. */
  #cancel(): Promise<void> {
    const { processID, secretKey } = this.#client as unknown as Internals;
    if (!processID) return Promise.resolve();
    const request = new DataView(new ArrayBuffer(16));
    [16, CANCEL_CODE, processID, secretKey].forEach((word, at) => request.setInt32(at * 4, word));
    const { host, port, socket: path } = this.source;
    const socket = path ? connect({ path }) : connect({ host, port });
    socket.on("error", () => {}).setTimeout(CANCEL_MS, () => socket.destroy()).resume();
    socket.write(new Uint8Array(request.buffer));
    return new Promise((resolve) => socket.on("close", () => resolve()));
  }

  /** Closes it at once. Whatever is running fails with `reason`. */
  drop(reason?: unknown): void {
    this.closed = true;
    this.#reason ??= reason;
    this.#client.connection.stream.destroy();
  }

  #explained<Value>(work: Promise<Value>): Promise<Value> {
    return work.catch((error) => Promise.reject(this.#reason ?? error));
  }
}

/** A reply that was broken off at `MAX_REPLY_BYTES`, with the rows that came before. */
export class ReplyTooLarge extends ToolError {
  constructor(readonly partial: Reply) {
    super(
      "too_large",
      `The statement returns more than ${formatBytes(MAX_REPLY_BYTES)}, and nothing was changed`,
      "Return fewer columns, or a part of a long one, as with left(body, 2000)",
    );
  }
}

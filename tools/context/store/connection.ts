import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";

/** How long a call waits for other servers' writes. */
export const PATIENCE_MS = 45_000;

/** An open database, closed with `using`. */
export class Connection {
  readonly database: DatabaseSync;
  #statements = new Map<string, StatementSync>();

  constructor(path: string, { readOnly = false } = {}) {
    this.database = new DatabaseSync(path, { readOnly, timeout: PATIENCE_MS });
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** The first column of every row. */
  column<Value>(sql: string, ...values: SQLInputValue[]): Value[] {
    return this.all<Record<string, Value>>(sql, ...values).map((row) => Object.values(row)[0]);
  }

  run(sql: string, ...values: SQLInputValue[]): void {
    this.#prepared(sql).run(...values);
  }

  #prepared(sql: string): StatementSync {
    if (!this.#statements.has(sql)) this.#statements.set(sql, this.database.prepare(sql));
    return this.#statements.get(sql)!;
  }

  /** Closing also rolls back a transaction that is still open. */
  [Symbol.dispose](): void {
    this.database.close();
  }
}

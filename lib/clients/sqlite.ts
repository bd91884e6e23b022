import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";

/** Queries on a SQLite database, each of which is prepared once. A subclass says how the database is opened. */
export abstract class Queries {
  #statements = new Map<string, StatementSync>();

  protected abstract get database(): DatabaseSync;

  /** Every row. There is no lazy form, because Deno's `iterate` stops silently at a damaged page. */
  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  /** The first row. */
  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#prepared(sql).get(...values) as Row | undefined;
  }

  /** The first column of every row. */
  column<Value>(sql: string, ...values: SQLInputValue[]): Value[] {
    return this.all<Record<string, Value>>(sql, ...values).map((row) => Object.values(row)[0]);
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...values: SQLInputValue[]): Value | undefined {
    return Object.values(this.get<Record<string, Value>>(sql, ...values) ?? {})[0];
  }

  /** Runs a change, and returns the id of the row that it inserted. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#prepared(sql).run(...values).lastInsertRowid);
  }

  /** To be called when the database is closed, since its statements end with it. */
  protected forgetStatements(): void {
    this.#statements.clear();
  }

  #prepared(sql: string): StatementSync {
    if (!this.#statements.has(sql)) this.#statements.set(sql, this.database.prepare(sql));
    return this.#statements.get(sql)!;
  }
}

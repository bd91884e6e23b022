import { DatabaseSync } from "node:sqlite";
import { Queries } from "#clients/sqlite.ts";

/** How long a call waits for other servers' writes. */
export const BUSY_TIMEOUT_MS = 45_000;

/** An open database, closed with `using`. */
export class Connection extends Queries {
  readonly database: DatabaseSync;

  constructor(path: string, { readOnly = false } = {}) {
    super();
    this.database = new DatabaseSync(path, { readOnly, timeout: BUSY_TIMEOUT_MS });
  }

  /** Closing also rolls back a transaction that is still open. */
  [Symbol.dispose](): void {
    this.database.close();
  }
}

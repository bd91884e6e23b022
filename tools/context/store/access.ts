import type { Context } from "#sdk";
import type { Settings } from "../settings.ts";
import type { Connection } from "./connection.ts";

/** Reads a consistent snapshot of the project's memory. */
export async function reading<Result>(
  context: Context<Settings>,
  work: (store: Connection) => Result,
): Promise<Result> {
  const { transact } = await import("./open.ts");
  return transact({ path: context.settings.database, writes: false }, work);
}

/** Changes the project's memory in one transaction. */
export async function writing<Result>(
  context: Context<Settings>,
  work: (store: Connection) => Result,
): Promise<Result> {
  const { transact } = await import("./open.ts");
  await context.ask("pin");
  return transact({ path: context.settings.database, writes: true }, work);
}

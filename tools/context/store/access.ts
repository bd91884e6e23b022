import type { Context } from "#sdk";
import type { Settings } from "../settings.ts";
import type { Connection } from "./connection.ts";

/** Reads the project's memory as it stands at one moment. */
export async function reading<Result>(
  context: Context<Settings>,
  work: (store: Connection) => Result,
): Promise<Result> {
  const { transact } = await import("./open.ts");
  return transact({ path: context.settings.database, writes: false }, work);
}

/** Changes the project's memory, wholly or not at all. */
export async function writing<Result>(
  context: Context<Settings>,
  work: (store: Connection) => Result,
): Promise<Result> {
  const { transact } = await import("./open.ts");
  await context.ask("pin");
  return transact({ path: context.settings.database, writes: true }, work);
}

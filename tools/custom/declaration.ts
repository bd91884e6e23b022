import type { UsageError } from "#base/errors.ts";
import type { Context, Grant, Host, KeyPath, View } from "#sdk";
import type { ToolKeys } from "./keys.ts";

/** One `[tools.NAME]`, as the host reads it. */
export interface Declaration {
  name: string;
  keys: ToolKeys;
  host: Host;
  /** The error for a key of this tool, with its file and line. */
  fault(key: KeyPath, happened: string, remedy: string): UsageError;
}

/** A call's arguments, by parameter. */
export type Values = Record<string, unknown>;

/** One call of a declared tool. `offset` is where its result starts. */
export interface Use {
  values: Values;
  offset: number;
  changes: boolean;
}

/** One way to make a tool: from a request, a statement or a command. Its target is plain data. */
export interface Kind<Target, Data extends object> {
  grant(target: Target, changes: boolean): Partial<Grant>;
  run(target: Target, use: Use, context: Context): Promise<Data>;
  render(data: Data, view: View, offset?: number): string;
  /** The field of the data that `offset` moves through. */
  paged: string;
  /** Describes what the tool reaches, after any test that has no side effect. */
  check(target: Target, context: Context): string | Promise<string>;
}

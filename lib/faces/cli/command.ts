import type * as z from "zod";
import type { InputOf } from "#sdk/tool.ts";
import type { AnyToolset } from "#sdk/toolset.ts";
import type { Catalog } from "#host/catalog/catalog.ts";
import type { Caller, Options } from "#host/config/options.ts";
import type { Replayed } from "../mcp/opening/replay.ts";

/** What the command line needs to know of a tool or a command to parse it and to explain it. */
export interface Signature {
  name: string;
  description: string;
  input: z.ZodRawShape;
  positional?: string[];
  healthy?: unknown;
}

/** What a start has done before it reads the command line. */
export interface Program {
  toolsets: AnyToolset[];
  /** What a client on stdio has been told already. */
  replayed?: Replayed;
}

/** One run of the program. */
export interface Invocation extends Program {
  options: Options;
  commands: Signature[];
  /** Reads the config, and configures the toolsets for a caller: by these flags, unless others are given. */
  catalog(face: Caller["face"], options?: Options): Catalog;
  /** Like `catalog`, but first asks sandboxes to describe TypeScript tools: all of them, or the one that is named. */
  describedCatalog(face: Caller["face"], tool?: string, options?: Options): Promise<Catalog>;
  /** Prints the data with `--json`, and the text without. */
  print(data: unknown, text: string): void;
}

/** A command that is not a tool, such as `serve`. It runs in the host, and may return an exit code. */
export interface Command<Shape extends z.ZodRawShape> extends Signature {
  input: Shape;
  run(input: InputOf<Shape>, invocation: Invocation): number | void | Promise<number | void>;
}

/** A command of any input, for lists of them. */
// deno-lint-ignore no-explicit-any
export type AnyCommand = Command<any>;

/** Declares a command. */
export function defineCommand<Shape extends z.ZodRawShape>(command: Command<Shape>): Command<Shape> {
  return command;
}

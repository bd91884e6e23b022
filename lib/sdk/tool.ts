import type * as z from "zod";
import type { Content } from "#base/secrets/content.ts";
import type { ParsedDocument, ParseRequest } from "./documents.ts";

/** What a call does: it only reads, makes a file, writes to toolbox's own store, or changes a service. */
export type Effect = "reads" | "makes_file" | "stores" | "changes";

/** What the host says about a file. */
export interface FileInfo {
  kind: "file" | "folder" | "other";
  bytes: number;
  /** Milliseconds since 1970. */
  modified: number;
}

/** The files in a folder or matched by a glob, and the number of subfolders in that folder. */
export interface Listing {
  files: string[];
  subfolders: number;
}

/** A part of a file, and the size past which the file is refused unread. */
export interface ReadOptions {
  start?: number;
  length?: number;
  maxBytes?: number;
}

/** A file that a call has made. */
export interface Published {
  output: string;
  bytes: number;
}

/** A picture for the model to look at. */
export interface Attachment {
  bytes: Uint8Array;
  mimeType: "image/png" | "image/jpeg";
}

/**
 * The state of background work: running, paused until mains power returns, or unavailable because there is no server.
 */
export type BackgroundState = "running" | "paused" | "unavailable";

/** Everything that a running tool can use, besides its toolset's grant. */
export interface Context<Settings = unknown> {
  /** What the toolset's `configure` returned. */
  settings: Settings;
  /** Aborts on a cancel or at the deadline. A tool that has not returned a second later is killed. */
  signal: AbortSignal;
  /** The longest text that the caller accepts. It is Infinity on the command line. */
  maxChars: number;
  /** The toolset's own folder, for whatever can be rebuilt. Several processes use it at once. */
  cache: string;
  /** Milliseconds to the deadline, or Infinity. */
  timeLeft(): number;
  progress(done: number, total?: number, message?: string): void;
  /** A folder that is removed when the call ends. */
  scratch(): Promise<string>;
  /** Reads a path argument, or a file that the toolset `serves`. */
  read(path: string, options?: ReadOptions): Promise<Uint8Array<ArrayBuffer>>;
  /** Reads a file that a document refers to, if it would pass as a path argument. Needs the tool's `linksFiles`. */
  readLinked(path: string, options?: ReadOptions): Promise<Uint8Array<ArrayBuffer>>;
  stat(path: string): Promise<FileInfo>;
  list(folder: string): Promise<(FileInfo & { name: string })[]>;
  /** The files of an `inputFiles` argument, which can then be read; undefined if it is one file. */
  expand(path: string): Promise<Listing | undefined>;
  /** Makes the call's output from bytes, text or a file in `scratch`; `n` numbers one of several. */
  publish(content: Uint8Array | string | { file: string }, n?: number): Promise<Published>;
  attach(image: Attachment): void;
  /** Whether a walk of a folder must skip this real path. */
  isSecret(path: string): boolean;
  /**
   * Starts background work on a task, and does not wait for it. The toolset's `backgroundStep` runs until the task is
   * done. A task is JSON that names the thing to work on, such as an index. Equal tasks share one worker, across all
   * calls and servers.
   */
  inBackground(task: unknown): Promise<BackgroundState>;
  /**
   * Parses a document of any format in the sandbox of the documents toolset, within this call's deadline. A step of
   * background work has no such deadline, so it should ask for a limited part.
   */
  parseDocument(request: ParseRequest): Promise<ParsedDocument>;
  /** Asks the toolset's `hostService`. */
  ask<Reply>(request: unknown): Promise<Reply>;
}

/** How a result is to be laid out for its reader. An agent pays for each character, and a person does not. */
export interface View {
  /** True over MCP: rows should come without padding and box drawing. */
  isCompact: boolean;
  /** A path as it should be printed. Over MCP, the host names the folder that several paths share once, above them. */
  path(absolute: string): string;
}

/** A tool's arguments once they are checked, with defaults filled in. */
export type InputOf<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

/** One tool. Its MCP listing, its command and its reference page are all made from this. */
export interface Tool<Settings = unknown, Shape extends z.ZodRawShape = z.ZodRawShape, Data extends object = object> {
  name: string;
  /** A prompt: what it does, when to pick it over its neighbour, what comes back. */
  description: string;
  effect: Effect;
  /** Whether it can destroy something. By default only `changes` can. */
  destructive?: boolean;
  /** Whether it may reach more than this machine's files and the services that the config names. */
  openWorld?: boolean;
  input: Shape;
  /**
   * The positional arguments of the command. If the last is a list, or is written "name...", it takes all that remain.
   */
  positional?: string[];
  /** Runs in the sandbox, and returns what `--json` prints. */
  run(input: InputOf<Shape>, context: Context<Settings>): Data | Promise<Data>;
  /** Runs in the host. */
  render(data: Data, input: InputOf<Shape>, view: View): string;
  /**
   * The field of the data that `offset` pages through. `run` returns a list already sliced, with `next_offset` if there
   * is more, but returns a text whole. The host trims either to fit, and ends the result with the next offset. If
   * several fields are named, the first one that the data has is used.
   */
  paged?: string | string[];
  /** Advice on how to ask for less, shown when a text that is not paged has to be cut. */
  narrow?: string;
  /** The kind of text that it returns, which decides what is masked. By default its toolset's. */
  content?: Content;
  /** Gives the command a `--check` flag. False makes `--check` exit with 3. */
  healthy?(data: Data): boolean;
  /** If these settings give the tool nothing to work on, it is not listed, and this says how to turn it on. */
  needs?(settings: Settings): string | undefined;
  /** Allows `readLinked`. */
  linksFiles?: boolean;
}

/** A tool of any input and data, for lists of them. */
// deno-lint-ignore no-explicit-any
export type AnyTool<Settings = any> = Tool<Settings, any, any>;

/** Declares a tool. Annotate `run`'s context, as `Context<MySettings>`, to use the settings. */
export function defineTool<Settings, Shape extends z.ZodRawShape, Data extends object>(
  tool: Tool<Settings, Shape, Data>,
): Tool<Settings, Shape, Data> {
  return tool;
}

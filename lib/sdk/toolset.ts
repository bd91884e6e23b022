import type * as z from "zod";
import type { Failure, UsageError } from "#base/errors.ts";
import type { Content } from "#base/secrets/content.ts";
import type { ParsedDocument, ParseRequest } from "./documents.ts";
import type { ModelLocation, ModelName } from "./models.ts";
import type { Program } from "./programs.ts";
import type { ThreadWork } from "./thread.ts";
import type { AnyTool, Context } from "./tool.ts";

/** Deno permissions. Paths are real paths, and `net` has "host:port" or "unix:PATH". */
export type Grant = Record<"read" | "write" | "net" | "run" | "env" | "sys", string[]>;

/** The place of a value in the config, such as `["postgres", "main", "url"]`. */
export type KeyPath = (string | number)[];

/** What `configure` may know of the machine and the command line. */
export interface Host {
  /** A variable's value, or undefined when it is unset or empty. */
  env(name: string): string | undefined;
  /** The project's real path; undefined from `/` or the home folder. */
  project: string | undefined;
  /** The real paths of the folders that tools may use. */
  roots: string[];
  /** The absolute paths given as `--notes` and `--workflows`. */
  flags: { notes: string[]; workflows: string[] };
  /** Whether this is a call from a shell, where the user chose the files and the standard input. */
  commandLine: boolean;
  /** The options of the caller's token over HTTP. It is undefined for any other caller. */
  token?: { systemWide: boolean };
  /** Whether `--write` names this toolset. */
  write: boolean;
  /** This toolset's folder for what cannot be rebuilt. It is made when the grant writes to it. */
  data: string;
  /** Names that a declared tool, or its arguments, may not take. */
  reserved: { tools: string[]; arguments: string[] };
  /** Finds a program by name or path. Its environment is a short list and the variables named here. */
  program(name: string, variables?: string[]): Program | undefined;
  /** Where a model's files are, or will be once the user adds it. */
  model(name: ModelName): ModelLocation;
  /** The last result of the toolset's `describe` for this id, if any. It came from a sandbox, so validate it. */
  described(id: string): { value: unknown } | { failure: Failure } | undefined;
  /** Registers a value to be masked in every result and error. */
  secret(value: string | undefined): void;
  /** Registers the password and any key inside a URL to be masked. */
  secretsIn(url: string | undefined): void;
  /**
   * The failure for an unset `${NAME}` under this key. If the toolset never asks for it, it fails all the toolset's
   * calls.
   */
  unset(key: KeyPath): Failure | undefined;
  /** A key's value before its `${NAME}`s were filled in, and the file that has it. */
  asWritten(key: KeyPath): { value: unknown; file: string };
  /** An error to throw, which names the file and line of a key and stops the program. */
  configError(key: KeyPath, happened: string, remedy: string): UsageError;
}

/** One line of `toolbox doctor`. A `warning` is something optional that is missing. */
export interface Check {
  name: string;
  status: "ok" | "warning" | "failed";
  /** What was found and, for a problem, how to fix it. */
  detail: string;
}

/** An MCP resource, or a family of them when `uri` holds `{name}`. */
export interface Resource<Settings> {
  uri: string;
  name: string;
  description: string;
  mimeType: string;
  /** Called with `{name}`, or with nothing for a fixed URI. Its text is the resource. */
  tool: AnyTool<Settings>;
  /** The names that start with, or hold, what was typed; at most 100. Runs in the sandbox. */
  names?(typed: string, context: Context<Settings>): NamedItem[] | Promise<NamedItem[]>;
  /** Offers each name in the list of resources, or in that and as a prompt too. */
  listed?: "resources" | "resources_and_prompts";
}

/** A member of a family of resources. */
export interface NamedItem {
  name: string;
  description?: string;
}

/** An MCP prompt. */
export interface Prompt {
  name: string;
  description: string;
  arguments: { name: string; description: string; required?: boolean; choices?: string[] }[];
  text(values: Record<string, string | undefined>): string;
}

/** Work that the host does for a toolset, outside the sandbox. Requests come from the sandbox, so check them. */
export interface HostService {
  /** `pathOf` gives the real path of one of the call's path arguments, and refuses any other. */
  answer(request: unknown, pathOf: (path: string) => string): unknown;
  close?(): void | Promise<void>;
}

/** How a step of background work ended: there is more to do, it is done, or another process holds the lock. */
export type StepOutcome = "more" | "done" | "blocked";

/** A folder of tools, their part of the config, and the grant that follows from it. */
export interface Toolset<Settings, Sections extends z.ZodRawShape> {
  name: string;
  summary: string;
  /** The kind of text that its tools return, which decides what is masked. By default "records": logs, rows and jobs. */
  content?: Content;
  /** "default", or the top-level config keys that turn it on. */
  on: "default" | string[];
  /** The top-level config keys that it reads. Toolsets that share a key share its schema, from `lib/`. */
  sections: Sections;
  /** Runs in the host at start-up, so it loads no engine and contacts nothing. The result must be plain data. */
  configure(config: z.output<z.ZodObject<Sections>>, host: Host): Settings;
  /** What its sandbox may do, besides reading the program and using its cache. */
  grant(settings: Settings): Partial<Grant>;
  tools: AnyTool<Settings>[];
  /** The tools to offer with these settings, if they differ from `tools`. */
  offer?(settings: Settings): AnyTool<Settings>[];
  /** Splits the toolset into named sandboxes, each with its own settings, tools and grant. */
  split?(settings: Settings): Record<string, Settings>;
  /** An id, if the tools of these settings cannot be listed until `describe` has run. */
  undescribed?(settings: Settings): string | undefined;
  /** Runs in the sandbox to find out something that `configure` needs. The toolset is then configured again. */
  describe?(context: Context<Settings>): Promise<object>;
  /** The folder that relative paths start from in its sandbox, if not its cache. */
  workingFolder?(settings: Settings): string | undefined;
  /** Files and folders that the host reads, stats and lists for any of its calls. */
  serves?(settings: Settings): string[];
  /** Folders that the path arguments of every tool may read from. */
  readRoots?(settings: Settings): string[];
  /** Whether its sandboxes collect garbage early. This takes a little more time, and about 40% less memory. */
  smallHeap?: boolean;
  /** Its own deadline in seconds, in place of the usual one. */
  timeout?(settings: Settings): number;
  hostService?(settings: Settings): HostService;
  /**
   * Works on a task from `inBackground` until `timeLeft()` runs out, in its own sandbox at low priority. It may be
   * killed at any time, so it must save its progress. It must not keep calls waiting long for a lock.
   */
  backgroundStep?(task: unknown, context: Context<Settings>): Promise<StepOutcome>;
  /**
   * Answers `parseDocument` for other toolsets. Only one toolset has this, and its grant has no network or user
   * folders.
   */
  parseDocument?(request: ParseRequest, context: Context<Settings>): Promise<ParsedDocument>;
  /** What a `Thread` that one of its tools has started can do. */
  threadWork?: ThreadWork;
  /** Tries each engine or service for `toolbox doctor`. Runs in the sandbox. */
  check?(context: Context<Settings>): Promise<Check[]>;
  resources?(settings: Settings): Resource<Settings>[];
  prompts?(settings: Settings): Prompt[];
  /** Tools for the command line alone: one named `context_export` is `toolbox context export`. */
  commands?: AnyTool<Settings>[];
}

/** A toolset of any settings, for lists of them. */
// deno-lint-ignore no-explicit-any
export type AnyToolset = Toolset<any, any>;

/** Declares a toolset. */
export function defineToolset<Settings, Sections extends z.ZodRawShape>(
  toolset: Toolset<Settings, Sections>,
): Toolset<Settings, Sections> {
  return toolset;
}

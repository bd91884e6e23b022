import type { Failure } from "#base/errors.ts";
import type { Attachment } from "#sdk/tool.ts";
import type { Grant } from "#sdk/toolset.ts";

/** What a sandbox's process and its Worker are started with. It holds no secret. */
export interface Launch {
  toolset: string;
  grant: Grant;
  workingFolder: string;
  /** See `Toolset.smallHeap`. */
  smallHeap?: boolean;
}

/** What a sandbox is told, once, before its first call. */
export interface Setup {
  launch: Launch;
  settings: unknown;
  cache: string;
  /** toolbox's own config and state, for `isSecret`. */
  own: string[];
  maxMemory: number;
  /** Whether it does background work, and so runs at low priority. */
  isBackground?: boolean;
}

/** One call, as the sandbox gets it. */
export interface Job {
  tool: string;
  input: Record<string, unknown>;
  /** Milliseconds since 1970, or Infinity. */
  deadline: number;
  maxChars: number;
}

export interface Progress {
  done: number;
  total?: number;
  message?: string;
}

/** What a tool can ask of the host. */
export type Method =
  | "read"
  | "readLinked"
  | "stat"
  | "list"
  | "expand"
  | "parseDocument"
  | "scratch"
  | "publish"
  | "ask"
  | "inBackground";

/** A finished call. The data crosses as JSON, so the host gets nothing but plain values. */
export interface JobResult {
  json: string;
  images: Attachment[];
}

export type ToSandbox =
  | { type: "setup"; setup: Setup }
  | { type: "job"; job: Job }
  | { type: "cancel" }
  | { type: "reply"; id: number; value?: unknown; failure?: Failure };

export type FromSandbox =
  | { type: "ready" }
  | { type: "request"; id: number; method: Method; args: unknown[] }
  | { type: "progress"; progress: Progress }
  | { type: "done"; result: JobResult }
  | { type: "failed"; failure: Failure }
  | { type: "crashed"; reason: string }
  | { type: "memory" };

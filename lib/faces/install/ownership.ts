// Whether an entry in a client's file starts this product. Other MCP servers are called "toolbox" too.

import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, isAbsolute, resolve } from "node:path";
import { isRecord } from "#base/json.ts";
import { SANDBOX_ARGUMENT } from "#base/roles.ts";
import { RUNTIME_FLAGS } from "#base/self.ts";
import { findProgram } from "#host/config/find_program.ts";
import { type Entry, FOLDER_VARIABLE, TOKEN_VARIABLE } from "./clients.ts";
import { type Flags, readFlags } from "./flags.ts";

/** What an entry was found to be. `rest` are the arguments that `install` does not set, such as `--structured`. */
export type Found =
  | { kind: "none" }
  | { kind: "local"; flags: Flags; rest: string[] }
  | { kind: "remote"; entry: Entry }
  | { kind: "foreign" };

const URL_KEYS = ["url", "httpUrl", "serverUrl"];
const TOKEN_PREFIX = "tbx_";
/** A text that every self-extracting build has, and one that every compiled build has. */
const SIGNATURES = ["# toolbox, self-extracting", SANDBOX_ARGUMENT];
const MAX_PROGRAM_BYTES = 512 * 1024 * 1024;

/** Identifies an entry without running it. Relative commands start at `folder`; `url` is the one being installed. */
export function identify(entry: unknown, { folder, url }: { folder: string; url?: string }): Found {
  if (entry === undefined) return { kind: "none" };
  if (!isRecord(entry)) return { kind: "foreign" };
  if ("command" in entry) return identifyLocal(entry, folder);
  const address = urlOf(entry);
  // Such as Codex's `enabled = false`, which only adjusts the entry of another scope.
  if (!address) return { kind: "args" in entry ? "foreign" : "none" };
  const isOurs = address === url || new RegExp(`\\b(${TOKEN_VARIABLE}\\b|${TOKEN_PREFIX})`).test(JSON.stringify(entry));
  return isOurs ? { kind: "remote", entry } : { kind: "foreign" };
}

/** The address of a remote server, under whichever key its client uses. */
export function urlOf(entry: Entry): string | undefined {
  return URL_KEYS.map((key) => entry[key]).find((value) => typeof value === "string");
}

function identifyLocal({ command, args = [] }: Entry, folder: string): Found {
  if (typeof command !== "string" || !Array.isArray(args)) return { kind: "foreign" };
  const words = args.map(String);
  // From a checkout, the command is `deno run FLAGS main.ts`.
  const isCheckout = ["run", ...RUNTIME_FLAGS].every((word, index) => words[index] === word);
  const scriptAt = isCheckout ? words.findIndex((word) => /\bmain\.[jt]s$/.test(word)) : -1;
  const { flags, rest: [first, ...others] } = readFlagsOrNone(words.slice(scriptAt + 1));
  const rest = first === "serve" || first === undefined ? others : [first, ...others];
  const isAsInstalled = first === "serve" && others.every((word) => word === "--structured");
  const path = command.includes("/")
    ? resolve(folder, command.replace(FOLDER_VARIABLE, "."))
    : findProgram(command)?.path;

  let isOurs: boolean;
  if (scriptAt >= 0) isOurs = isAsInstalled;
  else if (path && existsSync(path)) isOurs = isBuildOfToolbox(path);
  // The program has been moved, so only the entry's form can tell.
  else isOurs = isAsInstalled && isAbsolute(command) && basename(command) === "toolbox";
  return isOurs ? { kind: "local", flags, rest } : { kind: "foreign" };
}

function readFlagsOrNone(words: string[]): ReturnType<typeof readFlags> {
  try {
    return readFlags(words);
  } catch {
    return { flags: {}, rest: words };
  }
}

function isBuildOfToolbox(path: string): boolean {
  try {
    const info = statSync(path);
    if (!info.isFile() || info.size > MAX_PROGRAM_BYTES) return false;
    const bytes = readFileSync(path);
    return SIGNATURES.some((signature) => bytes.includes(signature));
  } catch {
    return false;
  }
}

import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Catalog } from "../catalog.ts";
import { messageOf, ToolError, UsageError } from "../errors.ts";
import { absolutePath, fileError } from "../files/paths.ts";
import { replaceFile } from "../files/replace.ts";
import { countTools, type Launch } from "../mcp/trial.ts";
import type { Options } from "../options.ts";
import { requireKind } from "../sdk/file_info.ts";
import { installedCommand } from "../self.ts";
import { type ClientName, CLIENTS, type ClientShape, type Entry, TOKEN_VARIABLE } from "./clients.ts";
import { entryIn, withEntry } from "./edit.ts";

/** What was asked for. */
export interface Request {
  client: ClientName;
  scope: "project" | "user";
  url?: string;
  dry_run: boolean;
}

/** What was done. `tools` is missing when the server was not tried. */
export interface Installed {
  client: ClientName;
  file: string;
  entry: Entry;
  changed: boolean;
  tools?: number;
}

const BOM = "\ufeff";

/** Adds toolbox to a client's file, and then starts it as that client would. */
export async function install(request: Request, { options, workspace: { project } }: Catalog): Promise<Installed> {
  const shape: ClientShape = CLIENTS[request.client];
  const inProject = request.scope === "project";
  if (inProject && shape.projectFile && !project) {
    throw new UsageError("This folder is no project", "Run this inside one, or pass --scope user");
  }
  const file = inProject && shape.projectFile ? join(project!, shape.projectFile) : shape.userFile();
  const anchor = inProject ? (shape.projectFile ? shape.projectVariable : project) : undefined;
  const { entry, launch } = request.url === undefined
    ? localServer(shape, flagsOf(options, anchor), project)
    : remoteServer(shape, request);

  if (shape.mergesScopes && project) {
    refuseClash(shape, inProject ? shape.userFile() : join(project, shape.projectFile!), entry);
  }

  const whole = readClientFile(file);
  const mark = whole.startsWith(BOM) ? BOM : "";
  const text = mark + withEntry({ path: file, text: whole.slice(mark.length), table: shape.table }, entry);
  const done = { client: request.client, file, entry, changed: text !== whole };
  if (request.dry_run) return done;
  if (done.changed) await replaceFile(file, text);
  try {
    return { ...done, tools: launch && await countTools(launch) };
  } catch (error) {
    const happened = `${file} names toolbox, but the server did not answer: ${messageOf(error)}`;
    throw new ToolError(
      "unavailable",
      happened,
      request.url ? `Check --url and ${TOKEN_VARIABLE}` : `Run "toolbox doctor"`,
    );
  }
}

/** A local entry laid over a remote one, or the reverse, would stop the client from starting at all. */
function refuseClash({ table }: ClientShape, path: string, entry: Entry): void {
  const other = entryIn({ path, text: readClientFile(path).replace(BOM, ""), table });
  if (!other?.["url" in entry ? "command" : "url"]) return;
  const kind = "url" in entry ? "local" : "remote";
  const happened = `${path} names a ${kind} toolbox, which this client would mix with the new one`;
  throw new ToolError("invalid_input", happened, "Remove that entry, or install at that scope");
}

function readClientFile(path: string): string {
  if (!existsSync(path)) return "";
  requireKind({ path, real: path }, "file");
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
  } catch (error) {
    if (!(error instanceof TypeError)) throw fileError(error, path);
    throw new ToolError("invalid_input", `${path} is not UTF-8, so it was left as it is`, "Save it as UTF-8");
  }
}

/** The common flags as they were given, with paths that hold from any folder. */
function flagsOf(options: Options, anchor: string | undefined): string[] {
  const paths = (flag: string, typed: string[]): string[] => typed.flatMap((path) => [flag, absolutePath(path)]);
  const valued = (flag: string, value: unknown): string[] => value ? [flag, String(value)] : [];
  const fromVariable = [Deno.env.get("TOOLBOX_CONFIG") ?? ""].filter(Boolean);
  return [
    ...paths("--config", options.config.length ? options.config : fromVariable),
    ...options.userConfig ? [] : ["--no-user-config"],
    ...valued("--toolsets", options.toolsets?.join(",")),
    ...valued("--write", options.write.join(",")),
    ...paths("--root", options.root),
    ...options.defaultRoots ? [] : ["--no-default-roots"],
    ...paths("--notes", options.notes),
    ...paths("--workflows", options.workflows),
    ...valued("--project", options.project === undefined ? anchor : absolutePath(options.project)),
    ...valued("--timeout", options.timeout),
    ...valued("--max-output-chars", options.maxOutputChars),
  ];
}

function localServer(shape: ClientShape, flags: string[], project = homedir()): { entry: Entry; launch: Launch } {
  const [command, ...first] = installedCommand();
  const args = [...first, "serve", ...flags];
  const filled = args.map((arg) => arg === shape.projectVariable ? project : arg);
  const cwd = shape.projectFile ? project : "/";
  return { entry: { ...shape.local, command, args }, launch: { command, args: filled, cwd } };
}

function remoteServer(shape: ClientShape, { client, url: typed }: Request): { entry: Entry; launch?: Launch } {
  if (!shape.remote) {
    throw new UsageError(`The file of ${client} can name only local servers`, "Leave out --url, or use another client");
  }
  const url = URL.parse(typed!);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UsageError("--url is no web address", "Give one such as https://tools.example.org/mcp");
  }
  if (url.username || url.password || url.search) {
    throw new UsageError(
      "--url holds a login or a query, which may be a secret",
      `Export the token as ${TOKEN_VARIABLE}`,
    );
  }
  if (url.pathname === "/") url.pathname = "/mcp";
  const token = Deno.env.get(TOKEN_VARIABLE);
  return { entry: shape.remote(url.href), launch: token ? { url, token } : undefined };
}

import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { messageOf, UsageError } from "#base/errors.ts";
import { absolutePath, isInside, realPath } from "#base/paths.ts";
import { findProject, isTooWide } from "#base/places.ts";
import { requireKind } from "#sdk/file_info.ts";
import type { Config } from "./load.ts";
import type { Caller, Options } from "./options.ts";

/** The folders that one caller works in, as real paths. */
export interface Workspace {
  project: string | undefined;
  roots: string[];
  /** Holds a cache folder for each toolset. */
  caches: string;
  /** Holds a data folder for each toolset. */
  data: string;
  /** toolbox's own config and state, which no path argument may name. */
  own: string[];
}

/** Where Claude Code and Cursor tell a server which folder is open. */
const WORKSPACE_VARIABLES = ["CLAUDE_PROJECT_DIR", "WORKSPACE_FOLDER_PATHS"];

/** Finds a caller's project and roots. Over HTTP there are no default ones. */
export function findWorkspace(config: Config, options: Options, { face, token }: Caller): Workspace {
  const { project, roots } = token?.roots || token?.project
    ? { project: token.project, roots: [token.project ?? [], token.roots ?? []].flat() }
    : serverFolders(config, options, face);
  const { places } = config;
  return {
    project,
    roots: [...new Set(roots)],
    caches: token ? join(places.cache, "tokens", token.id) : join(places.cache, "toolsets"),
    // Tokens that share a project share its memory; one with no project has a personal store.
    data: token && !project ? join(places.data, "callers", token.name) : places.data,
    own: [places.config, places.data, places.cache, ...config.files.map(realPath)],
  };
}

function serverFolders(config: Config, options: Options, face: Caller["face"]): Pick<Workspace, "project" | "roots"> {
  const named = options.project === undefined ? undefined : folderOf(options.project, "--project");
  const found = named ?? (face === "http" ? undefined : findProject());
  const [opened, ...alsoOpened] = face === "stdio" && found === undefined ? clientFolders(options) : [];
  const project = found !== undefined && isTooWide(found) ? undefined : found ?? opened;
  const temporary = face === "http" ? [] : ["/tmp", Deno.env.get("TMPDIR") || "/tmp"];
  const defaults = [
    ...project ? [project] : [],
    ...alsoOpened,
    ...temporary.map((folder) => realPath(absolutePath(folder))),
  ];
  const roots = [
    ...options.defaultRoots ? defaults.filter((folder) => !isTooWide(folder)) : [],
    ...(config.values.roots ?? []).map(realPath),
    ...options.root.map((folder) => folderOf(folder, "--root")),
  ];
  return { project, roots };
}

/** The folders that the client has open: its MCP roots, or else those that its workspace variable names. */
function clientFolders({ clientRoots = [] }: Options): string[] {
  if (clientRoots.length > 0) return clientRoots;
  return projectFolders(WORKSPACE_VARIABLES.flatMap((name) => Deno.env.get(name)?.split(",") ?? []));
}

/** The real paths of a client's folders that can be a project. The home folder and its parents cannot. */
export function projectFolders(paths: string[]): string[] {
  return paths.filter((path) => isAbsolute(path) && existsSync(path) && statSync(path).isDirectory()).map(realPath)
    .filter((folder) => !isTooWide(folder) && !isInside(realPath(homedir()), folder));
}

/** The real path of a folder that a flag names. */
export function folderOf(typed: string, flag: string): string {
  try {
    const path = absolutePath(typed);
    requireKind({ path, real: path }, "folder");
    return realPath(path);
  } catch (error) {
    throw new UsageError(`${flag}: ${messageOf(error)}`, "");
  }
}

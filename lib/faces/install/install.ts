import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { messageOf, ToolError, UsageError } from "#base/errors.ts";
import { isRecord } from "#base/json.ts";
import { fileError, isInside } from "#base/paths.ts";
import { installedCommand } from "#base/self.ts";
import { requireKind } from "#sdk/file_info.ts";
import { Catalog } from "#host/catalog/catalog.ts";
import { PROJECT_CONFIG, standingOf } from "#host/config/approvals.ts";
import { Config } from "#host/config/load.ts";
import { checkServices, type Finding } from "#host/doctor.ts";
import { replaceFile } from "#host/files/replace.ts";
import { parseCommonFlags } from "../common_flags.ts";
import { approveIfAllowed } from "../consent.ts";
import { type ClientName, CLIENTS, type ClientShape, type Entry, FOLDER_VARIABLE, TOKEN_VARIABLE } from "./clients.ts";
import { type ClientFile, entryIn, withEntry } from "./edit.ts";
import { type Flags, givenFlags, keptArguments, layOver, limitsIn, writeFlags } from "./flags.ts";
import { type Found, identify, urlOf } from "./ownership.ts";
import { countTools, type Launch } from "./trial.ts";

/** What was asked for. */
export interface Request {
  client: ClientName;
  scope: "project" | "user";
  name: string;
  url?: string;
  reset: boolean;
  dry_run: boolean;
}

/** What was done. `tools` is missing when the server was not tried. */
export interface Installed {
  client: ClientName;
  file: string;
  entry: Entry;
  changed: boolean;
  /** The arguments that were taken over from an earlier install. */
  kept: string[];
  tools?: number;
  /** The project's config, if there is one that was not passed. */
  unapproved?: string;
  /** The sources that are on and do not work. */
  problems?: Finding[];
}

/** An entry to write, and how to try it. */
interface Server {
  entry: Entry;
  launch?: Launch;
  kept: string[];
}

const BOM = "\ufeff";
const NONE: Found = { kind: "none" };

/** Adds toolbox to a client's file, and then starts it as that client would. */
export async function install(request: Request, catalog: Catalog): Promise<Installed> {
  const { options, workspace: { project } } = catalog;
  const { client, name } = request;
  const shape: ClientShape = CLIENTS[client];
  const url = request.url === undefined ? undefined : checkedUrl(request.url, client);
  const { file, otherFile } = filesOf(request, project);
  const whole = readClientFile(file);
  const mark = whole.startsWith(BOM) ? BOM : "";
  const clientFile = { path: file, text: whole.slice(mark.length), table: shape.table, name };
  const clues = { folder: project ?? homedir(), url: url?.href };
  const here = identify(entryIn(clientFile), clues);
  if (here.kind === "foreign") throw nameTaken(file, name);
  const other = otherFile ? identifyIn({ ...clientFile, path: otherFile }, clues) : NONE;
  if (other.kind === "foreign") throw nameTaken(otherFile!, name);

  const given = givenFlags(options);
  const earlier = request.reset ? NONE : earlierSettings(here, request.scope === "project" ? other : NONE);
  const isLocal = !url && earlier.kind !== "remote";
  const unapproved = isLocal && request.scope === "project" ? await addProjectConfig(given, catalog) : undefined;
  let server: Server;
  if (url) server = remoteServer(shape, url, here);
  else if (earlier.kind === "remote") server = keptRemoteServer(earlier.entry, given, file);
  else server = localServer(request, { given, earlier, project });
  const { entry, launch, kept } = server;
  if (shape.mergesScopes) refuseClash(entry, other, otherFile!);

  const text = mark + withEntry(clientFile, entry);
  // Headers or an address that the user wrote may hold secrets.
  const shown = "command" in entry ? entry : shape.remote?.(withoutSecrets(urlOf(entry)!)) ?? {};
  const done = { client, file, entry: shown, changed: text !== whole, kept, unapproved };
  if (request.dry_run) return done;
  if (done.changed) await replaceFile(file, text);
  try {
    const tools = launch && await countTools(launch);
    return {
      ...done,
      tools,
      problems: launch && "args" in launch ? await problemsOf(launch.args, catalog) : undefined,
    };
  } catch (error) {
    const happened = `${file} names toolbox, but the server did not answer: ${messageOf(error)}`;
    const remedy = "command" in entry ? `Run "toolbox doctor"` : `Check --url and ${TOKEN_VARIABLE}`;
    const withKept = `${remedy}, or pass --reset to drop ${kept.join(" ")}`;
    throw new ToolError("unavailable", happened, kept.length ? withKept : remedy);
  }
}

/** Adds the project's toolbox.toml to the flags if it is approved. Otherwise it returns that file. */
async function addProjectConfig(
  given: Flags,
  { workspace: { project }, config }: Catalog,
): Promise<string | undefined> {
  const file = project && join(project, PROJECT_CONFIG);
  if (!file || !existsSync(file)) return undefined;
  const isNamed = given.config?.includes(file);
  if (isNamed && standingOf(file, config.places) === "unknown") return undefined;
  if (!await approveIfAllowed(file, config.places)) return file;
  if (!isNamed) given.config = [...given.config ?? [], file];
}

/** The failed checks of the sources, for a server that is started with these arguments. */
async function problemsOf(args: string[], { toolsets }: Catalog): Promise<Finding[]> {
  const { options } = parseCommonFlags(args.slice(args.indexOf("serve")));
  const findings = await checkServices(
    new Catalog(toolsets, new Config(toolsets, options), options, { face: "stdio" }),
  );
  return findings.filter(({ status }) => status === "failed");
}

/** The file to write, and the file of the other scope if the new entry would hide its entry or be merged with it. */
function filesOf({ client, scope }: Request, project: string | undefined): { file: string; otherFile?: string } {
  const shape: ClientShape = CLIENTS[client];
  if (!shape.projectFile) return { file: shape.userFile() };
  const projectFile = project && join(project, shape.projectFile);
  if (scope === "user") return { file: shape.userFile(), otherFile: shape.mergesScopes ? projectFile : undefined };
  if (!projectFile) throw new UsageError("This folder is no project", "Run this inside one, or pass --scope user");
  return { file: projectFile, otherFile: shape.userFile() };
}

/** Identifies the entry of a file that is not being edited. If it cannot be parsed, the client gets nothing from it. */
function identifyIn(file: ClientFile, clues: Parameters<typeof identify>[1]): Found {
  try {
    return identify(entryIn({ ...file, text: readClientFile(file.path).replace(BOM, "") }), clues);
  } catch (error) {
    if (error instanceof ToolError) return NONE;
    throw error;
  }
}

/** What a new entry starts from: the entry that it replaces, or else the limits of the user's entry that it hides. */
function earlierSettings(replaced: Found, hidden: Found): Found {
  if (replaced.kind !== "none" || hidden.kind !== "local") return replaced;
  return { kind: "local", flags: limitsIn(hidden.flags), rest: [] };
}

function nameTaken(file: string, name: string): ToolError {
  const happened = `${file} has a server named "${name}" that is not this program, so nothing was changed`;
  return new ToolError("invalid_input", happened, "Pass --name to install under another name, or remove that entry");
}

/** A local entry laid over a remote one, or the reverse, would stop the client from starting at all. */
function refuseClash(entry: Entry, other: Found, path: string): void {
  if (other.kind !== ("command" in entry ? "remote" : "local")) return;
  const happened = `${path} names a ${other.kind} toolbox, which this client would mix with the new one`;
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

function localServer(
  { client, scope }: Request,
  { given, earlier, project }: { given: Flags; earlier: Found; project: string | undefined },
): Server {
  const shape: ClientShape = CLIENTS[client];
  const { flags: before = {}, rest = [] } = earlier.kind === "local" ? earlier : {};
  const flags = layOver(before, given);
  if (scope === "project" && !shape.projectFile && project && !given.project) {
    // This client has one entry for all projects, so an install from another project moves it there.
    const [anchor] = flags.project ?? [];
    if (!anchor || !isInside(anchor, project)) flags.project = undefined;
  }
  const kept = [...keptArguments(flags, given), ...rest];
  const anchor = shape.projectFile ? shape.projectVariable : project;
  if (scope === "project" && anchor) flags.project ??= [anchor];

  const [command, ...first] = installedCommand();
  const args = [...first, "serve", ...writeFlags(flags), ...rest];
  const folder = project ?? homedir();
  const filled = args.map((arg) => arg.replaceAll(FOLDER_VARIABLE, () => folder));
  const launch = { command, args: filled, cwd: shape.projectFile ? folder : "/" };
  return { entry: { ...shape.local, command, args }, launch, kept };
}

function remoteServer(shape: ClientShape, url: URL, replaced: Found): Server {
  const entry = shape.remote!(url.href);
  // Headers that the user added, such as a proxy's, are for that address only.
  if (replaced.kind === "remote" && urlOf(replaced.entry) === url.href && isRecord(replaced.entry.headers)) {
    entry.headers = { ...replaced.entry.headers, ...entry.headers as Entry };
  }
  const token = Deno.env.get(TOKEN_VARIABLE);
  return { entry, launch: token ? { url, token } : undefined, kept: [] };
}

/** A team's server stays as it is. It is not tried, since the token is sent only to an address that the user typed. */
function keptRemoteServer(entry: Entry, given: Flags, file: string): Server {
  if (writeFlags(given).length === 0) return { entry, kept: ["--url"] };
  const happened = `${file} names a team's server, which these flags cannot change`;
  throw new ToolError("invalid_input", happened, "Pass --reset to replace it with a local server");
}

function withoutSecrets(address: string): string {
  const url = URL.parse(address);
  return url ? url.origin + url.pathname : address;
}

function checkedUrl(typed: string, client: ClientName): URL {
  if (!("remote" in CLIENTS[client])) {
    throw new UsageError(`The file of ${client} can name only local servers`, "Leave out --url, or use another client");
  }
  const url = URL.parse(typed);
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
  return url;
}

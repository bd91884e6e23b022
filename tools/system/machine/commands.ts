// The fixed commands that the sandbox may ask for. The sandbox is not trusted, so each checks its request against the
// config before it turns it into the arguments of its script.
import { basename, dirname, posix } from "node:path";
import * as z from "zod";
import { ToolError } from "#base/errors.ts";
import { absolutePath, isInside } from "#base/paths.ts";
import { isSecretPath, secretRefusal } from "#base/secrets/files.ts";
import { checkUnitName, UNIT_PROPERTIES } from "../unit_names.ts";
import { rotationOf, rotationPrefix } from "../rotation.ts";
import type { MachineSettings, Settings } from "../settings.ts";
import { splitAtWildcard } from "../wildcard.ts";
import diskSpace from "./scripts/disk_space.sh" with { type: "text" };
import diskUsage from "./scripts/disk_usage.sh" with { type: "text" };
import folderSize from "./scripts/folder_size.sh" with { type: "text" };
import hostStatus from "./scripts/host_status.sh" with { type: "text" };
import inspectArchive from "./scripts/inspect_archive.sh" with { type: "text" };
import listBackups from "./scripts/list_backups.sh" with { type: "text" };
import listLog from "./scripts/list_log.sh" with { type: "text" };
import listUnits from "./scripts/list_units.sh" with { type: "text" };
import prelude from "./scripts/prelude.sh" with { type: "text" };
import readJournal from "./scripts/read_journal.sh" with { type: "text" };
import readLog from "./scripts/read_log.sh" with { type: "text" };
import showUnit from "./scripts/show_unit.sh" with { type: "text" };

/** What a command's request is checked against. */
export interface Scope {
  machine: MachineSettings;
  settings: Settings;
  /** The real path of one of the call's path arguments. It refuses any other. */
  pathOf(path: string): string;
}

interface Command<Request extends z.ZodType> {
  script: string;
  request: Request;
  /** The script's arguments. Throws if the request is not allowed. */
  args(request: z.output<Request>, scope: Scope): (string | number)[];
  /** Whether it keeps running when its caller stops waiting, so that a later call can get its result. */
  outlivesCall?: boolean;
}

const MAX_GLOB_DEPTH = 20;

const count = z.int().min(0);
const user = z.boolean().optional();

function command<Request extends z.ZodType>(parts: Command<Request>): Command<Request> {
  return { ...parts, script: prelude + parts.script };
}

export const COMMANDS = {
  diskSpace: command({
    script: diskSpace,
    request: z.object({ path: z.string().optional() }),
    args({ path }, scope) {
      if (path === undefined) return [];
      return [scope.settings.isConfined ? scope.pathOf(path) : typedPath(path, scope)];
    },
  }),
  diskUsage: command({
    script: diskUsage,
    request: z.object({ path: z.string(), depth: count, keep: count }),
    args: ({ path, depth, keep }, scope) => [typedPath(path, scope), depth, keep, ...scope.machine.usage],
  }),
  hostStatus: command({
    script: hostStatus,
    request: z.object({}),
    args(_request, scope) {
      if (scope.settings.isConfined) throw notConfigured("The host's status");
      return [systemdProgram("journalctl", scope)];
    },
  }),
  listBackups: command({
    script: listBackups,
    request: z.object({ path: z.string() }),
    args({ path }, { machine }) {
      if (!Object.values(machine.backups).some((backup) => backup.path === path)) throw notConfigured(path);
      const { base, patterns } = splitAtWildcard(path);
      return [base, patterns.includes("**") ? MAX_GLOB_DEPTH : Math.max(patterns.length, 1)];
    },
  }),
  folderSize: command({
    script: folderSize,
    request: z.object({ path: z.string(), maxFiles: count }),
    args: ({ path, maxFiles }, scope) => [insideBackups(path, scope), maxFiles],
  }),
  inspectArchive: command({
    script: inspectArchive,
    request: z.object({ path: z.string(), version: z.string() }),
    args: ({ path, version }, scope) => [insideBackups(path, scope), version],
    outlivesCall: true,
  }),
  listLog: command({
    script: listLog,
    request: z.object({ path: z.string() }),
    args: ({ path }, scope) => [logFile(path, scope), rotationPrefix(basename(path))],
  }),
  readLog: command({
    script: readLog,
    request: z.object({ path: z.string(), length: count, end: count.optional() }),
    args: ({ path, length, end }, scope) => [logFile(path, scope), length, end ?? ""],
  }),
  readJournal: command({
    script: readJournal,
    request: z.object({ unit: z.string(), user, count, cursor: z.string().default("") }),
    args: ({ unit, user, count, cursor }, scope) => [
      ...[systemdProgram("journalctl", scope), scope.machine.journal ?? ""],
      ...[manager(user), checkUnitName(unit), count, cursor],
    ],
  }),
  showUnit: command({
    script: showUnit,
    request: z.object({ unit: z.string(), user }),
    args: ({ unit, user }, scope) => [
      ...[systemdProgram("systemctl", scope), systemdProgram("journalctl", scope)],
      ...[manager(user), checkUnitName(unit), UNIT_PROPERTIES.join(",")],
    ],
  }),
  listUnits: command({
    script: listUnits,
    request: z.object({ which: z.enum(["troubled", "installed"]), user }),
    args: ({ which, user }, scope) => [systemdProgram("systemctl", scope), manager(user), which],
  }),
};

export type CommandName = keyof typeof COMMANDS;
export type RequestOf<Name extends CommandName> = z.input<typeof COMMANDS[Name]["request"]>;

/** Checks a request, and gives the script to run for it. */
export function prepare(
  name: CommandName,
  request: unknown,
  scope: Scope,
): { script: string; args: string[]; outlivesCall?: boolean } {
  const chosen: Command<z.ZodType> = COMMANDS[name];
  return { ...chosen, args: chosen.args(chosen.request.parse(request), scope).map(String) };
}

function manager(user: boolean | undefined): string {
  return user ? "user" : "system";
}

/** On this machine, only the program on the user's own PATH is used. */
function systemdProgram(name: "systemctl" | "journalctl", { machine, settings }: Scope): string {
  return machine.ssh ? name : settings.programs[name]?.path ?? "";
}

/** A path that the caller gave, in a form that no program takes for an option. */
function typedPath(path: string, { machine, settings }: Scope): string {
  if (!machine.ssh) return absolutePath(path, settings.base);
  return path.startsWith("/") ? path : `./${path.replace(/^~(\/|$)/, "")}`;
}

function insideBackups(path: string, { machine }: Scope): string {
  if (isSecretPath(path, [])) throw secretRefusal(path);
  const bases = Object.values(machine.backups).map((backup) => splitAtWildcard(backup.path).base);
  const isInsideBase = (base: string): boolean => isInside(posix.resolve("/", path), posix.resolve("/", base));
  if (bases.some((base) => path.startsWith(base) && isInsideBase(base))) return path;
  throw notConfigured(path);
}

function logFile(path: string, { machine }: Scope): string {
  if (isSecretPath(path, [])) throw secretRefusal(path);
  const isRotationOf = (log: string): boolean =>
    dirname(log) === dirname(path) && rotationOf(basename(log), basename(path)) !== undefined;
  if (Object.values(machine.logs).some((log) => log === path || isRotationOf(log))) return path;
  throw notConfigured(path);
}

function notConfigured(what: string): ToolError {
  return new ToolError("denied", `${what} is not open to this caller`, "Check the config under [system]");
}

import * as z from "zod";
import { type Failure, toFailure, ToolError } from "#base/errors.ts";
import { suggest } from "#base/nearest.ts";
import { configBytes, configPath, configPaths, configSeconds, type Host } from "#sdk";
import type { Program } from "#sdk/programs.ts";
import { type Endpoint, endpointFrom } from "#clients/http/mod.ts";

// A nightly job may start late, or run long.
const USUAL_MAX_AGE_SECONDS = 26 * 3_600;
const USER_BUS_VARIABLES = ["XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"];
const SSH_VARIABLES = ["SSH_AUTH_SOCK", "KRB5CCNAME", "XDG_RUNTIME_DIR"];

/** The values of `host` that mean this machine, and every machine. */
export const LOCAL = "local";
export const ALL = "all";

const siteKeys = z.strictObject({
  url: z.string(),
  status: z.int().min(100).max(599).optional().describe("The one status that counts as up"),
  contains: z.string().optional().describe("Text that the page must hold"),
  ca: configPath.optional(),
});

const backupKeys = z.strictObject({
  path: configPath,
  unit: z.string().optional(),
  user: z.boolean().optional().describe("Whether the unit is the user's own"),
  max_age: configSeconds.optional(),
  min_size: configBytes().optional(),
});

// A path on another host is not resolved here. A relative one starts at the login's home folder.
const farPath = z.string().min(1).transform((path) => path.replace(/^(?:~(?:\/|$)|(?!\/))/, "./"));

const hostKeys = z.strictObject({
  ssh: z.string().regex(/^[^\s-]\S*$/, `Give a name such as "nas", "me@nas" or "ssh://me@nas:2222"`)
    .describe("Anything that ssh takes as its destination"),
  logs: z.record(z.string(), farPath).optional(),
  backups: z.record(z.string(), z.union([farPath, backupKeys.extend({ path: farPath })])).optional(),
  usage: z.union([z.array(farPath), farPath.transform((path) => [path])]).optional()
    .describe("Folders that disk_usage may measure there"),
});

/** The `[system]` section. */
export const systemSection = z.strictObject({
  logs: z.record(z.string(), configPath).optional(),
  journal: configPath.optional().describe("A folder of journal files, in place of this host's"),
  sites: z.record(z.string(), z.union([z.string(), siteKeys])).optional(),
  backups: z.record(z.string(), z.union([configPath, backupKeys])).optional(),
  usage: configPaths.optional().describe("Folders besides the roots that disk_usage may measure"),
  hosts: z.record(z.string(), hostKeys).optional().describe("Other machines, reached over ssh"),
}).optional();

/** A site to check, or the reason why it cannot be. */
export type Site = { endpoint: Endpoint; target: string; status?: number; contains?: string } | { problem: Failure };

export interface Backup {
  /** A file, a folder of backups, or a glob. */
  path: string;
  unit?: string;
  user: boolean;
  maxAgeSeconds: number;
  minBytes: number;
}

/** What the config says of one machine. */
export interface MachineSettings {
  name: string;
  /** Its ssh destination. This machine has none. */
  ssh?: string;
  logs: Record<string, string>;
  backups: Record<string, Backup>;
  /** The folders that `disk_usage` may measure. */
  usage: string[];
  journal?: string;
}

export interface Settings {
  local: MachineSettings;
  /** The other hosts that this caller may reach. */
  hosts: MachineSettings[];
  /** Whether the config has other hosts, whoever may reach them. */
  hasHosts: boolean;
  /** Whether the caller is a token without --system-wide, which may use only this machine and its own roots. */
  isConfined: boolean;
  /** Where a relative path starts, if not at the working folder. */
  base?: string;
  sites: Record<string, Site>;
  programs: Partial<Record<"sh" | "ssh" | "systemctl" | "journalctl", Program>>;
}

/** Turns the section into settings, and finds the programs that the host will run. */
export function settingsFrom(section: z.output<typeof systemSection>, host: Host): Settings {
  const { logs = {}, journal, sites = {}, backups = {}, usage = [], hosts = {} } = section ?? {};
  const isConfined = host.token !== undefined && !host.token.systemWide;
  const others = Object.entries(hosts).map(([name, keys]) => otherHostFrom(name, keys, host));
  // On the command line the user types the folder, so any will do.
  const measurable = [...host.roots, ...isConfined ? [] : usage, ...host.commandLine ? ["/"] : []];
  return {
    local: { name: LOCAL, logs, journal, backups: mapValues(backups, backupFrom), usage: measurable },
    hosts: isConfined ? [] : others,
    hasHosts: others.length > 0,
    isConfined,
    base: host.token && host.roots[0],
    sites: mapValues(sites, (site, name) => siteFrom(name, typeof site === "string" ? { url: site } : site, host)),
    programs: {
      sh: host.program("/bin/sh", USER_BUS_VARIABLES),
      ssh: others.length > 0 ? host.program("ssh", SSH_VARIABLES) : undefined,
      systemctl: host.program("systemctl"),
      journalctl: host.program("journalctl"),
    },
  };
}

function otherHostFrom(name: string, keys: z.output<typeof hostKeys>, host: Host): MachineSettings {
  if (name === LOCAL || name === ALL) {
    throw host.configError(["system", "hosts", name], `no host may be called "${name}"`, "Choose another name");
  }
  const { ssh, logs = {}, backups = {}, usage = [] } = keys;
  return { name, ssh, logs, backups: mapValues(backups, backupFrom), usage };
}

function mapValues<From, To>(all: Record<string, From>, change: (value: From, name: string) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(all).map(([name, value]) => [name, change(value, name)]));
}

function siteFrom(name: string, { url, ca, status, contains }: z.output<typeof siteKeys>, host: Host): Site {
  const problem = host.unset(["system", "sites", name]);
  if (problem) return { problem };
  const address = URL.parse(url.includes("://") ? url : `https://${url}`);
  if (!address || !/^https?:$/.test(address.protocol)) {
    const remedy = `Give one such as "https://example.org/health"`;
    throw host.configError(["system", "sites", name], `the site "${name}" has no HTTP address`, remedy);
  }
  try {
    const endpoint = endpointFrom({ service: name, variable: "url" }, { url: address.href, ca }, host);
    return {
      endpoint: { ...endpoint, url: address.origin },
      target: address.pathname + address.search,
      status,
      contains,
    };
  } catch (error) {
    return { problem: toFailure(error) };
  }
}

function backupFrom(written: string | z.output<typeof backupKeys>): Backup {
  const keys = typeof written === "string" ? { path: written } : written;
  const { path, unit, user = false, max_age = USUAL_MAX_AGE_SECONDS, min_size = 0 } = keys;
  return { path, unit, user, maxAgeSeconds: max_age, minBytes: min_size };
}

/** The configured item of this name, or all of them when there is no name. */
export function chosen<Item>(all: Record<string, Item>, name: string | undefined, noun: string): [string, Item][] {
  const entries = Object.entries(all).filter(([key]) => name === undefined || key === name);
  if (entries.length > 0) return entries;
  throw new ToolError("not_found", `No ${noun} is called "${name}"`, suggest(name ?? "", Object.keys(all)));
}

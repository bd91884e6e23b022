import * as z from "zod";
import { type Failure, toFailure, ToolError } from "#base/errors.ts";
import { suggest } from "#base/nearest.ts";
import { configBytes, configPath, configSeconds, type Host } from "#sdk";
import type { Program } from "#sdk/programs.ts";
import { type Endpoint, endpointFrom } from "#clients/http/mod.ts";

// A nightly job may start late, or run long.
const USUAL_MAX_AGE_SECONDS = 26 * 3_600;
const USER_BUS_VARIABLES = ["XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"];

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

/** The `[system]` section. */
export const systemSection = z.strictObject({
  logs: z.record(z.string(), configPath).optional(),
  journal: configPath.optional().describe("A folder of journal files, in place of this host's"),
  sites: z.record(z.string(), z.union([z.string(), siteKeys])).optional(),
  backups: z.record(z.string(), z.union([configPath, backupKeys])).optional(),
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

export interface Settings {
  logs: Record<string, string>;
  journal?: string;
  sites: Record<string, Site>;
  backups: Record<string, Backup>;
  systemctl?: Program;
  journalctl?: Program;
}

/** Turns the section into settings, and finds systemd's programs. */
export function settingsFrom(section: z.output<typeof systemSection>, host: Host): Settings {
  const { logs = {}, journal, sites = {}, backups = {} } = section ?? {};
  return {
    logs,
    journal,
    sites: mapValues(sites, (site, name) => siteFrom(name, typeof site === "string" ? { url: site } : site, host)),
    backups: mapValues(backups, (backup) => backupFrom(typeof backup === "string" ? { path: backup } : backup)),
    systemctl: host.program("systemctl", USER_BUS_VARIABLES),
    journalctl: host.program("journalctl"),
  };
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

function backupFrom(keys: z.output<typeof backupKeys>): Backup {
  const { path, unit, user = false, max_age = USUAL_MAX_AGE_SECONDS, min_size = 0 } = keys;
  return { path, unit, user, maxAgeSeconds: max_age, minBytes: min_size };
}

/** The configured item of this name, or all of them when there is no name. */
export function chosen<Item>(all: Record<string, Item>, name: string | undefined, noun: string): [string, Item][] {
  const entries = Object.entries(all).filter(([key]) => name === undefined || key === name);
  if (entries.length > 0) return entries;
  throw new ToolError("not_found", `No ${noun} is called "${name}"`, suggest(name ?? "", Object.keys(all)));
}

// What the user has allowed a project's config file to grant. A cloned repository can plant such a file, or change it.
import { hash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "#base/errors.ts";
import { isRecord } from "#base/json.ts";
import type { Places } from "#base/places.ts";
import { replaceFile } from "../files/replace.ts";
import { envFilesOf, readLayer } from "./layer.ts";
import { readEnvFile } from "./variables.ts";

/** The config file that `init` writes, and that `install` looks for. */
export const PROJECT_CONFIG = "toolbox.toml";

/** What is kept of an approval. Both are hashes, since a config may hold a secret. */
interface Approval {
  version: 1;
  grants: string;
  /** The hash of the whole file, if `init` wrote it. */
  written?: string;
}

/** The keys that grant nothing. Every other key counts, so that a new one is safe by default. */
const HARMLESS = /^(timeout|max_output_chars|tools\.[^.]+\.(description|params\.[^.]+\.description|sql\.max_rows))$/;
const SECRET_KEY = /(password|token|secret_key|access_key)$/;
const VARIABLE = /\$\{(\w+)\}/g;
const LOGIN_IN_URL = /(?<=:\/\/)[^/]*@/;

/** A line for each thing that a config file grants: its programs, roots, addresses and the like. */
export function grantsOf(file: string): string[] {
  const layer = readLayer(file);
  const fromProject = new Map(envFilesOf(layer).flatMap(readEnvFile));
  const linesOf = (value: unknown, key: string): string[] => {
    if (HARMLESS.test(key)) return [];
    if (isRecord(value)) {
      const entries = Object.entries(value);
      if (entries.length === 0) return key ? [`[${key}]`] : [];
      return entries.flatMap(([name, inner]) => linesOf(inner, (key && `${key}.`) + quotedIfOdd(name)));
    }
    const written = JSON.stringify(value);
    // The project's env files can change an address, so their values count too. A new password grants nothing new.
    const filled = SECRET_KEY.test(key) ? written : written.replace(VARIABLE, (whole, name) => {
      const text = fromProject.get(name)?.replace(LOGIN_IN_URL, "");
      return text === undefined || /TOKEN|SECRET|PASS|KEY/.test(name) && !/\.(url|ssh)$/.test(key) ? whole : text;
    });
    return [`${key} = ${written}${filled === written ? "" : `, now ${JSON.stringify(filled.slice(1, -1))}`}`];
  };
  return linesOf(layer.values, "").sort();
}

function quotedIfOdd(name: string): string {
  return /^[\w-]+$/.test(name) ? name : JSON.stringify(name).replaceAll(".", "\\u002e");
}

/** Whether a file grants what was approved. It is "unknown" if nothing ever was. */
export function standingOf(file: string, places: Places): "approved" | "changed" | "unknown" {
  const approval = readApproval(file, places);
  if (!approval) return "unknown";
  return approval.grants === hashOfGrants(file) ? "approved" : "changed";
}

/** Whether a file is still exactly what `init` wrote. */
export function isAsWritten(file: string, places: Places): boolean {
  return readApproval(file, places)?.written === hash("sha256", readFileSync(file));
}

/** Records that a file may grant what it grants now. */
export async function approve(file: string, places: Places, { isWritten = false } = {}): Promise<void> {
  const written = isWritten ? hash("sha256", readFileSync(file)) : undefined;
  const approval: Approval = { version: 1, grants: hashOfGrants(file), written };
  await replaceFile(recordOf(file, places), `${JSON.stringify(approval)}\n`, 0o600);
}

/** Stops a server whose config has changed since it was approved. One that the user names by hand needs no approval. */
export function refuseChanged(files: string[], places: Places): void {
  const changed = files.find((file) => standingOf(file, places) === "changed");
  if (!changed) return;
  const happened = `${changed} is refused, since its programs, roots or addresses have changed since it was approved`;
  throw new UsageError(happened, `Run "toolbox init" in a terminal there, to see what it grants and approve it`);
}

function hashOfGrants(file: string): string {
  return hash("sha256", grantsOf(file).join("\n"));
}

function readApproval(file: string, places: Places): Partial<Approval> | undefined {
  const record = recordOf(file, places);
  if (!existsSync(record)) return undefined;
  try {
    return { ...JSON.parse(readFileSync(record, "utf8")) };
  } catch {
    return {};
  }
}

/** The record is keyed by the path as given, so that replacing the file with a link does not escape the check. */
function recordOf(file: string, { data }: Places): string {
  return join(data, "approvals", `${hash("sha256", file)}.json`);
}

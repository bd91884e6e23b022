import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "#base/errors.ts";

/** A file or folder that was left out, and why. */
export interface Skipped {
  path: string;
  reason: string;
}

/** Which of a folder's entries count. */
export interface Selector {
  wants(path: string, kind: "file" | "folder"): boolean;
  /** The selector for a folder that holds these names, when it brings rules of its own. */
  inside?(folder: string, names: string[]): Selector;
  /** Whether a change to this file can change which others count. */
  holdsRules?(path: string): boolean;
  /** Where such files lie in a folder that is not walked, such as ".git/info". It starts at any folder that is. */
  ruleFolder?: string;
}

/** The files found, each with its stamp, and what could not be looked at. */
export interface Listing {
  stamps: Map<string, number>;
  skipped: Skipped[];
  /** The folders in which a change can matter. */
  folders: Set<string>;
}

/** Lists the wanted files under some folders. It follows no link, so it cannot loop or leave them. */
export function walk(folders: string[], selector: Selector): Listing {
  const listing: Listing = { stamps: new Map(), skipped: [], folders: new Set() };
  const waiting = folders.map((folder): [string, Selector] => [folder, selector]);
  const aboveRules = selector.ruleFolder?.split("/")[0];
  for (const [folder, outer] of waiting) {
    try {
      const entries = [...Deno.readDirSync(folder)];
      const inner = outer.inside?.(folder, entries.map(({ name }) => name)) ?? outer;
      const prefix = join(folder, "/");
      listing.folders.add(folder);
      if (entries.some(({ name }) => name === aboveRules)) addRuleFolder(listing, prefix + selector.ruleFolder);
      for (const { name, isDirectory, isSymlink } of entries) {
        const path = prefix + name;
        if (isSymlink) {
          if (inner.wants(path, "folder")) {
            listing.skipped.push({ path, reason: "it is a link, which is not followed" });
          }
        } else if (isDirectory) {
          if (inner.wants(path, "folder")) waiting.push([path, inner]);
        } else if (inner.wants(path, "file")) addFile(listing, path);
      }
    } catch (error) {
      listing.skipped.push({ path: folder, reason: reasonFor(error) });
    }
  }
  return listing;
}

function addRuleFolder({ folders }: Listing, path: string): void {
  if (existsSync(path) && Deno.lstatSync(path).isDirectory) folders.add(path);
}

function addFile({ stamps, skipped }: Listing, path: string): void {
  try {
    const info = Deno.lstatSync(path);
    if (info.isFile) stamps.set(path, stampOf(info));
    else skipped.push({ path, reason: "it is not a regular file" });
  } catch (error) {
    skipped.push({ path, reason: reasonFor(error) });
  }
}

/** A number that changes when a file does, even if its size and its time of modification are put back. */
export function stampOf({ size, mtime, ctime, ino, blocks }: Deno.FileInfo): number {
  // A cloud drive can download a file and change nothing else about it.
  const isOnDisk = blocks === 0 ? 0 : 1;
  return isOnDisk + (ctime?.getTime() ?? 0) * 1_021 + (mtime?.getTime() ?? 0) * 509 + size * 7_919 +
    (ino ?? 0) % 1e9 * 31;
}

/** Why the system refused a file. */
export function reasonFor(error: unknown): string {
  if (error instanceof Deno.errors.NotFound) return "it does not exist";
  return `it cannot be read: ${messageOf(error).replace(/ \(os error \d+\).*/s, "").toLowerCase()}`;
}

// The files that the user keeps out of recall: by `exclude` in the config, or by "Excluded files" in Obsidian.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import picomatch from "picomatch";
import { isInside } from "#base/paths.ts";

/** Tests a whole path. A folder is tested with and without a last slash. */
type Rule = (path: string) => boolean;

const OBSIDIAN_SETTINGS = ".obsidian/app.json";

/** Whether a change to this file can change what is excluded. */
export function holdsExclusions(path: string): boolean {
  return path.endsWith(`/${OBSIDIAN_SETTINGS}`) || path.endsWith("/.obsidian");
}

/** A test for whether a path under the notes folders is excluded. It reads each vault's settings once. */
export function exclusionTest(patterns: string[], roots: string[]): (path: string, kind: "file" | "folder") => boolean {
  const byFolder = new Map<string, Rule[]>();
  const rulesIn = (folder: string): Rule[] => {
    if (!byFolder.has(folder)) {
      const isRoot = roots.includes(folder);
      if (!isRoot && !roots.some((root) => isInside(folder, root))) return [];
      const outer = isRoot ? patterns.map((pattern) => globRule(pattern, folder)) : rulesIn(dirname(folder));
      byFolder.set(folder, [...outer, ...obsidianFilters(folder).map((filter) => obsidianRule(filter, folder))]);
    }
    return byFolder.get(folder)!;
  };
  return (path, kind) =>
    rulesIn(path.slice(0, path.lastIndexOf("/"))).some((rule) => rule(path) || kind === "folder" && rule(`${path}/`));
}

/** As in `.gitignore`, a pattern with no slash fits a name at any depth, and a folder takes all that it holds. */
function globRule(pattern: string, root: string): Rule {
  const bare = (isInside(pattern, root) ? pattern.slice(root.length) : pattern).replace(/\/$/, "");
  const glob = bare.includes("/") ? bare.replace(/^\.?\//, "") : `**/${bare}`;
  const fits = picomatch([glob, `${glob}/**`].filter(Boolean), { dot: true, nocase: true, nonegate: true });
  return (path) => fits(path.slice(root.length + 1).replace(/\/$/, ""));
}

/** Obsidian takes a filter between slashes as a regular expression, and any other as the start of a path. */
function obsidianRule(filter: string, vault: string): Rule {
  const inVault = (path: string): string => path.slice(vault.length + 1);
  if (!/^\/.+\/$/.test(filter)) return (path) => inVault(path).toLowerCase().startsWith(filter.toLowerCase());
  try {
    const expression = new RegExp(filter.slice(1, -1), "i");
    return (path) => expression.test(inVault(path));
  } catch {
    return () => false;
  }
}

function obsidianFilters(folder: string): string[] {
  const file = join(folder, OBSIDIAN_SETTINGS);
  try {
    if (!existsSync(file) || !Deno.statSync(file).isFile) return [];
    const filters: unknown[] = JSON.parse(Deno.readTextFileSync(file).trim()).userIgnoreFilters ?? [];
    return filters.flatMap((filter) => typeof filter === "string" && filter.trim() || []);
  } catch {
    // Obsidian too goes on with its defaults when it cannot read its settings.
    return [];
  }
}

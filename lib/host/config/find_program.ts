import { delimiter, isAbsolute, join } from "node:path";
import type { Program } from "#sdk/programs.ts";

const USUAL_VARIABLES = ["PATH", "HOME", "USER", "LANG", "LC_ALL", "TZ"];

/** Those of the named variables that are set. */
export function pickVariables(names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, Deno.env.get(name)!]).filter(([, value]) => value));
}

/**
 * Finds a program by absolute path or on PATH. Relative PATH entries are skipped: a cloned repository could fill them.
 */
export function findProgram(name: string, variables: string[] = []): Program | undefined {
  const folders = (Deno.env.get("PATH") ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const path = (isAbsolute(name) ? [name] : folders.map((folder) => join(folder, name))).find(isExecutable);
  return path === undefined ? undefined : { path, env: pickVariables([...USUAL_VARIABLES, ...variables]) };
}

function isExecutable(path: string): boolean {
  try {
    const { isFile, mode } = Deno.statSync(path);
    return isFile && ((mode ?? 0) & 0o111) !== 0;
  } catch {
    return false;
  }
}

// The env files of a project, which is not trusted: nothing is read that lies outside it.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { isInside, realPath } from "#base/paths.ts";
import { readEnvFile } from "#host/config/variables.ts";
import { interpolate } from "./interpolation.ts";

/** A variable of one of the project's env files. */
export interface Variable {
  name: string;
  /** With other variables filled in. */
  value: string;
  file: string;
}

const USUAL_ENV_FILES = [".env", ".env.local"];

/** Whether a path is a file of the project, after links are followed. */
export function isProjectFile(path: string, project: string): boolean {
  return existsSync(path) && isInside(realPath(path), project) && statSync(path).isFile();
}

/** The variables of some env files, in order. A value may use those before it. */
export function variablesIn(files: string[], project: string): Variable[] {
  const variables: Variable[] = [];
  const lookup = (name: string): string | undefined =>
    Deno.env.get(name) ?? variables.findLast((variable) => variable.name === name)?.value;
  for (const file of files.filter((file) => isProjectFile(file, project))) {
    for (const [name, written = ""] of readEnvFile(file)) {
      // A lone "$" is more often part of a password than the start of a name.
      variables.push({ name, value: written.includes("${") ? interpolate(written, lookup) : written, file });
    }
  }
  return variables;
}

/** The variables of the env files at the top of a project. */
export function projectVariables(project: string): Variable[] {
  return variablesIn(USUAL_ENV_FILES.map((name) => join(project, name)), project);
}

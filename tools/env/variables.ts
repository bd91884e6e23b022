import { existsSync } from "node:fs";
import { messageOf, ToolError } from "#base/errors.ts";
import { readSettingsFile } from "#sdk/settings_file.ts";
import type { App } from "./apps.ts";
import { type Assignment, type EnvFile, parseEnvFile } from "./parse.ts";

/** A variable's effective value, the file that sets it, and the files that it overrides. */
export interface Variable extends Assignment {
  file: string;
  overrides: string[];
}

/** The combined contents of an app's files. */
export interface Loaded {
  variables: Map<string, Variable>;
  /** What the example assigns, if there is one. */
  example?: Map<string, Variable>;
  optional: string[];
  /** What is wrong with the files themselves. */
  problems: string[];
}

const LISTED_LINES = 10;

/** The text of an env file. */
export function readEnvText(path: string): string {
  try {
    return readSettingsFile(path);
  } catch (error) {
    throw new ToolError(existsSync(path) ? "invalid_input" : "not_found", messageOf(error), "");
  }
}

/** Reads an app's files again. Each file overrides the ones before it. */
export function loadApp({ files, example, named }: App): Loaded {
  const problems: string[] = [];
  const read = (paths: string[]): [string, EnvFile][] =>
    paths.flatMap((path) => {
      if (existsSync(path)) return [[path, parseEnvFile(readEnvText(path))]];
      if (named || path === example) problems.push(`${path} does not exist`);
      return [];
    });
  const model = read(example ? [example] : []);
  const wanted = layered(model, [], problems);
  const optional = model.flatMap(([, { commented }]) => commented);
  const variables = layered(read(files), [...wanted.keys(), ...optional], problems);
  return { variables, example: model.length ? wanted : undefined, optional, problems };
}

/** The variables of some files. A doubtful name that is not `known` counts as an unreadable line, and is never shown. */
export function layered(files: [string, EnvFile][], known: string[], problems: string[]): Map<string, Variable> {
  const variables = new Map<string, Variable>();
  const trusted = new Set(known);
  for (const [file, { assignments, unreadable }] of files) {
    const lines = [...unreadable];
    for (const assignment of assignments) {
      if (assignment.doubtful && !trusted.has(assignment.name)) {
        lines.push(assignment.line);
        continue;
      }
      if (assignment.value.includes("\ufffd")) problems.push(`${file}, line ${assignment.line}: save it as UTF-8`);
      const under = variables.get(assignment.name);
      const overrides = under && under.file !== file ? [...under.overrides, under.file] : under?.overrides ?? [];
      variables.set(assignment.name, { ...assignment, file, overrides });
    }
    if (lines.length === 0) continue;
    const listed = lines.sort((a, b) => a - b).slice(0, LISTED_LINES).join(", ");
    const where = lines.length === 1 ? `line ${listed}` : `lines ${listed}${lines.length > LISTED_LINES ? ", …" : ""}`;
    problems.push(`${file}, ${where}: not NAME=value. Put a value of several lines in quotes, and close them`);
  }
  return variables;
}

// Finds a project's decision records, and a long file of agent instructions.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { isInside, realPath } from "#base/paths.ts";
import { isProjectFile } from "./project_files.ts";

const PARENTS = ["", "docs", "doc", "docs/architecture", "doc/architecture", "architecture"];
const DECISION_FOLDER = /^(adrs?|decisions|decision-records|architecture-decisions)$/i;
/** An agent reads all of CLAUDE.md in each conversation. Past this size, its sections are better fetched on demand. */
const LONG_INSTRUCTIONS_BYTES = 4_000;

/** The folders that hold decision records, relative to the project. */
export function decisionFolders(project: string): string[] {
  return PARENTS.flatMap((parent) =>
    namesIn(join(project, parent)).filter((name) => DECISION_FOLDER.test(name)).map((name) => join(parent, name))
  ).filter((folder) => {
    const path = join(project, folder);
    return isInside(realPath(path), project) && namesIn(path).some((name) => /\.(md|adoc|rst)$/i.test(name));
  });
}

/** CLAUDE.md, if it is long. */
export function longInstructions(project: string): string[] {
  const file = join(project, "CLAUDE.md");
  return isProjectFile(file, project) && statSync(file).size > LONG_INSTRUCTIONS_BYTES ? ["CLAUDE.md"] : [];
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}

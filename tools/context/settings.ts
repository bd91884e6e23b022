import { join } from "node:path";
import * as z from "zod";
import { realPath } from "#base/paths.ts";
import { configPaths, type Host } from "#sdk";
import { identify, type ProjectId } from "./project_id.ts";

/** The keys under `[context]`. */
export const contextSection = z.strictObject({
  workflows: configPaths.optional().describe("Folders of workflows, or Markdown files whose sections are workflows"),
}).optional();

/** Where a project's memory and workflows are. */
export interface Settings {
  project: ProjectId;
  /** The SQLite file, in a folder of its own. */
  database: string;
  /** Real paths. */
  workflows: string[];
  commandLine: boolean;
}

/** Finds the project's store, without opening it. */
export function settingsFrom(config: z.output<typeof contextSection>, host: Host): Settings {
  const project = identify(host.project);
  const workflows = [...config?.workflows ?? [], ...host.flags.workflows].map(realPath);
  const database = join(host.data, project.store, "memory.db");
  return { project, database, workflows: [...new Set(workflows)], commandLine: host.commandLine };
}

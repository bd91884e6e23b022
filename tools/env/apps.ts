import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import * as z from "zod";
import { ToolError } from "#base/errors.ts";
import { suggest } from "#base/nearest.ts";
import { realPath } from "#base/paths.ts";
import { configPath, configPaths, type Host } from "#sdk";

/** The keys under `[env.NAME]`. */
export const envSection = z.record(
  z.string(),
  z.strictObject({
    files: configPaths.optional().describe("The app's env files; a later one overrides an earlier"),
    example: configPath.optional().describe("The file that lists the names that the app needs"),
  }),
).optional();

/** An app and its files, as real paths. */
export interface App {
  name: string;
  folder: string;
  files: string[];
  example?: string;
  /** Whether the user named the files. If so, a missing file is reported. */
  named: boolean;
}

/** The apps, and where other env files may be compared. */
export interface Settings {
  apps: App[];
  project?: string;
  roots: string[];
  commandLine: boolean;
}

// In the order in which Next.js, Vite and dotenv-flow apply them.
const USUAL_FILES = [".env", ".env.development", ".env.local", ".env.development.local"];
const USUAL_EXAMPLES = [
  ".env.example",
  ".env.sample",
  ".env.template",
  ".env.dist",
  ".env.local.example",
  "env.example",
];
/** Folders that hold no app, and none of its code. */
export const SKIPPED_FOLDER = /^(\..*|node_modules|vendor|dist|build|target|venv|__pycache__)$/;
const MAX_DEPTH = 3;
const MAX_FOLDERS = 2_000;

/** The apps that the config names; if it names none, each folder of the project that has an env file. */
export function settingsFrom(config: z.output<typeof envSection>, host: Host): Settings {
  const { project, roots, commandLine } = host;
  const named = Object.entries(config ?? {}).map(([name, { files, example }]): App => {
    const anchor = files?.[0] ?? example;
    if (!anchor) throw host.configError(["env", name], `the app "${name}" names no file`, `Add files = [".env"]`);
    const usual = appIn(dirname(anchor), name);
    return {
      name,
      folder: usual.folder,
      files: files?.map(realPath) ?? usual.files,
      example: example ? realPath(example) : usual.example,
      named: files !== undefined,
    };
  });
  return { apps: named.length || !project ? named : findApps(project), project, roots, commandLine };
}

function appIn(folder: string, name: string): App {
  const example = USUAL_EXAMPLES.map((file) => join(folder, file)).find((path) => existsSync(path));
  const files = USUAL_FILES.map((file) => realPath(join(folder, file)));
  return { name, folder: realPath(folder), files, example: example && realPath(example), named: false };
}

function findApps(project: string): App[] {
  const folders = [{ path: project, depth: 0 }];
  const found: string[] = [];
  for (const { path, depth } of folders) {
    for (const entry of entriesOf(path)) {
      if (!entry.isDirectory()) {
        if ([...USUAL_FILES, ...USUAL_EXAMPLES].includes(entry.name) && !found.includes(path)) found.push(path);
      } else if (depth < MAX_DEPTH && folders.length < MAX_FOLDERS && !SKIPPED_FOLDER.test(entry.name)) {
        folders.push({ path: join(path, entry.name), depth: depth + 1 });
      }
    }
  }
  const isUnique = (folder: string): boolean =>
    found.filter((other) => basename(other) === basename(folder)).length < 2;
  return found.sort().map((folder) =>
    appIn(folder, isUnique(folder) ? basename(folder) : relative(project, folder) || ".")
  );
}

function entriesOf(folder: string): { name: string; isDirectory(): boolean }[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** The app of this name, in any letter case. */
export function appNamed({ apps }: Settings, name: string): App | undefined {
  return apps.find((app) => app.name === name) ?? apps.find((app) => app.name.toLowerCase() === name.toLowerCase());
}

/** The app that was asked for, or all of them. */
export function chosenApps(settings: Settings, name?: string): App[] {
  if (settings.apps.length === 0) {
    const remedy = "Pass --project, or name its files under [env.NAME] in the config";
    throw new ToolError("not_found", "No app with an env file was found", remedy);
  }
  if (!name) return settings.apps;
  const app = appNamed(settings, name);
  if (app) return [app];
  throw new ToolError("not_found", `There is no app "${name}"`, suggest(name, settings.apps.map((app) => app.name)));
}

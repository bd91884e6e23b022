// Looks through an app's folder for the variables that it needs. It runs in the host, and gives out only their names.
import { readFileSync, statSync } from "node:fs";
import { basename, dirname, relative } from "node:path";
import { isInside } from "#base/paths.ts";
import { walk } from "#engines/search/walk.ts";
import { type App, type Settings, SKIPPED_FOLDER } from "./apps.ts";
import { givenByCompose, type Use, usesInCode, usesInCompose } from "./requirements.ts";

/** What an app's Compose files and code ask for. */
export interface NeededVariables {
  /** The first place that needs each name, as "file:line". */
  required: Record<string, string>;
  used: string[];
  /** How many files were not searched. */
  unread: number;
}

const COMPOSE_FILE = /^(docker-)?compose(\.override)?\.ya?ml$/;
const SOURCE_FILE = /\.([cm]?[jt]sx?|vue|svelte|py|go|rs|rb|php|java|kt|prisma)$/;
const NOT_THE_APP = /^(tests?|__tests__|specs?|e2e|examples?|scripts|coverage|out)$|[._](test|spec|min|d)\.\w+$|^test_/;
/** Set by the system, the runtime or the build, and not by an env file. */
const AMBIENT =
  /^(HOME|PATH|PWD|USER|SHELL|TERM|LANG|TZ|TMPDIR|HOSTNAME|CI|NODE_ENV|MODE|DEV|PROD|SSR|OUT_DIR|(XDG|CARGO|GITHUB)_(\w+_(HOME|DIR)|PKG_\w+|ACTIONS|SHA))$/;
const MAX_FILES = 5_000;
const MAX_FILE_BYTES = 1_000_000;

/** The variables that an app's files read. The folders of other apps are skipped. */
export function variablesNeededBy({ folder }: App, { apps, project, roots }: Settings): NeededVariables {
  const isAllowed = [project ?? [], roots].flat().some((root) => isInside(folder, root));
  if (!isAllowed) return { required: {}, used: [], unread: 0 };
  const files = filesOf(folder, apps);
  const searched = files.slice(0, MAX_FILES).sort();
  const given = new Set(project ? composeTexts([...new Set([project, folder])]).flatMap(givenByCompose) : []);
  const uses: (Use & { file: string })[] = [];
  let unread = files.length - searched.length;
  for (const file of searched) {
    const text = textOf(file);
    if (text === undefined) unread++;
    for (const use of isCompose(file, folder) ? usesInCompose(text ?? "") : usesInCode(text ?? "")) {
      const isSupplied = AMBIENT.test(use.name) || given.has(use.name) && !isCompose(file, folder);
      uses.push({ ...use, file, need: isSupplied ? "optional" : use.need });
    }
  }
  // Code often tests a variable in one line, and reads it without a default in the next.
  const optional = new Set(uses.filter(({ need }) => need === "optional").map(({ name }) => name));
  const needed = uses.filter(({ name, need }) => need === "asserted" || need === "read" && !optional.has(name));
  return {
    required: Object.fromEntries(
      needed.reverse().map(({ name, file, line }) => [name, `${relative(folder, file)}:${line}`]),
    ),
    used: [...new Set(uses.map(({ name }) => name))],
    unread,
  };
}

/** The source and Compose files of the app in a folder. */
function filesOf(folder: string, apps: App[]): string[] {
  const appFolders = new Set(apps.map((app) => app.folder));
  const { stamps } = walk([folder], {
    wants(path, kind) {
      const name = basename(path);
      if (NOT_THE_APP.test(name)) return false;
      if (kind === "folder") return !SKIPPED_FOLDER.test(name) && !appFolders.has(path);
      return SOURCE_FILE.test(name) || isCompose(path, folder);
    },
  });
  return [...stamps.keys()];
}

function isCompose(path: string, folder: string): boolean {
  return dirname(path) === folder && COMPOSE_FILE.test(basename(path));
}

function composeTexts(folders: string[]): string[] {
  const { stamps } = walk(folders, { wants: (path, kind) => kind === "file" && COMPOSE_FILE.test(basename(path)) });
  return [...stamps.keys()].flatMap((file) => textOf(file) ?? []);
}

function textOf(file: string): string | undefined {
  try {
    return statSync(file).size > MAX_FILE_BYTES ? undefined : readFileSync(file, "utf8");
  } catch {
    return undefined;
  }
}

import { existsSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { ToolError } from "#base/errors.ts";
import { realPath } from "#base/paths.ts";
import { isTooWide } from "#base/places.ts";
import { readSettingsFile } from "#sdk/settings_file.ts";
import { sha256Of } from "./digest.ts";

/** Which store a project uses, and the small file that carries its id along when the project moves. */
export interface ProjectId {
  store: string;
  marker?: { file: string; id: string };
}

const IN_GIT = "toolbox-id";
const IN_FOLDER = ".toolbox-id";
const ID = /^(git|folder)-[0-9a-f]{20}$/;

/**
 * Finds the id of a project's store, without writing anything. If the project has no marker file yet, the id is derived
 * from the project itself, so that servers that start at the same time agree on it.
 */
export function identify(project: string | undefined): ProjectId {
  if (!project) return { store: "personal" };
  const repository = repositoryAround(project);
  if (!repository) {
    const id = carriedId(project) ?? `folder-${digest(creationStampOf(project))}`;
    return { store: id, marker: { file: join(project, IN_FOLDER), id } };
  }
  const { top, git } = repository;
  const file = join(git, IN_GIT);
  const remote = /^\s*url\s*=\s*(\S+)/m.exec(readIfThere(join(git, "config")))?.[1];
  // A repository that is cloned again from the same URL to the same folder is the same project.
  const id = idIn(file) ?? carriedId(dirname(git)) ??
    `git-${digest(remote ? `${git}\n${remote}` : creationStampOf(git))}`;
  if (top === project) return { store: id, marker: { file, id } };
  return { store: carriedId(project) ?? `${id}-${digest(relative(top, project))}`, marker: { file, id } };
}

/** Leaves the marker in the project, before anything is stored for it. */
export function pin({ marker }: ProjectId): void {
  if (!marker) return;
  const found = idIn(marker.file);
  if (found === marker.id) return;
  if (found) {
    throw new ToolError("unavailable", `${marker.file} has changed since toolbox started`, "Restart the server");
  }
  try {
    // An existing file of this name may be a symbolic link, which must not be written through.
    rmSync(marker.file, { force: true });
    writeFileSync(marker.file, `${marker.id}\n`, { flag: "wx", flush: true });
  } catch { /* A read-only project keeps its id for as long as it stays where it is. */ }
}

/** The working tree that holds a folder, and the git folder that all its worktrees share. */
function repositoryAround(folder: string): { top: string; git: string } | undefined {
  if (isTooWide(folder)) return undefined;
  const entry = join(folder, ".git");
  if (!existsSync(entry)) return repositoryAround(dirname(folder));
  const own = resolve(folder, /^gitdir: (.+)/.exec(readIfThere(entry))?.[1] ?? ".git");
  const git = realPath(resolve(own, readIfThere(join(own, "commondir"))));
  return existsSync(join(git, "HEAD")) ? { top: folder, git } : undefined;
}

/** A marker among the project's files may have been downloaded with them, so it may not name a repository's store. */
function carriedId(folder: string): string | undefined {
  const id = idIn(join(folder, IN_FOLDER));
  return id?.startsWith("folder-") ? id : undefined;
}

function idIn(file: string): string | undefined {
  return ID.exec(readIfThere(file))?.[0];
}

function readIfThere(file: string): string {
  try {
    return readSettingsFile(file).trim();
  } catch {
    return "";
  }
}

/** A value that differs between a folder and a later folder of the same name. */
function creationStampOf(folder: string): string {
  const { ino, birthtime } = Deno.statSync(folder);
  return `${ino}\n${birthtime?.getTime() || folder}`;
}

function digest(text: string): string {
  return sha256Of(text).slice(0, 20);
}

import { homedir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { messageOf, ToolError } from "./errors.ts";

/** A path as people type it (`~`, relative, `file://`), made absolute. */
export function absolutePath(typed: string, base?: string): string {
  if (typed.includes("\0")) throw new ToolError("invalid_input", "A path holds a NUL character", "Remove it");
  if (/^file:\/\//i.test(typed)) return resolve(fromFileUrl(typed));
  if (typed === "~" || typed.startsWith("~/")) return resolve(homedir(), `.${typed.slice(1)}`);
  return base === undefined ? resolve(typed) : resolve(base, typed);
}

function fromFileUrl(url: string): string {
  try {
    return fileURLToPath(url);
  } catch (error) {
    throw new ToolError("invalid_input", `${url} is not a local file (${messageOf(error)})`, "Give a plain path");
  }
}

/** An absolute path with its symbolic links resolved. If the path does not exist yet, its existing part is resolved. */
export function realPath(path: string): string {
  try {
    return Deno.realPathSync(path);
  } catch {
    return path === dirname(path) ? path : join(realPath(dirname(path)), basename(path));
  }
}

/** Whether a path is the folder or is inside it, compared by whole segments. Both must be absolute and normalized. */
export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Turns a file system error into a `ToolError` about the file that the caller named. */
export function fileError(error: unknown, path: string): ToolError {
  if (error instanceof ToolError) return error;
  // Deno's own errors and those of node:fs both have this.
  const { code } = error as { code?: string };
  if (code === "ENOENT" || code === "ENOTDIR") {
    return new ToolError("not_found", `${path} does not exist`, "Check the path");
  }
  if (code === "EACCES" || code === "EPERM") {
    return new ToolError("denied", `The system denies access to ${path}`, "Check its owner and mode");
  }
  const cause = messageOf(error).replace(/ \(os error \d+\).*/s, "");
  if (/No space left|quota exceeded|Read-only file system/i.test(cause)) {
    return new ToolError("unavailable", `${path} cannot be written: ${cause}`, "Free some space, or use another disk");
  }
  return new ToolError("invalid_input", `${path} cannot be used: ${cause}`, "Check the path");
}

/** The deepest folder that holds all of some absolute paths. */
export function commonFolder(paths: string[]): string {
  let folder = dirname(paths[0]);
  while (folder !== "/" && !paths.every((path) => isInside(path, folder))) folder = dirname(folder);
  return folder;
}

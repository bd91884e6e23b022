// Expands a folder or a glob into its files.
import { existsSync, promises } from "node:fs";
import { dirname, join, relative } from "node:path";
import { ToolError } from "#base/errors.ts";
import { fileError, isInside, realPath } from "#base/paths.ts";
import type { Listing } from "#sdk/tool.ts";

const MAX_MATCHES = 10_000;

/** The folder in which a glob starts; undefined for a path that exists, or that has no wildcard. */
export function globFolder(path: string): string | undefined {
  if (existsSync(path)) return undefined;
  let folder = dirname(path);
  while (!existsSync(folder)) folder = dirname(folder);
  return /[*?[{]/.test(relative(folder, path)) ? folder : undefined;
}

/** The files that match a glob, in the order of their names. Hidden ones, and any outside `folder`, are left out. */
export async function matchesOf(glob: string, folder: string): Promise<Listing> {
  const pattern = relative(folder, glob) || "*";
  const realFolder = realPath(folder);
  const files: string[] = [];
  let [seen, subfolders] = [0, 0];
  try {
    for await (const match of promises.glob(pattern, { cwd: folder })) {
      if (++seen > MAX_MATCHES) {
        throw new ToolError("too_large", `${glob} has more than ${MAX_MATCHES} matches`, "Give a narrower glob");
      }
      const path = join(folder, match);
      const info = isInside(realPath(dirname(path)), realFolder)
        ? await promises.stat(path).catch(() => {})
        : undefined;
      if (info?.isFile()) files.push(path);
      else if (info?.isDirectory() && glob === folder) subfolders++;
    }
  } catch (error) {
    throw fileError(error, folder);
  }
  if (files.length > 0) return { files: files.sort(new Intl.Collator("en", { numeric: true }).compare), subfolders };
  const remedy = subfolders > 0 ? "End it in /** to read the folders inside it" : "Check the path, and its letter case";
  throw new ToolError("not_found", glob === folder ? `${folder} holds no file` : `No file matches ${glob}`, remedy);
}

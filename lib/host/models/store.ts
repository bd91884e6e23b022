import { createHash } from "node:crypto";
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ToolError } from "#base/errors.ts";
import { fileError } from "#base/paths.ts";
import { download, type DownloadOptions, WrongFile } from "./download.ts";
import type { Model, ModelFile } from "./manifest.ts";

/** Where a model's files come from: a folder, or else the hub. `onProgress` counts the bytes of all its files. */
export interface Source extends DownloadOptions {
  from?: string;
}

/** The size of all of a model's files. */
export function sizeOf({ files }: Model): number {
  return files.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** Whether a folder holds every file of a model, each with the right sum. */
export async function holdsModel(folder: string, { files }: Model): Promise<boolean> {
  for (const file of files) if (!await isFile(join(folder, file.name), file)) return false;
  return true;
}

/**
 * Puts a model into a folder, whole or not at all, and returns false if it was there. Only a download that was cut off
 * leaves anything: a draft beside the folder, from which the next one resumes.
 */
export async function addModel(model: Model, folder: string, source: Source): Promise<boolean> {
  const [home, draft] = [dirname(folder), `${folder}.part`];
  using _turn = await lockFolder(home);
  if (await holdsModel(folder, model)) return false;
  const originals = source.from === undefined ? undefined : await findFiles(model, source.from);
  try {
    await Deno.mkdir(draft, { recursive: true });
    let before = 0;
    for (const file of model.files) {
      const part = join(draft, file.name);
      const onProgress = (bytes: number): void => source.onProgress?.(before + bytes);
      if (originals) await Deno.writeFile(part, await Deno.readFile(originals.get(file)!));
      else await download(file, part, { ...source, onProgress });
      if (!await isFile(part, file)) {
        const happened = `${file.name} does not have the pinned SHA-256 sum, so nothing was kept`;
        throw new WrongFile("unavailable", happened, "Run the command again, or try another source");
      }
      before += file.bytes;
    }
    // This removes a damaged copy, and the versions that earlier releases used.
    for (const old of readdirSync(home)) if (old !== basename(draft)) remove(join(home, old));
    await Deno.rename(draft, folder);
    return true;
  } catch (error) {
    if (error instanceof WrongFile || originals || !hasBytes(draft)) remove(draft);
    throw fileError(error, draft);
  }
}

/** Removes a model's folder with any draft or other version beside it, and returns whether there was any. */
export async function removeModel(folder: string): Promise<boolean> {
  const home = dirname(folder);
  if (!existsSync(home)) return false;
  using _turn = await lockFolder(home);
  const hadAny = readdirSync(home).length > 0;
  remove(home);
  return hadAny;
}

/** Locks the folder itself, so that no lock file is left. It is removed again if it stays empty. */
async function lockFolder(folder: string): Promise<Disposable> {
  try {
    while (true) {
      await Deno.mkdir(folder, { recursive: true, mode: 0o700 });
      const handle = await Deno.open(folder);
      await handle.lock(true);
      // The process that had the lock may have removed the folder.
      if (handle.statSync().ino === statSync(folder, { throwIfNoEntry: false })?.ino) {
        return {
          [Symbol.dispose]() {
            if (existsSync(folder) && readdirSync(folder).length === 0) remove(folder);
            handle.close();
          },
        };
      }
      handle.close();
    }
  } catch (error) {
    throw fileError(error, folder);
  }
}

/** The paths of a model's files under a folder, whatever they are called there. */
async function findFiles({ files, title }: Model, folder: string): Promise<Map<ModelFile, string>> {
  const found = new Map<ModelFile, string>();
  for (const path of filesUnder(folder)) {
    for (const file of files) if (!found.has(file) && await isFile(path, file)) found.set(file, path);
    if (found.size === files.length) return found;
  }
  const lacking = files.filter((file) => !found.has(file));
  const happened = `No file in ${folder} has the SHA-256 sum of ${title}'s ${
    lacking.map(({ name }) => name).join(" or ")
  }`;
  throw new ToolError("not_found", happened, `Download it whole from ${lacking.map(({ url }) => url).join(" and ")}`);
}

/** Links to files count, since Hugging Face's cache is made of them. Links to folders, which may loop, do not. */
function* filesUnder(folder: string): Generator<string> {
  let entries: Deno.DirEntry[];
  try {
    entries = [...Deno.readDirSync(folder)];
  } catch {
    return;
  }
  for (const { name, isDirectory } of entries) {
    if (isDirectory) yield* filesUnder(join(folder, name));
    else yield join(folder, name);
  }
}

async function isFile(path: string, { bytes, sha256 }: ModelFile): Promise<boolean> {
  try {
    if ((await Deno.stat(path)).size !== bytes) return false;
    return createHash("sha256").update(await Deno.readFile(path)).digest("hex") === sha256;
  } catch {
    return false;
  }
}

function hasBytes(folder: string): boolean {
  return existsSync(folder) && readdirSync(folder).some((name) => statSync(join(folder, name)).size > 0);
}

function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
}

// Wasm engines, their data and models are most of a self-extracting build's bytes. They lie at the end of its file, and
// the host unpacks each one when a sandbox that can use it is first called.

import { existsSync, mkdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, ToolError } from "#base/errors.ts";
import { programFolder } from "#base/self.ts";
import { removeQuietly } from "../files/leftovers.ts";
import { draftPath, isSelfExtracting, readLauncherEnd } from "./runtime.ts";

/** The list of packed files, beside the code. */
export const PACKED_INDEX = "packed.json";

/** A file that is stored, gzipped, in the launcher. */
export interface PackedFile {
  /** From the program's folder. */
  path: string;
  bytes: number;
  /**
   * The toolsets whose code names it. Another toolset gets it if its grant includes the file's folder, as for a model.
   */
  toolsets: string[];
  /** Its offset from the end of the launcher, and its compressed size. */
  fromEnd: number;
  packedBytes: number;
}

let index: PackedFile[] | undefined;
const unpacking = new Map<PackedFile, Promise<void>>();

/** The packed files that a sandbox may read, given its toolset and the folders that its grant names. */
export function packedFilesFor(toolset: string, granted: string[]): PackedFile[] {
  return packedFiles().filter((file) => file.toolsets.includes(toolset) || granted.includes(dirname(pathOf(file))));
}

/** Whether the build has files for this folder, unpacked or not. */
export function isInBuild(folder: string): boolean {
  return existsSync(folder) || packedFiles().some((file) => dirname(pathOf(file)) === folder);
}

/** A text that changes whenever one of these files is removed or restored. */
export function packedStamp(files: PackedFile[]): string {
  return files.map((file) => statSync(pathOf(file), { throwIfNoEntry: false }))
    .map((info) => `${info?.ino}@${info?.mtimeMs}`).join();
}

/** Unpacks the given files if they are missing or truncated. */
export async function unpackFiles(files: PackedFile[]): Promise<void> {
  for (const file of files) {
    if (isUnpacked(file)) continue;
    if (!unpacking.has(file)) unpacking.set(file, unpack(file).finally(() => unpacking.delete(file)));
    await unpacking.get(file);
  }
}

function packedFiles(): PackedFile[] {
  return index ??= isSelfExtracting ? JSON.parse(readFileSync(join(programFolder, PACKED_INDEX), "utf8")) : [];
}

function pathOf({ path }: PackedFile): string {
  return join(programFolder, path);
}

function isUnpacked(file: PackedFile): boolean {
  return statSync(pathOf(file), { throwIfNoEntry: false })?.size === file.bytes;
}

async function unpack(file: PackedFile): Promise<void> {
  const draft = draftPath(crypto.randomUUID());
  try {
    mkdirSync(dirname(draft), { recursive: true, mode: 0o700 });
    await gunzipTo(draft, file);
    mkdirSync(dirname(pathOf(file)), { recursive: true, mode: 0o700 });
    // Another server may have been quicker, and replacing its copy would look like a deletion to it.
    if (!isUnpacked(file)) renameSync(draft, pathOf(file));
  } catch (error) {
    const remedy = "Check that the folder is writable and has space, or restart toolbox";
    throw new ToolError("unavailable", `${pathOf(file)} cannot be unpacked (${messageOf(error)})`, remedy);
  } finally {
    await removeQuietly(draft);
  }
}

/** Uses gzip, as the launcher does. A DecompressionStream would leave 80 MB of garbage in the host for OCR's files. */
async function gunzipTo(target: string, { fromEnd, packedBytes }: PackedFile): Promise<void> {
  const args = ["-c", 'umask 077; PATH=$PATH:/usr/bin:/bin; exec gzip -dc >"$0"', target];
  const gzip = new Deno.Command("/bin/sh", { args, cwd: "/", stdin: "piped", stdout: "null", stderr: "piped" }).spawn();
  // If the pipe breaks, gzip fails too, and its message says more.
  await ReadableStream.from(readLauncherEnd(fromEnd, packedBytes)).pipeTo(gzip.stdin).catch(() => {});
  const { success, stderr } = await gzip.output();
  if (!success) throw new Error(new TextDecoder().decode(stderr).trim());
}

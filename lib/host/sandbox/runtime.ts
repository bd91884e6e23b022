// A self-extracting build runs from the cache, which may be deleted at any time. The host then unpacks it again.

import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, ToolError } from "#base/errors.ts";
import { launcherPath, programFolder, UNPACK_ARGUMENT } from "#base/self.ts";
import { removeQuietly } from "../files/leftovers.ts";

/** A deletion that is still going on can undo an attempt. */
const MAX_ATTEMPTS = 3;
const CHUNK_BYTES = 1024 * 1024;

const launcher = launcherPath();
const runtime = dirname(programFolder);
const files = launcher ? Deno.env.get("TOOLBOX_RUNTIME_FILES")?.split(" ") ?? [] : [];
// Removing a file changes its folder's mtime, so folders are watched. The top folder changes for other reasons too, so
// its files are watched one by one.
const watched = [...new Set(files.map((file) => file.includes("/") ? dirname(file) : file))];
// Held open, so that this build can still be unpacked after an upgrade has moved or replaced the file.
const packed = openLauncher();

/** Whether this program was unpacked by a launcher. */
export const isSelfExtracting: boolean = files.length > 0;

let lastWhole: string | undefined;
let unpacking: Promise<void> | undefined;

/** A text that changes whenever a file of the unpacked program is removed or restored. */
export function runtimeStamp(): string {
  return watched.map((path) => {
    const info = statSync(join(runtime, path), { throwIfNoEntry: false });
    return `${info?.ino}@${info?.mtimeMs}`;
  }).join();
}

/** Unpacks whatever is missing of the program, and returns its stamp. */
export async function restoreRuntime(): Promise<string> {
  let fault = `${launcher} is now another build`;
  for (let attempts = 0;; attempts++) {
    const stamp = runtimeStamp();
    if (stamp === lastWhole || isWhole()) return lastWhole = stamp;
    if (attempts === MAX_ATTEMPTS) break;
    await (unpacking ??= unpack().finally(() => unpacking = undefined)).catch((error) => fault = messageOf(error));
  }
  const happened = `toolbox's files in ${runtime} were deleted, and cannot be restored (${fault})`;
  throw new ToolError("unavailable", happened, "Check that the folder is writable and has space, or restart toolbox");
}

function isWhole(): boolean {
  return files.every((file) => existsSync(join(runtime, file)));
}

function openLauncher(): Deno.FsFile | undefined {
  return launcher && existsSync(launcher) ? Deno.openSync(launcher) : undefined;
}

async function unpack(): Promise<void> {
  const copy = draftPath("launcher");
  try {
    await Deno.mkdir(dirname(copy), { recursive: true, mode: 0o700 });
    await Deno.writeFile(copy, ReadableStream.from(readLauncherEnd()), { mode: 0o600 });
    const { success } = await new Deno.Command("/bin/sh", { args: [copy, UNPACK_ARGUMENT], cwd: "/" }).output();
    if (!success) throw new Error("unpacking failed");
  } finally {
    await removeQuietly(copy);
  }
}

/** A place for a file that is being unpacked. The launcher removes it if this process is killed. */
export function draftPath(name: string): string {
  return join(dirname(runtime), `unpacking.${Deno.pid}.${name}`);
}

/**
 * Some bytes of the launcher, from a place counted back from its end. By default, all of them. The chunks share one
 * buffer, so write each before asking for the next.
 */
export function* readLauncherEnd(fromEnd?: number, length = Infinity): Generator<Uint8Array<ArrayBuffer>> {
  if (!packed) throw new Error(`${launcher} has gone`);
  const { size } = packed.statSync();
  const start = size - (fromEnd ?? size);
  const end = Math.min(start + length, size);
  const buffer = new Uint8Array(CHUNK_BYTES);
  for (let at = start; at < end;) {
    const chunk = buffer.subarray(0, end - at);
    // Several readers share the file, so each read has its own seek.
    packed.seekSync(at, Deno.SeekMode.Start);
    const count = packed.readSync(chunk);
    if (count === null) return;
    at += count;
    yield chunk.subarray(0, count);
  }
}

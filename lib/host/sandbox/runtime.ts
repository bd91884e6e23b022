// A self-extracting build runs from the cache, which may be deleted at any time. The host then unpacks it again.

import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, ToolError } from "#base/errors.ts";
import { launcherPath, programFolder, UNPACK_ARGUMENT } from "#base/self.ts";
import { removeQuietly } from "../files/leftovers.ts";

/** A deletion that is still going on can undo an attempt. */
const MAX_ATTEMPTS = 3;

const launcher = launcherPath();
const runtime = dirname(programFolder);
const files = launcher ? Deno.env.get("TOOLBOX_RUNTIME_FILES")?.split(" ") ?? [] : [];
// Removing a file changes the time of its folder. The top folder also changes for other reasons, so its files stand for it.
const watched = [...new Set(files.map((file) => file.includes("/") ? dirname(file) : file))];
// Held open, so that this build can still be unpacked after an upgrade has moved or replaced the file.
const packed = openLauncher();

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
  // The launcher removes a file of this name if its process was killed.
  const copy = join(dirname(runtime), `unpacking.${Deno.pid}.launcher`);
  try {
    await Deno.mkdir(dirname(copy), { recursive: true, mode: 0o700 });
    await Deno.writeFile(copy, ReadableStream.from(launcherBytes()), { mode: 0o600 });
    const { success } = await new Deno.Command("/bin/sh", { args: [copy, UNPACK_ARGUMENT], cwd: "/" }).output();
    if (!success) throw new Error("unpacking failed");
  } finally {
    await removeQuietly(copy);
  }
}

/** The launcher's content. Its own `readable` would close it at the end. */
async function* launcherBytes(): AsyncGenerator<Uint8Array> {
  if (!packed) throw new Error(`${launcher} has gone`);
  await packed.seek(0, Deno.SeekMode.Start);
  while (true) {
    const chunk = new Uint8Array(1024 * 1024);
    const count = await packed.read(chunk);
    if (count === null) return;
    yield chunk.subarray(0, count);
  }
}

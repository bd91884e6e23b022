import { statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileError, realPath } from "#base/paths.ts";
import { removeQuietly, temporaryPath } from "./leftovers.ts";

/** Writes a text file whole or not at all. One that exists keeps its mode, and a link to it stays a link. */
export async function replaceFile(path: string, text: string, newMode = 0o666): Promise<void> {
  const real = realPath(path);
  const part = temporaryPath(dirname(real), "part");
  try {
    const mode = statSync(real, { throwIfNoEntry: false })?.mode ?? newMode;
    await Deno.mkdir(dirname(real), { recursive: true });
    writeFileSync(part, text, { mode: mode & 0o777, flush: true });
    await Deno.rename(part, real);
  } catch (error) {
    await removeQuietly(part);
    throw fileError(error, path);
  }
}

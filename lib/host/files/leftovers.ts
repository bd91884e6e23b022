import { join } from "node:path";
import process from "node:process";
import { DAY_MS } from "#base/durations.ts";

const TEMPORARY_NAME = /^\.toolbox-(\d+)-[0-9a-f]{8}\.(part|scratch)$/;

/** A new hidden name in a folder, for something that this process removes again. */
export function temporaryPath(folder: string, kind: "part" | "scratch"): string {
  return join(folder, `.toolbox-${Deno.pid}-${crypto.randomUUID().slice(0, 8)}.${kind}`);
}

/** Removes from a folder the temporary files of hosts that were killed. */
export async function sweepLeftovers(folder: string): Promise<void> {
  try {
    for await (const { name } of Deno.readDir(folder)) {
      const owner = TEMPORARY_NAME.exec(name)?.[1];
      if (owner && !isRunning(Number(owner))) await removeQuietly(join(folder, name));
    }
  } catch { /* A folder may be writable and still not listable. */ }
}

/** Removes the files of a folder that were last written more than some days ago. */
export async function removeOlderThan(folder: string, days: number): Promise<void> {
  for await (const { name } of Deno.readDir(folder)) {
    const { mtime } = await Deno.stat(join(folder, name));
    if (mtime && Date.now() - mtime.getTime() > days * DAY_MS) await removeQuietly(join(folder, name));
  }
}

/** Removes a file or a folder if it can. */
export function removeQuietly(path: string): Promise<void> {
  return Deno.remove(path, { recursive: true }).catch(() => {});
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as { code?: string }).code !== "ESRCH";
  }
}

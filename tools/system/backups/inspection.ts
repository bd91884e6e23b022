// Checks the contents of a copy on the machine that has it, and caches the result.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { VERSION } from "#base/version.ts";
import type { Machine } from "../machine/machine.ts";
import { type Contents, judgeContents } from "./contents.ts";
import type { Copy } from "./copies.ts";

/** A check that continues after this call. `percent` is null where the system does not show how far it has got. */
export interface Unfinished {
  percent: number | null;
}

const ACCESS_DENIED = 13;

/** The verdict on a file's contents or, if the deadline comes first, the progress of the check. */
export async function inspect(copy: Copy, hasEarlierCopies: boolean, machine: Machine): Promise<Contents | Unfinished> {
  const { ssh = "" } = machine.settings;
  const { path } = copy;
  const record = join(machine.context.cache, `${createHash("sha256").update(`${ssh}\0${path}`).digest("hex")}.json`);
  const version = `${VERSION} ${copy.version}`;
  const known = await Deno.readTextFile(record).then(JSON.parse).catch(() => undefined);
  if (known?.version === version) return known.contents;

  const reply = await machine.runFor(Infinity, "inspectArchive", { path, version });
  if (reply.code === undefined) {
    const position = reply.value("position") ?? (reply.started ? undefined : 0);
    return { percent: position === undefined ? null : Math.min(Math.floor(100 * Number(position) / copy.bytes), 99) };
  }
  if (reply.code === ACCESS_DENIED) return { checked: [], unchecked: "this user may not read it" };
  const contents = judgeContents(copy, reply.orThrow(path), hasEarlierCopies);
  // These results are not cached: a missing program may be installed later, and a killed unpacker proves nothing.
  const isFinal = (!reply.value("missing") || reply.value("frames")) && !(Number(reply.value("unpacked")) > 128);
  // If this write fails, the file is simply checked again.
  if (isFinal) await Deno.writeTextFile(record, JSON.stringify({ version, contents })).catch(() => {});
  return contents;
}

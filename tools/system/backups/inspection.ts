// Looks inside a copy once, where it lies, and remembers what it found.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { VERSION } from "#base/version.ts";
import type { Machine } from "../machine/machine.ts";
import { type Contents, judgeContents } from "./contents.ts";
import type { Copy } from "./copies.ts";

/** A check that goes on after this call. `percent` is null where the system does not show how far it has got. */
export interface Unfinished {
  percent: number | null;
}

const ACCESS_DENIED = 13;

/** What is inside a file, or how far its check has got by the deadline. */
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
  // A program that was missing may be installed by the next call. An unpacker that was killed proves nothing.
  const isFinal = (!reply.value("missing") || reply.value("frames")) && !(Number(reply.value("unpacked")) > 128);
  // Without the record, the file is only checked again.
  if (isFinal) await Deno.writeTextFile(record, JSON.stringify({ version, contents })).catch(() => {});
  return contents;
}

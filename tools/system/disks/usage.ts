import { posix } from "node:path";
import { ToolError } from "#base/errors.ts";
import { sum } from "#base/statistics.ts";
import { NEEDS_FLAG } from "../machine/hosts.ts";
import type { Machine } from "../machine/machine.ts";

/** A file or a folder, and the space that it takes on its disk. */
export interface Sized {
  path: string;
  bytes: number;
}

/** What takes the space in a folder. The lists are largest first. */
export interface Usage {
  path: string;
  total_bytes: number;
  entries: Sized[];
  /** At any depth. */
  largest_files: Sized[];
  /** Whether something went uncounted, so that the sizes are lower bounds. `reason` says why. */
  partial: boolean;
  reason?: string;
}

const MAX_FILES = 10;
/** The status with which the script refuses a folder outside the allowed ones. */
const NOT_ALLOWED = 77;

/** Measures a folder with `du -x`, for as long as the deadline allows. */
export async function measureUsage(
  { path, depth, limit }: { path?: string; depth: number; limit: number },
  machine: Machine,
): Promise<Usage> {
  const asked = path ?? machine.settings.usage[0];
  if (asked === undefined) throw notAllowed("Any folder", machine);
  const reply = await machine.runFor(Infinity, "diskUsage", { path: asked, depth, keep: Math.max(limit, MAX_FILES) });
  if (reply.code === NOT_ALLOWED) throw notAllowed(asked, machine);
  const folder = reply.orThrow(asked).value("folder");
  if (folder === undefined) throw machine.tooSlow();

  const sized = (line: string): Sized => {
    const [kilobytes, ...name] = line.split("\t");
    return { path: posix.join(folder, name.join("\t")), bytes: Number(kilobytes) * 1024 };
  };
  // A folder of secrets is measured, but what it holds is not named.
  const largest = (all: Sized[], most: number): Sized[] =>
    all.filter(({ path }) => !machine.context.isSecret(posix.dirname(path)))
      .sort((a, b) => b.bytes - a.bytes || a.path.localeCompare(b.path)).slice(0, most);
  const total = reply.value("total");
  const [top, ...unfinished] = total ? [sized(total)] : openFolders(reply.value("open"), folder);
  const finished = reply.values("entry").map(sized);
  const stillOpen = unfinished.slice(0, depth).filter((open) => !finished.some(({ path }) => path === open.path));
  const reason = whyPartial(reply.code !== undefined, total !== undefined, reply.stderr);
  return {
    path: folder,
    total_bytes: top.bytes,
    entries: largest([...finished, ...stillOpen], limit),
    largest_files: largest(reply.values("file").map(sized).filter(({ bytes }) => bytes > 0), MAX_FILES),
    partial: reason !== undefined,
    reason,
  };
}

function whyPartial(hasEnded: boolean, hasTotal: boolean, complaints: string): string | undefined {
  if (!hasEnded) return "Time ran out before all was counted. Measure a folder inside it, or raise --timeout";
  // A file that was deleted meanwhile takes no space.
  const errorOutput = complaints.split("\n").find((line) => line && !/No such file/.test(line));
  if (errorOutput) return `Some folders could not be read, as in "${errorOutput}"`;
  return hasTotal ? undefined : "du ended before all was counted";
}

/** The folders that du had not finished, from the top down, with their sizes so far. The line is "SUMS,KB\tPATH". */
function openFolders(line: string | undefined, folder: string): Sized[] {
  if (line === undefined) return [{ path: folder, bytes: 0 }];
  const [numbers, ...name] = line.split("\t");
  const sums = numbers.split(",").slice(0, -1).map(Number);
  const segments = name.join("\t").split("/");
  return sums.map((_, level) => ({
    path: posix.join(folder, ...segments.slice(0, level + 1)),
    bytes: sum(sums.slice(level)) * 1024,
  }));
}

function notAllowed(path: string, { settings: { name, ssh, usage }, context }: Machine): ToolError {
  const happened = `${path} is outside the folders that disk_usage may measure (${usage.join(", ") || "none"})`;
  const remedy = `Add it to "usage" under [system${ssh ? `.hosts.${name}` : ""}] in the config`;
  return new ToolError("denied", happened, context.settings.isConfined ? NEEDS_FLAG : remedy);
}

import { ToolError } from "#base/errors.ts";
import type { Machine, Reply } from "../machine/machine.ts";

/** The space on the disk that holds a path. */
export interface Disk {
  path: string;
  total_bytes: number;
  free_bytes: number;
  used_percent: number;
  inodes_used_percent: number;
  /** The same for all paths on one file system. */
  device: number;
}

/** The root's disk, every disk, and the mount points whose disk did not answer. */
export type AllDisks = Disk & { mounts: Disk[]; unanswered?: string[] };

// A network disk whose server has gone never answers.
const TIMEOUT_MS = 3_000;
// Long enough for ssh to connect as well.
const LONGEST_WAIT_MS = 12_000;

/** The disk that holds a path. */
export async function diskAt(path: string, machine: Machine): Promise<Disk> {
  const [disk] = disksIn((await machine.runFor(LONGEST_WAIT_MS, "diskSpace", { path })).orThrow(path));
  if (disk) return disk;
  throw new ToolError("timeout", `The disk of ${path} does not answer`, "Check its server or its cable");
}

/** Every mounted disk, the root's first. */
export async function allDisks(machine: Machine): Promise<AllDisks> {
  let reply = await machine.runFor(TIMEOUT_MS, "diskSpace", {});
  // If not even the root's disk has answered, it is the machine or its connection that is slow.
  if (disksIn(reply).length === 0) reply = await machine.runFor(LONGEST_WAIT_MS, "diskSpace", {});
  const answered = new Map(disksIn(reply).map((disk) => [disk.path, disk]));
  const points = reply.values("mount");
  const mounts = points.flatMap((point) => answered.get(point) ?? []);
  if (mounts.length === 0) throw machine.tooSlow();
  const unanswered = reply.code === undefined ? points.filter((point) => !answered.has(point)) : [];
  return { ...mounts[0], mounts, ...unanswered.length > 0 && { unanswered } };
}

/** The disks that a script printed. Sizes come from `df`, which counts blocks in the file system's fragment size. */
export function disksIn(reply: Reply): Disk[] {
  return reply.values("disk").flatMap((line) => {
    const [device, space, inodes = "", ...path] = line.split("\t");
    const [, total, used, free] = (/ (\d+) +(\d+) +(-?\d+) +(?:\d+%|-) /.exec(space) ?? []).map(Number);
    if (total === undefined) return [];
    const available = Math.max(free, 0);
    return {
      path: path.join("\t"),
      total_bytes: total * 1024,
      free_bytes: available * 1024,
      // As df counts: the blocks kept for root are neither used nor free.
      used_percent: used > 0 ? Math.ceil(100 * used / (used + available)) : 0,
      // BSD's df prints the inodes after the blocks.
      inodes_used_percent: Number([...inodes.matchAll(/ (\d+)% /g)].at(-1)?.[1] ?? 0),
      device: Number(device),
    };
  });
}

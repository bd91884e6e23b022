import * as z from "zod";
import { formatBytes } from "#base/format.ts";
import { type AllDisks, allDisks, type Disk, diskAt } from "./disks/space.ts";
import { defineMachineTool } from "./machine/hosts.ts";

const NEARLY_FULL_PERCENT = 90;

export const diskFree = defineMachineTool({
  name: "disk_free",
  description: "Free and total space of the disk that holds a path, or with no path of every disk.",
  // Free space reveals no file, so the path needs no root.
  input: { path: z.string().min(1).optional() },
  positional: ["path"],
  run: ({ path }, machine): Promise<Disk & Partial<AllDisks>> =>
    path === undefined ? allDisks(machine) : diskAt(path, machine),
  render: (disk) =>
    [
      ...(disk.mounts ?? [disk]).map(describe),
      ...(disk.unanswered ?? []).map((point) => `${point}: NOT CHECKED, its disk does not answer`),
    ].join("\n"),
  healthy: (disk) =>
    !disk.unanswered &&
    (disk.mounts ?? [disk]).every((one) => Math.max(one.used_percent, one.inodes_used_percent) < NEARLY_FULL_PERCENT),
});

function describe({ path, free_bytes, total_bytes, used_percent, inodes_used_percent }: Disk): string {
  const inodes = inodes_used_percent >= NEARLY_FULL_PERCENT ? `; ${inodes_used_percent}% of its inodes are used` : "";
  return `${path}: ${formatBytes(free_bytes)} free of ${formatBytes(total_bytes)} (${used_percent}% used)${inodes}`;
}

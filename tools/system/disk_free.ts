import { formatBytes } from "#base/format.ts";
import { defineTool, inputPath } from "#sdk";
import type { Disk, DiskRequest } from "./disks.ts";

const NEARLY_FULL_PERCENT = 90;

export const diskFree = defineTool({
  name: "disk_free",
  description: "Free and total space of the disk that holds a path, or with no path of every disk.",
  effect: "reads",
  input: { path: inputPath().optional() },
  positional: ["path"],
  async run({ path }, { ask }): Promise<Disk & { mounts?: Disk[] }> {
    const disks = await ask<Disk[]>({ path } satisfies DiskRequest);
    return { ...disks[0], ...path === undefined && { mounts: disks } };
  },
  render: (disk) => (disk.mounts ?? [disk]).map(describe).join("\n"),
  healthy: (disk) =>
    (disk.mounts ?? [disk]).every((one) => Math.max(one.used_percent, one.inodes_used_percent) < NEARLY_FULL_PERCENT),
});

function describe({ path, free_bytes, total_bytes, used_percent, inodes_used_percent }: Disk): string {
  const inodes = inodes_used_percent >= NEARLY_FULL_PERCENT ? `; ${inodes_used_percent}% of its inodes are used` : "";
  return `${path}: ${formatBytes(free_bytes)} free of ${formatBytes(total_bytes)} (${used_percent}% used)${inodes}`;
}

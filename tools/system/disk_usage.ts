import * as z from "zod";
import { formatBytes } from "#base/format.ts";
import type { Sized, Usage } from "./disks/usage.ts";
import { defineMachineTool } from "./machine/hosts.ts";

export const diskUsage = defineMachineTool({
  name: "disk_usage",
  description: "What fills a disk? The largest folders and files under a path.",
  input: {
    path: z.string().min(1).optional(),
    depth: z.int().min(1).max(20).default(1),
    limit: z.int().min(1).max(500).default(20),
  },
  positional: ["path"],
  run: async (input, machine) => (await import("./disks/usage.ts")).measureUsage(input, machine),
  render: describe,
});

function describe({ path, total_bytes, entries, largest_files, partial, reason }: Usage): string {
  const line = (entry: Sized): string =>
    `${formatBytes(entry.bytes).padStart(9)}  ${entry.path.slice(path.length).replace(/^\//, "")}`;
  const deeper = largest_files.filter((file) => !entries.some((entry) => entry.path === file.path));
  return [
    `${path}: ${partial ? "at least " : ""}${formatBytes(total_bytes)}`,
    ...reason ? [`PARTIAL: ${reason}.`] : [],
    ...entries.map(line),
    ...deeper.length > 0 ? ["The largest files further down:", ...deeper.map(line)] : [],
  ].join("\n");
}

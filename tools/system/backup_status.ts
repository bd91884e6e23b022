import * as z from "zod";
import { formatBytes, formatDuration } from "#base/format.ts";
import { describeMoment } from "#base/format_time.ts";
import { type Context, defineTool } from "#sdk";
import { type Room, roomFor } from "./backup_room.ts";
import type { Verdict } from "./backup_verdict.ts";
import { chosen, type Settings } from "./settings.ts";

export const backupStatus = defineTool({
  name: "backup_status",
  description:
    "Did the backups run, and will the next fit? Each one's newest file, age, size, job result and free space.",
  effect: "reads",
  input: { name: z.string().optional() },
  positional: ["name"],
  needs: ({ backups }: Settings) =>
    Object.keys(backups).length ? undefined : "Add backups.NAME under [system] in the config",
  async run({ name }, context: Context<Settings>) {
    const { judgeBackup } = await import("./backup_verdict.ts");
    const asked = chosen(context.settings.backups, name, "backup");
    const backups = await Promise.all(asked.map(([name, backup]) => judgeBackup(name, backup, context)));
    return { backups, disks: roomFor(backups) };
  },
  render: ({ backups, disks }) => [...backups.map(describe), ...disks.map(describeRoom)].join("\n"),
  healthy: ({ backups }) => backups.every(({ ok }) => ok),
});

function describe(verdict: Verdict): string {
  const { name, ok, reason, newest, age_seconds, bytes, previous_bytes, shrunk, next_run } = verdict;
  const size = bytes === undefined ? "" : `, ${formatBytes(bytes)}`;
  const before = previous_bytes === undefined ? "" : ` (the one before: ${formatBytes(previous_bytes)})`;
  return [
    `${name}: ${ok ? "OK" : "NOT OK"}, ${reason}`,
    newest && `  Newest: ${newest}, ${formatDuration(Math.max(age_seconds ?? 0, 1))} old${size}${before}`,
    shrunk && "  ATTENTION: it is under half the size of the one before, so it may be incomplete",
    next_run && `  Next run: ${describeMoment(next_run)}`,
  ].filter(Boolean).join("\n");
}

function describeRoom({ backups, free_bytes, next_bytes, next_fits }: Room): string {
  const disk = `The disk of ${backups.join(", ")} has ${formatBytes(free_bytes)} free`;
  if (next_fits === null) return `${disk}. A backup there has too many folders to tell whether the next will fit`;
  const next = backups.length > 1 ? "the next of each" : "the next";
  return `${disk}: ${next_fits ? "enough" : "NOT enough"} for ${next}, about ${formatBytes(next_bytes)}`;
}

import * as z from "zod";
import { formatBytes, formatDuration } from "../../lib/format.ts";
import { type Context, defineTool } from "../../lib/tool.ts";
import type { Verdict } from "./backup_verdict.ts";
import { describeMoment } from "../../lib/moments.ts";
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
    const backups = chosen(context.settings.backups, name, "backup");
    return { backups: await Promise.all(backups.map(([name, backup]) => judgeBackup(name, backup, context))) };
  },
  render: ({ backups }) => backups.map(describe).join("\n"),
  healthy: ({ backups }) => backups.every(({ ok }) => ok),
});

function describe(verdict: Verdict): string {
  const { name, ok, reason, newest, age_seconds, bytes, previous_bytes, free_bytes, next_fits, next_run } = verdict;
  const size = bytes === undefined ? "" : `, ${formatBytes(bytes)}`;
  const before = previous_bytes === undefined ? "" : ` (the one before: ${formatBytes(previous_bytes)})`;
  const room = next_fits === undefined ? "" : next_fits ? ", enough for the next" : ", NOT enough for the next";
  return [
    `${name}: ${ok ? "OK" : "NOT OK"}, ${reason}`,
    newest && `  Newest: ${newest}, ${formatDuration(Math.max(age_seconds ?? 0, 1))} old${size}${before}`,
    free_bytes !== undefined && `  Its disk has ${formatBytes(free_bytes)} free${room}`,
    next_run && `  Next run: ${describeMoment(next_run)}`,
  ].filter(Boolean).join("\n");
}

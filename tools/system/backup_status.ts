import { posix } from "node:path";
import * as z from "zod";
import { formatBytes, formatDuration } from "#base/format.ts";
import { describeMoment } from "#base/format_time.ts";
import { type Room, roomFor } from "./backups/room.ts";
import type { SeriesVerdict } from "./backups/series_verdict.ts";
import type { Verdict } from "./backups/verdict.ts";
import { defineMachineTool } from "./machine/hosts.ts";
import { ALL, chosen, type MachineSettings } from "./settings.ts";

const MAX_SERIES_SHOWN = 12;

export const backupStatus = defineMachineTool({
  name: "backup_status",
  description:
    "Did the backups run, and will the next fit? Each one's newest copy: age, size, integrity, job result, free space.",
  input: { name: z.string().optional() },
  positional: ["name"],
  needs: ({ local, hosts }) =>
    [local, ...hosts].some((machine) => hasBackup(machine, {}))
      ? undefined
      : "Add backups.NAME under [system] in the config",
  concerns: hasBackup,
  usualHost: ({ local, hosts }, input) =>
    !hasBackup(local, input) && hosts.some((machine) => hasBackup(machine, input)) ? ALL : undefined,
  async run(input, machine) {
    const { judgeBackup } = await import("./backups/verdict.ts");
    const asked = chosen(machine.settings.backups, input.name, "backup");
    const backups = await Promise.all(asked.map(([name, backup]) => judgeBackup(name, backup, machine)));
    const isEverything = input.name === undefined && !("host" in input) && !machine.settings.ssh;
    const others = isEverything ? machine.context.settings.hosts.filter((other) => hasBackup(other, {})) : [];
    return {
      backups,
      disks: roomFor(backups),
      ...others.length > 0 && { hosts_not_checked: others.map(({ name }) => name) },
    };
  },
  render: ({ backups, disks, hosts_not_checked: others }) =>
    [
      ...backups.map(describe),
      ...disks.map(describeRoom),
      ...others ? [`NOT CHECKED: the backups on ${others.join(", ")}. Pass host "${ALL}"`] : [],
    ].join("\n"),
  healthy: ({ backups }) => backups.every(({ ok }) => ok),
});

function hasBackup({ backups }: MachineSettings, { name }: { name?: string }): boolean {
  return name === undefined ? Object.keys(backups).length > 0 : Object.hasOwn(backups, name);
}

function describe({ name, ok, pending, reason, series = [], not_judged, next_run }: Verdict): string {
  const verdict = pending ? "NOT KNOWN YET" : ok ? "OK" : "NOT OK";
  const shown = series.toSorted((a, b) => Number(a.ok) - Number(b.ok)).slice(0, MAX_SERIES_SHOWN);
  return [
    `${name}: ${verdict}, ${reason}`,
    ...shown.flatMap(describeSeries),
    series.length > shown.length && `And ${series.length - shown.length} more series`,
    not_judged && `Not judged, being in no series: ${not_judged.map((path) => posix.basename(path)).join(", ")}`,
    next_run && `Next run: ${describeMoment(next_run)}`,
  ].filter(Boolean).join("\n  ");
}

function describeSeries(series: SeriesVerdict): (string | false)[] {
  const { newest, age_seconds, bytes, previous_bytes, checked, not_checked, checking } = series;
  const size = bytes === undefined ? "" : `, ${formatBytes(bytes)}`;
  const before = previous_bytes === undefined ? "" : ` (the one before: ${formatBytes(previous_bytes)})`;
  const inside = [
    checked.length > 0 && `Checked: ${checked.join(", ")}.`,
    not_checked && `Not checked ${checked.length > 0 ? "further" : "inside"}: ${not_checked}.`,
    checking && `Its check ${checking.percent === null ? "is under way" : `has got to ${checking.percent}%`}.`,
  ].filter(Boolean);
  return [
    `Newest: ${newest}, ${formatDuration(Math.max(age_seconds, 1))} old${size}${before}`,
    inside.length > 0 && `  ${inside.join(" ")}`,
    bytes !== undefined && bytes < (previous_bytes ?? 0) / 2 &&
    "  ATTENTION: it is under half the size of the one before, so it may be incomplete",
  ];
}

function describeRoom({ backups, free_bytes, next_bytes, next_fits }: Room): string {
  const disk = `The disk of ${backups.join(", ")} has ${formatBytes(free_bytes)} free`;
  if (next_fits === null) return `${disk}. A backup there has too many folders to tell whether the next will fit`;
  const next = backups.length > 1 ? "the next of each" : "the next";
  return `${disk}: ${next_fits ? "enough" : "NOT enough"} for ${next}, about ${formatBytes(next_bytes)}`;
}

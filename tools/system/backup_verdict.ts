import { messageOf } from "#base/errors.ts";
import { formatBytes, formatDuration } from "#base/format.ts";
import { describeMoment } from "#base/format_time.ts";
import type { Context } from "#sdk";
import { copiesAt, holdsNothing, sizeOf } from "./backup_files.ts";
import { splitAtWildcard } from "./backup_folder.ts";
import type { Disk, DiskRequest } from "./disks.ts";
import type { Backup, Settings } from "./settings.ts";
import { unitStatus } from "./systemd.ts";

/** Whether one backup ran. `reason` says what is wrong, or else what was checked. */
export interface Verdict {
  name: string;
  ok: boolean;
  newest: string | null;
  age_seconds: number | null;
  reason: string;
  bytes?: number;
  previous_bytes?: number;
  free_bytes?: number;
  /** Whether it is under half the size of the one before, as after a job that broke off. */
  shrunk?: boolean;
  device?: number;
  /** The size of the next copy, if it grows as the last one did. */
  next_bytes?: number;
  /** Whether the disk has room for that copy alone. */
  next_fits?: boolean;
  next_run?: string | null;
}

type Finding = Partial<Verdict> & { faults: string[]; good?: string };

const CLOCK_SKEW_SECONDS = 300;

/** Judges a backup by its newest copy and by its unit. What cannot be looked at counts against it. */
export async function judgeBackup(name: string, backup: Backup, context: Context<Settings>): Promise<Verdict> {
  const failed = (preface: string) => (error: unknown): Finding => ({
    faults: [preface + messageOf(error).replace(/\.$/, "")],
  });
  const findings = await Promise.all([
    judgeCopies(backup, context).catch(failed("")),
    judgeUnit(backup, context).catch(failed(`${backup.unit} cannot be checked: `)),
  ]);
  const faults = findings.flatMap(({ faults }) => faults);
  const reason = (faults.length ? faults : findings.flatMap(({ good }) => good ?? [])).join("; ");
  const facts = findings.map(({ faults: _faults, good: _good, ...facts }) => facts);
  return Object.assign({ name, ok: faults.length === 0, newest: null, age_seconds: null, reason }, ...facts);
}

async function judgeCopies({ path, maxAgeSeconds, minBytes }: Backup, context: Context<Settings>): Promise<Finding> {
  const [newest, previous] = await copiesAt(path, context);
  if (!newest) return { faults: [`there is no backup at ${path}`] };
  const { bytes, whole } = await sizeOf(newest, context);
  const previous_bytes = previous && (await sizeOf(previous, context)).bytes;
  const age = Math.round((Date.now() - newest.modified) / 1000);
  const [{ free_bytes, device }] = await context.ask<Disk[]>(
    { path: splitAtWildcard(path).base } satisfies DiskRequest,
  );
  const faults = [
    (bytes === 0 || await holdsNothing(newest, context)) && "the newest is empty",
    whole && bytes > 0 && bytes < minBytes && `the newest is under the min_size of ${formatBytes(minBytes)}`,
    age > maxAgeSeconds && `the newest is older than ${formatDuration(maxAgeSeconds)}`,
    age < -CLOCK_SKEW_SECONDS && "the newest is dated in the future",
  ];
  // After an empty or shrunken copy, the one before it is the better guide.
  const next_bytes = previous_bytes ? Math.max(2 * bytes - previous_bytes, previous_bytes) : bytes;
  const shrunk = bytes < (previous_bytes ?? 0) / 2;
  return {
    faults: faults.filter((fault) => fault !== false),
    good: "the newest is recent and not empty",
    ...{ newest: newest.path, age_seconds: Math.max(age, 0), free_bytes, device },
    ...whole && { bytes, previous_bytes, shrunk, next_bytes, next_fits: next_bytes < free_bytes },
  };
}

async function judgeUnit({ unit, user }: Backup, context: Context<Settings>): Promise<Finding> {
  if (unit === undefined) return { faults: [] };
  const { name, state, result, exit_status, timer, last_run, next_run } = await unitStatus(unit, { ...context, user });
  const when = last_run ? ` at ${describeMoment(last_run)}` : "";
  const faults = [
    (state === "failed" || result !== "success") && `${name} failed${when}: ${result}, exit status ${exit_status}`,
    timer !== null && timer.state !== "active" && `${timer.name} is ${timer.state}, so no run is planned`,
  ];
  const outcome = last_run ? `succeeded${when}` : "has not run since boot";
  const good = `${name} ${state === "activating" ? "is running now" : outcome}`;
  return { faults: faults.filter((fault) => fault !== false), good, next_run };
}

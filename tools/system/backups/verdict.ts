import { posix } from "node:path";
import { messageOf } from "#base/errors.ts";
import { describeMoment } from "#base/format_time.ts";
import { sum } from "#base/statistics.ts";
import type { Machine } from "../machine/machine.ts";
import type { Backup } from "../settings.ts";
import { runningSince, statusOf } from "../units/status.ts";
import { lookUpUnit } from "../units/systemd.ts";
import { listCopies, type Listing } from "./copies.ts";
import { allowedAge, findSeries, lastCopyTime } from "./series.ts";
import { judgeSeries, type SeriesVerdict } from "./series_verdict.ts";

/** Whether one backup ran. `reason` says what is wrong, or else what was checked. */
export interface Verdict {
  name: string;
  ok: boolean;
  /** True if nothing is wrong so far, but a check is still running. `ok` is false until it ends. */
  pending?: boolean;
  newest: string | null;
  age_seconds: number | null;
  reason: string;
  /** Each job that writes to the path, the one with the newest copy first. */
  series?: SeriesVerdict[];
  /** Files beside them that belong to no series. */
  not_judged?: string[];
  bytes?: number;
  previous_bytes?: number;
  free_bytes?: number;
  /** Whether it is under half the size of the one before, as after a job that broke off. */
  shrunk?: boolean;
  device?: number;
  /** The size of the next copy of each series, if it grows as the last one did. */
  next_bytes?: number;
  /** Whether the disk has room for this backup's next copies alone. */
  next_fits?: boolean;
  next_run?: string | null;
}

interface Finding {
  faults: string[];
  good?: string;
  facts?: Partial<Verdict>;
  /** When the job's current run started, if it is running. */
  runningSince?: number;
}

const MAX_NAMED = 5;

/** Judges a backup by its copies and its unit. Anything that cannot be inspected makes it fail. */
export async function judgeBackup(name: string, backup: Backup, machine: Machine): Promise<Verdict> {
  const failed = (preface: string) => (error: unknown): Finding => ({
    faults: [preface + messageOf(error).replace(/\.$/, "")],
  });
  const unit = judgeUnit(backup, machine).catch(failed(`${backup.unit} cannot be checked: `));
  const copies = Promise.all([listCopies(backup.path, machine), unit])
    .then(([listing, { runningSince }]) => judgeCopies(backup, withoutUnfinished(listing, runningSince), machine))
    .catch(failed(""));
  const findings = await Promise.all([copies, unit]);
  const facts: Partial<Verdict> = Object.assign({}, ...findings.map(({ facts }) => facts));
  const faults = findings.flatMap(({ faults }) => faults);
  const pending = faults.length === 0 && facts.series?.some(({ checking }) => checking);
  const reason = (faults.length ? faults : findings.flatMap(({ good }) => good ?? [])).join("; ");
  const ok = faults.length === 0 && !pending;
  return { name, ok, ...pending && { pending }, newest: null, age_seconds: null, reason, ...facts };
}

/** While the job is running, the file that it writes is ignored, and the previous copy is judged. */
function withoutUnfinished(listing: Listing, runningSince = Infinity): Listing {
  const finished = listing.copies.filter(({ modified }) => modified < runningSince);
  return finished.length > 0 ? { ...listing, copies: finished } : listing;
}

async function judgeCopies(backup: Backup, listing: Listing, machine: Machine): Promise<Finding> {
  const { copies, now, disk, repository } = listing;
  if (copies.length === 0) return { faults: [`there is no backup at ${backup.path}`] };
  const { judged, unjudged } = findSeries(copies, now - backup.maxAgeSeconds * 1000);
  const series = await Promise.all(judged.map((one, index) => {
    const maxAgeSeconds = index === 0 ? backup.maxAgeSeconds : allowedAge(one, backup.maxAgeSeconds);
    const demands = { now, lastCopy: lastCopyTime(one, judged), maxAgeSeconds, minBytes: backup.minBytes, repository };
    return judgeSeries(one, demands, machine);
  }));
  const [{ newest, age_seconds, bytes, previous_bytes }] = series;
  const subject = (one: SeriesVerdict): string =>
    series.length > 1 ? `${posix.basename(one.newest)}, the newest of its series,` : "the newest";
  const next_bytes = series.every(({ bytes }) => bytes !== undefined) ? sum(series, nextSize) : undefined;
  return {
    faults: series.flatMap((one) => one.faults.length > 0 ? `${subject(one)} ${one.faults.join(", and ")}` : []),
    good: describeGood(series),
    facts: {
      ...{ newest, age_seconds, bytes, previous_bytes, series, free_bytes: disk?.free_bytes, device: disk?.device },
      ...unjudged.length > 0 && { not_judged: unjudged.slice(0, MAX_NAMED).map(({ name }) => name) },
      ...bytes !== undefined && { shrunk: bytes < (previous_bytes ?? 0) / 2 },
      ...next_bytes !== undefined && disk && { next_bytes, next_fits: next_bytes < disk.free_bytes },
    },
  };
}

/** After an empty or shrunken copy, the one before it is the better guide. */
function nextSize({ bytes = 0, previous_bytes }: SeriesVerdict): number {
  return previous_bytes ? Math.max(2 * bytes - previous_bytes, previous_bytes) : bytes;
}

function describeGood(series: SeriesVerdict[]): string {
  const subject = series.length > 1 ? `the newest of each of ${series.length} series` : "the newest";
  if (series.some(({ checking }) => checking)) {
    return `${subject} is recent, but the check of its contents goes on. Call again`;
  }
  const unchecked = series.filter(({ checked }) => checked.length === 0).length;
  const isPartly = series.some(({ not_checked }) => not_checked);
  if (unchecked === 0) {
    return `${subject} is recent and passes its checks${isPartly ? ", which cover only a part" : ""}`;
  }
  return `${subject} is recent and not empty, but ${
    unchecked === series.length ? "is" : "some are"
  } not checked inside`;
}

async function judgeUnit({ unit, user }: Backup, machine: Machine): Promise<Finding> {
  if (unit === undefined) return { faults: [] };
  const record = await lookUpUnit(unit, user, machine);
  const { name, problems, last_run, next_run } = statusOf(record, { isJob: true });
  const since = runningSince(record);
  const outcome = last_run ? `succeeded at ${describeMoment(last_run)}` : "has not failed, but has no run on record";
  return {
    faults: problems,
    good: `${name} ${since ? "is running now" : outcome}`,
    facts: { next_run },
    runningSince: since,
  };
}

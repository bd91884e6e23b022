// Groups the copies in a folder by the job that made them, and compares each job's newest copy with its history.
import { fraction, median } from "#base/statistics.ts";
import type { Copy } from "./copies.ts";
import { hasBackupExtension, isDated, isIncremental, isOneOff, promisedDays } from "./names.ts";
import { seriesKey, withoutNumbers, withoutTier } from "./names.ts";

/** The copies that one job made, newest first. */
export interface Series {
  key: string;
  copies: Copy[];
}

const DAY_SECONDS = 86_400;
/** A job that runs less often than `max_age` may be late by this fraction of its usual interval. */
const LATENESS = 0.15;
const SAME_RUN_MS = 10 * 60_000;
const INTERVALS_REMEMBERED = 8;
/** A copy is tiny if earlier ones are this many times as large. */
const TINY_RATIO = 10;
/** If no more than this fraction of the earlier copies are large, the history is one of full and incremental copies. */
const MAX_LARGE_FRACTION = 2 / 3;
/** After this many tiny copies in a row, the smaller size is taken to be the new normal. */
const MAX_TINY_RUN = 7;

/** Groups copies, which come newest first, into the series that must each be fresh, and the rest. */
export function findSeries(copies: Copy[], freshSince: number): { judged: Series[]; unjudged: Copy[] } {
  const keyed = copies.map((copy) => ({ copy, key: seriesKey(copy.name) }));
  const all = [...Map.groupBy(keyed, ({ key }) => withoutNumbers(key))].flatMap(([shared, members]): Series[] => {
    const groups = [...Map.groupBy(members, ({ key }) => key)]
      .map(([key, group]) => ({ key, copies: group.map(({ copy }) => copy) }));
    return isCounter(groups) ? [{ key: shared, copies: members.map(({ copy }) => copy) }] : groups;
  }).sort((a, b) => b.copies[0].modified - a.copies[0].modified);
  const hasHistory = all.some(({ copies }) => copies.length > 1 && isDated(copies[0].name));
  const archives = all.filter(({ copies }) => hasBackupExtension(copies[0].name));
  const isFreshArchive = (series: Series): boolean =>
    series.copies[0].modified >= freshSince && archives.includes(series);
  const recurring = all.filter((series) => isRecurring(series, hasHistory) || isFreshArchive(series));
  // If no file is named like a backup, as in a mirror, only the newest file is judged.
  const judged = recurring.length > 0 ? recurring : [archives[0] ?? all[0]];

  return { judged, unjudged: all.filter((series) => !judged.includes(series)).map(({ copies }) => copies[0]) };
}

/** In "vm-100-DATE" and "vm-101-DATE" the number names a series. In "dump-17" and "dump-18" it counts the copies. */
function isCounter(groups: Series[]): boolean {
  if (groups.some(({ copies }) => copies.length > 1)) return false;
  const times = groups.map(({ copies }) => copies[0].modified);
  // Files that were written in one run are separate series, and not earlier and later copies of one.
  if (times.slice(1).some((time, index) => times[index] - time < SAME_RUN_MS)) return false;
  // Two files such as db1.sql and db2.sql are two databases.
  return groups.length > 2 || !groups.every(({ key }) => /[a-z]\d{1,2}\b/.test(key));
}

/** A single copy counts as a series, unless something shows that it was made by hand. */
function isRecurring({ copies }: Series, othersHaveHistory: boolean): boolean {
  const [{ name }] = copies;
  if (!hasBackupExtension(name) && !isDated(name) && (copies.length === 1 || copies[0].kind === "file")) return false;
  if (copies.length > 1) return true;
  return !isOneOff(name) && (isDated(name) || !othersHaveHistory);
}

/** When a series last had a copy. A full or weekly copy takes the place of that day's incremental or daily one. */
export function lastCopyTime(series: Series, all: Series[]): number {
  const [newest] = series.copies;
  if (promisedDays(newest.name) !== undefined) return newest.modified;
  const family = all.filter(({ key }) => withoutTier(key) === withoutTier(series.key));
  return Math.max(...family.map(({ copies }) => copies[0].modified));
}

/** How old the newest copy of a series may be, when another series in its folder has to meet `max_age`. */
export function allowedAge({ copies }: Series, maxAgeSeconds: number): number {
  const times = copies.slice(0, INTERVALS_REMEMBERED + 1).map(({ modified }) => modified / 1000);
  const intervals = times.slice(1).map((time, index) => times[index] - time);
  const promised = promisedDays(copies[0].name);
  // A single interval may just be a gap in the history, unless the name says that the series is infrequent.
  const isKnown = intervals.length > (promised ? 0 : 1);
  const usual = isKnown ? median(intervals) : (promised ?? 0) * DAY_SECONDS;
  return usual > maxAgeSeconds ? usual * (1 + LATENESS) : maxAgeSeconds;
}

/** The usual size of the earlier copies, if the newest is a tiny fraction of it. The sizes come newest first. */
export function usualSizeIfTiny(name: string, sizes: number[]): number | undefined {
  if (isIncremental(name)) return undefined;
  const filled = sizes.filter((bytes) => bytes > 0);
  // A job that has been broken for days has several tiny copies in a row.
  for (let run = 1; run <= Math.min(MAX_TINY_RUN, filled.length - 1); run++) {
    const [large, earlier] = [Math.max(...filled.slice(0, run)) * TINY_RATIO, filled.slice(run)];
    // One full copy with several small ones after it is how an incremental backup starts.
    if (earlier[0] <= large || (run > 1 && earlier.length === 1)) continue;
    return fraction(earlier, (bytes) => bytes > large) > MAX_LARGE_FRACTION ? median(earlier) : undefined;
  }
  return undefined;
}

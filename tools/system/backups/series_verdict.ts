// Judges one series of copies by the age, the size and the contents of its newest.
import { formatBytes, formatDuration } from "#base/format.ts";
import type { Machine } from "../machine/machine.ts";
import type { Contents } from "./contents.ts";
import { type Copy, sizeOf } from "./copies.ts";
import { inspect, type Unfinished } from "./inspection.ts";
import { isPiece } from "./names.ts";
import { type Series, usualSizeIfTiny } from "./series.ts";

/** The verdict on one series. Each fault is a phrase that follows the name of the newest copy. */
export interface SeriesVerdict {
  newest: string;
  ok: boolean;
  faults: string[];
  age_seconds: number;
  copies: number;
  bytes?: number;
  previous_bytes?: number;
  /** What was verified inside the newest copy, and why the rest was not. */
  checked: string[];
  not_checked?: string;
  /** Set while the check of its contents is still running. */
  checking?: Unfinished;
}

/** The conditions that a series must meet. */
export interface Requirements {
  now: number;
  /** When the series last had a copy, and how long ago that may be. */
  lastCopy: number;
  maxAgeSeconds: number;
  minBytes: number;
  repository?: string;
}

const CLOCK_SKEW_SECONDS = 300;
const STILL_WRITTEN_SECONDS = 30;
/** How many copies are compared by size. Measuring a folder is slow, so fewer folders are compared. */
const HISTORY = { file: 60, folder: 4, other: 0 };

export async function judgeSeries({ copies }: Series, demands: Requirements, machine: Machine): Promise<SeriesVerdict> {
  const { now, lastCopy, maxAgeSeconds, minBytes, repository } = demands;
  const [newest] = copies;
  const [sizes, contents] = await Promise.all([
    Promise.all(copies.slice(0, HISTORY[newest.kind]).map((copy) => sizeOf(copy, machine))),
    lookInside(copies, repository, machine),
  ]);
  const [{ bytes, whole }, previous] = sizes;
  const age = Math.round((now - newest.modified) / 1000);
  const isComparable = whole && bytes > 0 && !repository && !isPiece(newest.name);
  const usual = isComparable ? usualSizeIfTiny(newest.name, sizes.map(({ bytes }) => bytes)) : undefined;
  const found = "percent" in contents ? { checked: [] } : contents;
  const hint = found.fault?.includes("cut") && age < STILL_WRITTEN_SECONDS ? ", unless it is still being written" : "";
  const faults = [
    whole && bytes === 0 && "is empty",
    found.fault && found.fault + hint,
    whole && bytes > 0 && bytes < minBytes && `is under the min_size of ${formatBytes(minBytes)}`,
    usual && `is tiny: ${formatBytes(bytes)}, where earlier copies have about ${formatBytes(usual)}`,
    (now - lastCopy) / 1000 > maxAgeSeconds && `is older than ${formatDuration(maxAgeSeconds)}`,
    age < -CLOCK_SKEW_SECONDS && "is dated in the future",
  ].filter((fault) => typeof fault === "string");
  return {
    newest: newest.path,
    ok: faults.length === 0 && !("percent" in contents),
    faults,
    age_seconds: Math.max(age, 0),
    copies: copies.length,
    ...whole && { bytes, previous_bytes: previous?.bytes },
    checked: found.checked,
    not_checked: found.unchecked,
    ..."percent" in contents && { checking: contents },
  };
}

function lookInside(
  copies: Copy[],
  repository: string | undefined,
  machine: Machine,
): Contents | Promise<Contents | Unfinished> {
  const [newest] = copies;
  if (repository) return { checked: [], unchecked: `it is a ${repository} repository, for "${repository} check"` };
  if (newest.kind === "folder") return { checked: [], unchecked: "it is a folder" };
  return newest.bytes === 0 ? { checked: [] } : inspect(newest, copies.length > 1, machine);
}

import type { Verdict } from "./verdict.ts";

/** Whether one disk has room for the next copy of every backup that it holds. */
export interface Room {
  backups: string[];
  free_bytes: number;
  next_bytes: number;
  /** Null if the measured backups fit, but another backup is a folder that is too large to measure. */
  next_fits: boolean | null;
}

/** Adds up the next copies on each disk, since backups that fit one by one may not fit together. */
export function roomFor(verdicts: Verdict[]): Room[] {
  const disks = Map.groupBy(verdicts.filter(({ device }) => device !== undefined), ({ device }) => device);
  return [...disks.values()].map((sharing) => {
    // Two names for the same files are one backup.
    const sizes = [...new Map(sharing.map(({ newest, next_bytes }) => [newest, next_bytes])).values()];
    const next_bytes = sizes.reduce((sum: number, bytes = 0) => sum + bytes, 0);
    const free_bytes = sharing[0].free_bytes!;
    const next_fits = next_bytes >= free_bytes ? false : sizes.includes(undefined) ? null : true;
    return { backups: sharing.map(({ name }) => name), free_bytes, next_bytes, next_fits };
  });
}

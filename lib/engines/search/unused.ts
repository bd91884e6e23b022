// Indexes and vectors that nothing asks for any more, such as those of an earlier release or another model.

import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS } from "#base/durations.ts";

const LOOK_EVERY_MS = DAY_MS / 24;

/** Things in a cache folder. Each is the files whose names are the same up to the first dot. */
export interface Family {
  cache: string;
  /** What all their names start with. */
  prefix: string;
  keptDays: number;
  /** Removes what one of them has outside the folder. */
  removeRest?(name: string): Promise<void>;
}

const looked = new Map<string, number>();

/** Records that one of a family is in use, and removes those that have long not been. What fails is tried later. */
export async function keepInUse(name: string, family: Family): Promise<void> {
  const marker = join(family.cache, `${name}.used`);
  if (Date.now() - (looked.get(marker) ?? 0) < LOOK_EVERY_MS) return;
  looked.set(marker, Date.now());
  try {
    writeFileSync(marker, new Date().toISOString());
    await removeUnused(family);
  } catch { /* The search does not depend on it. */ }
}

async function removeUnused({ cache, prefix, keptDays, removeRest }: Family): Promise<void> {
  const files = readdirSync(cache).filter((file) => file.startsWith(prefix));
  const isOld = (file: string): boolean => statSync(join(cache, file)).mtimeMs < Date.now() - keptDays * DAY_MS;
  for (const [name, own] of Map.groupBy(files, (file) => file.split(".")[0])) {
    if (!own.every(isOld)) continue;
    await removeRest?.(name);
    for (const file of own) rmSync(join(cache, file), { force: true });
  }
}

import { ToolError } from "#base/errors.ts";
import { isInside } from "#base/paths.ts";
import { programFolder } from "#base/self.ts";
import type { Grant } from "#sdk/toolset.ts";

/**
 * A toolset's whole grant: what it asks for, the program's folder, which its Worker loads from, and its cache.
 * No write may overlap the program or anything `guarded`.
 */
export function completeGrant(asked: Partial<Grant>, cache: string, guarded: string[]): Grant {
  const unique = (list: string[] = []): string[] => [...new Set(list)];
  const write = unique([cache, ...asked.write ?? []]);
  for (const path of write) {
    const overlap = [programFolder, ...guarded].find((own) => isInside(own, path) || isInside(path, own));
    if (overlap) {
      const happened = `A tool may not write to ${path}, which overlaps toolbox's own ${overlap}`;
      throw new ToolError("denied", happened, "Keep that file or folder somewhere else");
    }
  }
  return {
    read: unique([programFolder, cache, ...asked.read ?? []]),
    write,
    net: unique(asked.net),
    run: unique(asked.run),
    env: unique(asked.env),
    sys: unique(asked.sys),
  };
}

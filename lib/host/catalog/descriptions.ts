// The descriptions that sandboxes gave of their tools. They are cached, so that a start need not ask again.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "#sdk/toolset.ts";

type Description = NonNullable<ReturnType<Host["described"]>>;

/** A failure is kept only in memory, because its cause may be gone at the next start. */
const remembered = new Map<string, Description>();

/** The description of this id, from this process or from the cache. */
export function readDescription(id: string, cache: string): Description | undefined {
  try {
    return remembered.get(id) ?? { value: JSON.parse(readFileSync(fileOf(id, cache), "utf8")) };
  } catch {
    return undefined;
  }
}

/** Stores a description in memory and, unless it is a failure, in the cache. */
export function keepDescription(id: string, description: Description, cache: string): void {
  remembered.set(id, description);
  if ("failure" in description) return;
  try {
    mkdirSync(join(cache, "descriptions"), { recursive: true, mode: 0o700 });
    writeFileSync(fileOf(id, cache), JSON.stringify(description.value), { mode: 0o600 });
  } catch { /* The next start asks again. */ }
}

function fileOf(id: string, cache: string): string {
  return join(cache, "descriptions", `${encodeURIComponent(id)}.json`);
}

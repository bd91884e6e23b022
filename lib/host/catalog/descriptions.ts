// What sandboxes have said of their own tools. It is kept in the cache, so that a start need not ask again.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "#sdk/toolset.ts";

type Description = NonNullable<ReturnType<Host["described"]>>;

/** A failure is kept only here, since its cause may be gone at the next start. */
const remembered = new Map<string, Description>();

/** The description of this id, from this process or from the cache. */
export function readDescription(id: string, cache: string): Description | undefined {
  try {
    return remembered.get(id) ?? { value: JSON.parse(readFileSync(fileOf(id, cache), "utf8")) };
  } catch {
    return undefined;
  }
}

/** Keeps a description. */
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

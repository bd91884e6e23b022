import { lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { ToolError } from "#base/errors.ts";
import type { Context } from "#sdk/tool.ts";
import type { Format } from "./format.ts";
import { type Listing, type Selector, type Skipped, stampOf, walk } from "./walk.ts";
import { Watch } from "./watch.ts";

const WATCH_FROM_FILES = 1_000;

/** The files that are on the disk under some folders, kept up to date by a walk or by a watch. */
export class Inventory implements Listing {
  stamps = new Map<string, number>();
  skipped: Skipped[] = [];
  /** The paths that may have changed since this was last cleared. */
  readonly unsure = new Set<string>();
  #watch: Watch | undefined;
  #needsWalk = true;

  constructor(private folders: string[], private format: Format) {}

  /** Those of the folders that could not be read. */
  get unreadFolders(): Skipped[] {
    return this.skipped.filter(({ path }) => this.folders.includes(path));
  }

  /** Looks at the disk again. It fails if no folder can be read, since a disk that is not mounted is not empty. */
  async update(context: Context): Promise<void> {
    const selector = this.format.selector(context, this.folders);
    const reported = await this.#watch?.changes();
    const isOurs = (path: string): boolean =>
      this.folders.includes(path) ||
      path !== dirname(path) && selector.wants(path, "folder") && isOurs(dirname(path));
    // A file may be wanted although a folder of its name would not be, as `.eslintrc.js` is.
    const isRelevant = (path: string): boolean => isOurs(path) || isOurs(dirname(path)) && selector.wants(path, "file");
    const hasNewRules = reported?.some((path) => selector.holdsRules?.(path));
    const isFollowed = !hasNewRules && reported?.filter(isRelevant).every((path) => this.#follow(path, selector));
    if (isFollowed && !this.#needsWalk) return;

    // A new folder is watched a moment late, so the call after this one walks too.
    this.#needsWalk = !isFollowed && this.#watch !== undefined;
    if (this.format.watched && !this.#watch && this.stamps.size >= WATCH_FROM_FILES) {
      this.#watch = Watch.start(this.folders, join(context.cache, "markers"));
    }
    this.#walk(selector);
    const unread = this.unreadFolders;
    if (unread.length < this.folders.length) return;
    this.#needsWalk = true;
    const [{ path, reason }] = unread;
    throw new ToolError("not_found", `${path} cannot be searched: ${reason}`, "Name a folder that can be read");
  }

  #walk(selector: Selector): void {
    const before = this.stamps;
    const { stamps, skipped } = walk(this.folders, selector);
    [this.stamps, this.skipped] = [stamps, skipped];
    for (const [path, stamp] of stamps) if (before.get(path) !== stamp) this.unsure.add(path);
    for (const path of before.keys()) if (!stamps.has(path)) this.unsure.add(path);
  }

  /** Takes in a change to one file. Any other change needs a walk. */
  #follow(path: string, selector: Selector): boolean {
    const { stamps } = this;
    try {
      if (stamps.has(path) && !lstatSync(path, { throwIfNoEntry: false })) stamps.delete(path);
      else {
        const info = Deno.lstatSync(path);
        if (!info.isFile) return false;
        if (!selector.wants(path, "file")) return true;
        stamps.set(path, stampOf(info));
      }
      this.unsure.add(path);
      return true;
    } catch {
      return false;
    }
  }
}

import { lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { ToolError } from "#base/errors.ts";
import type { Context } from "#sdk/tool.ts";
import type { Format } from "./format.ts";
import { type Selector, type Skipped, stampOf, walk } from "./walk.ts";
import { Watch } from "./watch.ts";

const WATCH_FROM_FILES = 1_000;
const MAX_FAILED_WATCHES = 3;

/** The files that are on the disk under some folders, kept up to date by a walk or by a watch. */
export class Inventory {
  stamps = new Map<string, number>();
  skipped: Skipped[] = [];
  /** The paths that may have changed since this was last cleared. */
  readonly unsure = new Set<string>();
  #watch: Watch | undefined;
  /** The folders that the last walk found. */
  #found = new Set<string>();
  #failedWatches = 0;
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

    await this.#watchAgain(context);
    this.#walk(selector);
    const unread = this.unreadFolders;
    // A folder that this walk has found is not watched yet, nor is one that is missing, so the next call walks too.
    this.#needsWalk = unread.length > 0 || !this.#watch?.folders.isSupersetOf(this.#found);
    if (unread.length < this.folders.length) return;
    const [{ path, reason }] = unread;
    throw new ToolError("not_found", `${path} cannot be searched: ${reason}`, "Name a folder that can be read");
  }

  /** Watches the known folders from now on. It starts afresh, since any of them may have been replaced. */
  async #watchAgain({ cache }: Context): Promise<void> {
    const isWorthIt = this.format.watched && (this.#watch || this.stamps.size >= WATCH_FROM_FILES);
    if (!isWorthIt || this.#failedWatches >= MAX_FAILED_WATCHES) return;
    this.#watch = await Watch.start(this.#found, join(cache, "markers"));
    this.#failedWatches = this.#watch ? 0 : this.#failedWatches + 1;
  }

  #walk(selector: Selector): void {
    const before = this.stamps;
    const { stamps, skipped, folders } = walk(this.folders, selector);
    [this.stamps, this.skipped, this.#found] = [stamps, skipped, folders];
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

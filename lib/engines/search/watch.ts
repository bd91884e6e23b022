import { lstatSync, statfsSync } from "node:fs";
import { dirname, join } from "node:path";

// ext4, XFS, Btrfs, ZFS, F2FS, overlayfs and tmpfs. A network file system does not report what other machines change.
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x794c7630, 0x01021994];
const MARKER_WAIT_MS = 250;
const MAX_CHANGES = 2_000;

const running = new Set<Watch>();

/**
 * Collects the paths that change in some folders, which spares a large collection its walk. Each folder is watched by
 * itself. A recursive watch follows links, and then reports a change in `packages/a` as one in `node_modules/a`.
 */
export class Watch {
  #changed = new Set<string>();
  #lostTrack = false;
  #ended = false;
  #ending: Promise<void>;
  #marker: { path: string; seen(): void } | undefined;

  private constructor(private events: Deno.FsWatcher, readonly folders: ReadonlySet<string>, private markers: string) {
    running.add(this);
    this.#ending = this.#collect(events).catch(() => {}).finally(() => this.#ended = true);
  }

  /** Starts a watch, where the system reports every change in order. `markers` is a folder to write to. */
  static async start(folders: ReadonlySet<string>, markers: string): Promise<Watch | undefined> {
    // Deno keeps one watch for each path, and that stays with the old folder when a new one has taken its place.
    for (const other of running) if (!other.folders.isDisjointFrom(folders)) await other.#stop();
    try {
      const isLocal = (folder: string): boolean => LOCAL_FILE_SYSTEMS.includes(statfsSync(folder).type);
      const present = [...folders].filter((folder) => lstatSync(folder, { throwIfNoEntry: false })?.isDirectory());
      if (Deno.build.os !== "linux" || !present.every(isLocal)) return undefined;
      Deno.mkdirSync(markers, { recursive: true });
      return new Watch(Deno.watchFs([markers, ...present], { recursive: false }), new Set(present), markers);
    } catch {
      // The system's limit on watches is reached, or a folder is unreadable. A walk needs neither.
      return undefined;
    }
  }

  async #stop(): Promise<void> {
    running.delete(this);
    if (!this.#ended) this.events.close();
    await this.#ending;
  }

  /** Every path that changed since the last call, or undefined when only a walk can tell. */
  async changes(): Promise<string[] | undefined> {
    const isCaughtUp = !this.#ended && await this.#catchUp();
    const changed = isCaughtUp && !this.#lostTrack ? [...this.#changed] : undefined;
    this.#changed.clear();
    this.#lostTrack = false;
    return changed;
  }

  /** Events come late but in order, so once that of a new file has come, all earlier ones have. */
  async #catchUp(): Promise<boolean> {
    const { promise, resolve } = Promise.withResolvers<boolean>();
    const path = join(this.markers, crypto.randomUUID());
    this.#marker = { path, seen: () => resolve(true) };
    const timer = setTimeout(() => resolve(false), MARKER_WAIT_MS);
    try {
      Deno.writeTextFileSync(path, "");
      Deno.removeSync(path);
      return await promise;
    } catch {
      return false;
    } finally {
      clearTimeout(timer);
    }
  }

  async #collect(events: Deno.FsWatcher): Promise<void> {
    for await (const { paths, flag } of events) {
      if (flag === "rescan" || this.#changed.size > MAX_CHANGES) this.#lostTrack = true;
      for (const path of paths) {
        if (path === this.#marker?.path) this.#marker.seen();
        else if (dirname(path) !== this.markers && !this.#lostTrack) this.#changed.add(path);
      }
    }
  }
}

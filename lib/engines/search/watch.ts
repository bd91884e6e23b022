import { statfsSync } from "node:fs";
import { dirname, join } from "node:path";

// ext4, XFS, Btrfs, ZFS, F2FS, overlayfs and tmpfs. A network file system does not report what other machines change.
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x794c7630, 0x01021994];
const MARKER_WAIT_MS = 250;
const MAX_CHANGES = 2_000;

/** Collects the paths that change under some folders, which spares a large collection its walk. */
export class Watch {
  #changed = new Set<string>();
  #lostTrack = false;
  #ended = false;
  #marker: { path: string; seen(): void } | undefined;

  private constructor(events: Deno.FsWatcher, private markers: string) {
    this.#collect(events).catch(() => {}).finally(() => this.#ended = true);
  }

  /** Starts a watch, where the system reports every change in order. `markers` is a folder to write to. */
  static start(folders: string[], markers: string): Watch | undefined {
    try {
      const isLocal = (folder: string): boolean => LOCAL_FILE_SYSTEMS.includes(statfsSync(folder).type);
      if (Deno.build.os !== "linux" || !folders.every(isLocal)) return undefined;
      Deno.mkdirSync(markers, { recursive: true });
      return new Watch(Deno.watchFs([...folders, markers]), markers);
    } catch {
      // The system's limit on watches is reached, or a folder is unreadable. A walk needs neither.
      return undefined;
    }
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

import { statSync } from "node:fs";
import { messageOf, toFailure, ToolError } from "#base/errors.ts";
import { isInside } from "#base/paths.ts";
import type { ReadOptions } from "#sdk/tool.ts";
import type { HostService } from "#sdk/toolset.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { Unit } from "../catalog/sandbox_spec.ts";
import type { CallFiles } from "../files/call_files.ts";
import type { Job, JobResult, Method, Progress, Setup } from "./messages.ts";
import { Pool } from "./pool.ts";
import { restoreRuntime, runtimeStamp } from "./runtime.ts";

const DEFAULT_MAX_MEMORY = 2 * 1024 ** 3;
/** How often a call is run if the cache is deleted under it. A slow deletion can spoil more than one run. */
const MAX_RUNS = 3;

/** What the host holds for one running call. */
export interface Running {
  files: CallFiles;
  signal: AbortSignal;
  progress(progress: Progress): void;
}

/** One caller's sandboxes: a pool for each unit that has been called, and the host's service for it. */
export class Sandboxes {
  #pools = new Map<Unit, Pool>();
  #services = new Map<Unit, HostService>();
  /** The state of the cache that each unit's sandboxes were started on. */
  #stamps = new Map<Unit, string>();

  constructor(private catalog: Catalog) {}

  /** Runs a job. If a deletion of the cache spoils it, and it has changed nothing, it runs again. */
  async run(unit: Unit, job: Job, { files, signal, progress }: Running): Promise<JobResult> {
    const pool = this.#poolOf(unit, files);
    const answer = (method: Method, args: unknown[]): unknown => this.#answer({ unit, files }, method, args);
    const data = files.outputs && this.#dataFolderOf(unit);
    if (data) files.outputs?.deriveFrom(data);
    for (let runs = 1;; runs++) {
      const stamp = await this.#restoreCache(unit, pool);
      try {
        const result = await pool.run(job, { signal, progress, answer });
        if (files.outputs?.planned) await files.outputs.prepare();
        return result;
      } catch (error) {
        const wasDeleted = files.lostScratch || stamp !== cacheStamp(unit, runtimeStamp());
        if (signal.aborted || !wasDeleted) throw error;
        if (!files.isRepeatable && toFailure(error).code !== "internal") throw error;
      }
      if (!files.isRepeatable || runs === MAX_RUNS) {
        const remedy = files.isRepeatable ? "Call again" : "Check whether the change was made before you call again";
        throw new ToolError("unavailable", `toolbox's cache was deleted while ${job.tool} ran`, remedy);
      }
      await files.close();
    }
  }

  /** Puts back what a unit needs of the cache, and returns its stamp. */
  async #restoreCache(unit: Unit, pool: Pool): Promise<string> {
    const runtime = await restoreRuntime();
    makeOwnFolder(unit.cache, "XDG_CACHE_HOME");
    const stamp = cacheStamp(unit, runtime);
    // Older sandboxes hold deleted files open, and remember the imports that failed.
    if (stamp !== this.#stamps.get(unit)) pool.retire();
    this.#stamps.set(unit, stamp);
    return stamp;
  }

  /** The folder in which a unit stores the user's data, if it does. */
  #dataFolderOf(unit: Unit): string | undefined {
    const folder = `${this.catalog.workspace.data}/${unit.toolset.name}`;
    return this.catalog.grantOf(unit).write.some((path) => isInside(path, folder)) ? folder : undefined;
  }

  #poolOf(unit: Unit, files: CallFiles): Pool {
    if (!this.#pools.has(unit)) {
      // The command line makes one call, so a folder typed there can join the grant.
      const typed = this.catalog.caller.face === "cli" ? files.folders : [];
      const log = (line: string): void =>
        console.error(`[${unit.name}] ${this.catalog.config.masker.text(line, "records")}`);
      this.#pools.set(unit, new Pool(() => this.#prepare(unit, typed), log));
    }
    return this.#pools.get(unit)!;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#pools.values(), ...this.#services.values()].map((held) => held.close?.()));
  }

  #prepare(unit: Unit, folders: string[]): Setup {
    const { config, workspace } = this.catalog;
    const grant = this.catalog.grantOf(unit);
    const data = this.#dataFolderOf(unit);
    if (data) makeOwnFolder(data, "XDG_DATA_HOME");
    return {
      toolset: unit.toolset.name,
      settings: unit.settings,
      grant: { ...grant, read: [...grant.read, ...folders] },
      cache: unit.cache,
      own: workspace.own,
      maxMemory: config.values.max_memory || DEFAULT_MAX_MEMORY,
    };
  }

  #answer({ unit, files }: { unit: Unit; files: CallFiles }, method: Method, [first, second]: unknown[]): unknown {
    switch (method) {
      case "read":
      case "readLinked":
        return files[method](String(first), second as ReadOptions | undefined);
      case "stat":
      case "list":
        return files[method](String(first));
      case "scratch":
        return files.scratch();
      case "publish":
        return files.publish(String(first), second as number | undefined);
      case "ask":
        return this.#serviceOf(unit).answer(first, (path) => files.locate(path).real);
    }
  }

  #serviceOf(unit: Unit): HostService {
    const service = this.#services.get(unit) ?? unit.toolset.hostService?.(unit.settings);
    if (!service) throw new ToolError("denied", `${unit.name} has no service in the host`, "Declare a hostService");
    this.#services.set(unit, service);
    return service;
  }
}

/** A sandbox works in its cache folder, so a new folder cannot get that inode while the sandbox lives. */
function cacheStamp({ cache }: Unit, runtime: string): string {
  return `${statSync(cache, { throwIfNoEntry: false })?.ino} ${runtime}`;
}

function makeOwnFolder(folder: string, variable: string): void {
  try {
    Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    const remedy = `Make it writable, or point ${variable} at a folder that is`;
    throw new ToolError("unavailable", `The folder ${folder} cannot be made (${messageOf(error)})`, remedy);
  }
}

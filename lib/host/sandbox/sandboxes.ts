import { statSync } from "node:fs";
import { messageOf, toFailure, ToolError } from "#base/errors.ts";
import { isInside } from "#base/paths.ts";
import type { ReadOptions } from "#sdk/tool.ts";
import type { HostService } from "#sdk/toolset.ts";
import type { Catalog } from "../catalog/catalog.ts";
import type { SandboxSpec } from "../catalog/sandbox_spec.ts";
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

/** One caller's sandboxes: a pool for each sandbox spec that has been called, and the host's service for it. */
export class Sandboxes {
  #pools = new Map<SandboxSpec, Pool>();
  #services = new Map<SandboxSpec, HostService>();
  /** The state of the cache that each sandbox spec's sandboxes were started on. */
  #stamps = new Map<SandboxSpec, string>();

  constructor(private catalog: Catalog) {}

  /** Runs a job. If a deletion of the cache spoils it, and it has changed nothing, it runs again. */
  async run(spec: SandboxSpec, job: Job, { files, signal, progress }: Running): Promise<JobResult> {
    const pool = this.#poolOf(spec, files);
    const answer = (method: Method, args: unknown[]): unknown => this.#answer({ spec, files }, method, args);
    const data = files.outputs && this.#dataFolderOf(spec);
    if (data) files.outputs?.deriveFrom(data);
    for (let runs = 1;; runs++) {
      const stamp = await this.#restoreCache(spec, pool);
      try {
        const result = await pool.run(job, { signal, progress, answer });
        if (files.outputs?.planned) await files.outputs.prepare();
        return result;
      } catch (error) {
        const wasDeleted = files.lostScratch || stamp !== cacheStamp(spec, runtimeStamp());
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

  /** Puts back what a sandbox spec needs of the cache, and returns its stamp. */
  async #restoreCache(spec: SandboxSpec, pool: Pool): Promise<string> {
    const runtime = await restoreRuntime();
    makeOwnFolder(spec.cache, "XDG_CACHE_HOME");
    const stamp = cacheStamp(spec, runtime);
    // Older sandboxes hold deleted files open, and remember the imports that failed.
    if (stamp !== this.#stamps.get(spec)) pool.retire();
    this.#stamps.set(spec, stamp);
    return stamp;
  }

  /** The folder in which a sandbox spec stores the user's data, if it does. */
  #dataFolderOf(spec: SandboxSpec): string | undefined {
    const folder = `${this.catalog.workspace.data}/${spec.toolset.name}`;
    return this.catalog.grantOf(spec).write.some((path) => isInside(path, folder)) ? folder : undefined;
  }

  #poolOf(spec: SandboxSpec, files: CallFiles): Pool {
    if (!this.#pools.has(spec)) {
      // The command line makes one call, so a folder typed there can join the grant.
      const typed = this.catalog.caller.face === "cli" ? files.folders : [];
      const log = (line: string): void =>
        console.error(`[${spec.name}] ${this.catalog.config.masker.text(line, "records")}`);
      this.#pools.set(spec, new Pool(() => this.#prepare(spec, typed), log));
    }
    return this.#pools.get(spec)!;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#pools.values(), ...this.#services.values()].map((held) => held.close?.()));
  }

  #prepare(spec: SandboxSpec, folders: string[]): Setup {
    const { config, workspace } = this.catalog;
    const grant = this.catalog.grantOf(spec);
    const data = this.#dataFolderOf(spec);
    if (data) makeOwnFolder(data, "XDG_DATA_HOME");
    return {
      toolset: spec.toolset.name,
      settings: spec.settings,
      grant: { ...grant, read: [...grant.read, ...folders] },
      cache: spec.cache,
      own: workspace.own,
      maxMemory: config.values.max_memory || DEFAULT_MAX_MEMORY,
    };
  }

  #answer(
    { spec, files }: { spec: SandboxSpec; files: CallFiles },
    method: Method,
    [first, second]: unknown[],
  ): unknown {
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
        return this.#serviceOf(spec).answer(first, (path) => files.locate(path).real);
    }
  }

  #serviceOf(spec: SandboxSpec): HostService {
    const service = this.#services.get(spec) ?? spec.toolset.hostService?.(spec.settings);
    if (!service) throw new ToolError("denied", `${spec.name} has no service in the host`, "Declare a hostService");
    this.#services.set(spec, service);
    return service;
  }
}

/** A sandbox works in its cache folder, so a new folder cannot get that inode while the sandbox lives. */
function cacheStamp({ cache }: SandboxSpec, runtime: string): string {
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

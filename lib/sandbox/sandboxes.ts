import type { Catalog } from "../catalog.ts";
import { messageOf, ToolError } from "../errors.ts";
import type { CallFiles } from "../files/call_files.ts";
import { isInside } from "../files/paths.ts";
import type { ReadOptions } from "../tool.ts";
import type { HostService } from "../toolset.ts";
import type { Unit } from "../units.ts";
import type { Job, JobResult, Method, Progress, Setup } from "./messages.ts";
import { Pool } from "./pool.ts";

const DEFAULT_MAX_MEMORY = 2 * 1024 ** 3;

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

  constructor(private catalog: Catalog) {}

  run(unit: Unit, job: Job, { files, signal, progress }: Running): Promise<JobResult> {
    if (!this.#pools.has(unit)) {
      // The command line makes one call, so a folder typed there can join the grant.
      const typed = this.catalog.caller.face === "cli" ? files.folders : [];
      const log = (line: string): void =>
        console.error(`[${unit.name}] ${this.catalog.config.masker.text(line, "records")}`);
      this.#pools.set(unit, new Pool(() => this.#prepare(unit, typed), log));
    }
    const answer = (method: Method, args: unknown[]): unknown => this.#answer({ unit, files }, method, args);
    return this.#pools.get(unit)!.run(job, { signal, progress, answer });
  }

  async close(): Promise<void> {
    await Promise.all([...this.#pools.values(), ...this.#services.values()].map((held) => held.close?.()));
  }

  #prepare(unit: Unit, folders: string[]): Setup {
    const { config, workspace } = this.catalog;
    const grant = this.catalog.grantOf(unit);
    makeOwnFolder(unit.cache, "XDG_CACHE_HOME");
    const data = `${workspace.data}/${unit.toolset.name}`;
    if (grant.write.some((path) => isInside(path, data))) makeOwnFolder(data, "XDG_DATA_HOME");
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

function makeOwnFolder(folder: string, variable: string): void {
  try {
    Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    const remedy = `Make it writable, or point ${variable} at a folder that is`;
    throw new ToolError("unavailable", `The folder ${folder} cannot be made (${messageOf(error)})`, remedy);
  }
}

import { statSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { messageOf, toFailure, ToolError } from "#base/errors.ts";
import { isInside } from "#base/paths.ts";
import type { BackgroundState, ReadOptions } from "#sdk/tool.ts";
import type { HostService, StepOutcome } from "#sdk/toolset.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { backgroundOperation, parseOperation } from "../catalog/operations.ts";
import type { SandboxSpec } from "../catalog/sandbox_spec.ts";
import { CallFiles } from "../files/call_files.ts";
import { Background } from "./background.ts";
import type { Job, JobResult, Method, Progress, Setup } from "./messages.ts";
import { type PackedFile, packedFilesFor, packedStamp, unpackFiles } from "./packed_files.ts";
import { Pool } from "./pool.ts";
import { restoreRuntime, runtimeStamp } from "./runtime.ts";

const DEFAULT_MAX_MEMORY = 2 * 1024 ** 3;
/** The most attempts at a call while the cache is being deleted. A slow deletion can break more than one. */
const MAX_RUNS = 3;
/** How long a step of background work should take. The battery is looked at between steps. */
const STEP_MS = 5_000;
/** A step that takes this long is stuck, even on a busy machine. */
const MAX_STEP_MS = 30 * 60_000;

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
  /** The state of the cache that each pool's sandboxes were started on. */
  #stamps = new Map<Pool, string>();
  #packedFiles = new Map<SandboxSpec, PackedFile[]>();
  #background = new Background();
  #backgroundPools = new Map<SandboxSpec, Pool>();

  constructor(private catalog: Catalog) {}

  /** Runs a job. It is retried if it failed because the cache was deleted, and has changed nothing. */
  run(spec: SandboxSpec, job: Job, running: Running): Promise<JobResult> {
    return this.#runIn({ spec, pool: this.#poolOf(spec, running.files) }, job, running);
  }

  async #runIn(
    { spec, pool }: { spec: SandboxSpec; pool: Pool },
    job: Job,
    { files, signal, progress }: Running,
  ): Promise<JobResult> {
    const answer = (method: Method, args: unknown[]): unknown => {
      if (method !== "parseDocument") return this.#answer({ spec, files }, method, args);
      const isBackground = pool === this.#backgroundPools.get(spec);
      // Background parsing has no deadline. With one, a busy machine would reopen a PDF for every page.
      const deadline = isBackground ? Infinity : job.deadline;
      return this.#parseDocument(args[0], { deadline, isBackground, signal, progress });
    };
    const data = files.outputs && this.#dataFolderOf(spec);
    if (data) files.outputs?.deriveFrom(data);
    for (let runs = 1;; runs++) {
      const stamp = await this.#restoreCache(spec, pool);
      try {
        const result = await pool.run(job, { signal, progress, answer });
        if (files.outputs?.planned) await files.outputs.prepare();
        return result;
      } catch (error) {
        const wasDeleted = files.lostScratch || stamp !== cacheStamp(spec, runtimeStamp(), this.#packedFilesOf(spec));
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
    const packed = this.#packedFilesOf(spec);
    await unpackFiles(packed);
    const stamp = cacheStamp(spec, runtime, packed);
    // Older sandboxes hold deleted files open, and remember the imports that failed.
    if (stamp !== this.#stamps.get(pool)) pool.retire();
    this.#stamps.set(pool, stamp);
    return stamp;
  }

  #packedFilesOf(spec: SandboxSpec): PackedFile[] {
    if (!this.#packedFiles.has(spec)) {
      this.#packedFiles.set(spec, packedFilesFor(spec.toolset.name, this.catalog.grantOf(spec).read));
    }
    return this.#packedFiles.get(spec)!;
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
      this.#pools.set(spec, new Pool(() => this.#prepare(spec, typed), (line) => this.#log(spec, line)));
    }
    return this.#pools.get(spec)!;
  }

  #backgroundPoolOf(spec: SandboxSpec): Pool {
    if (!this.#backgroundPools.has(spec)) {
      const setup = (): Setup => ({ ...this.#prepare(spec, []), isBackground: true });
      this.#backgroundPools.set(spec, new Pool(setup, (line) => this.#log(spec, line)));
    }
    return this.#backgroundPools.get(spec)!;
  }

  #log(spec: SandboxSpec, line: string): void {
    console.error(`[${spec.name}] ${this.catalog.config.masker.text(line, "records")}`);
  }

  async close(): Promise<void> {
    this.#background.close();
    const held = [...this.#pools.values(), ...this.#backgroundPools.values(), ...this.#services.values()];
    await Promise.all(held.map((one) => one.close?.()));
  }

  #inBackground(spec: SandboxSpec, task: string): BackgroundState | Promise<BackgroundState> {
    // A command's process ends with its call.
    if (this.catalog.caller.face === "cli") return "unavailable";
    const name = process.getBuiltinModule("node:crypto").hash("sha256", task).slice(0, 16);
    return this.#background.add({
      lockFile: join(spec.cache, `background-${name}.lock`),
      step: () => this.#runStep(spec, task),
      onFailure: (error) => this.#log(spec, `Background work stopped: ${messageOf(error)}`),
    });
  }

  async #runStep(spec: SandboxSpec, task: string): Promise<StepOutcome> {
    const tool = backgroundOperation(spec.toolset);
    const served = spec.toolset.serves?.(spec.settings) ?? [];
    const files = new CallFiles(tool, { task }, {
      policy: this.catalog.policy,
      typed: false,
      served,
      cache: spec.cache,
    });
    const job = { tool: tool.name, input: { task }, deadline: Date.now() + STEP_MS, maxChars: Infinity };
    try {
      const running = { files, signal: AbortSignal.timeout(MAX_STEP_MS), progress() {} };
      const { json } = await this.#runIn({ spec, pool: this.#backgroundPoolOf(spec) }, job, running);
      return JSON.parse(json).outcome;
    } finally {
      await files.close();
    }
  }

  /** Runs the reader of documents for another sandbox. It gets the bytes, and no file. */
  async #parseDocument(
    request: unknown,
    { deadline, isBackground, ...caller }: { deadline: number; isBackground: boolean } & Omit<Running, "files">,
  ): Promise<unknown> {
    const toolset = this.catalog.toolsets.find(({ parseDocument }) => parseDocument);
    if (!toolset) throw new ToolError("unavailable", "This program has no reader of documents", "Use a full build");
    const [spec] = this.catalog.sandboxSpecsOf(toolset);
    if (spec.problem) throw ToolError.from(spec.problem);
    const tool = parseOperation(toolset);
    const files = new CallFiles(tool, {}, { policy: this.catalog.policy, typed: false, served: [], cache: spec.cache });
    const pool = isBackground ? this.#backgroundPoolOf(spec) : this.#poolOf(spec, files);
    try {
      const job = { tool: tool.name, input: { request }, deadline, maxChars: Infinity };
      return JSON.parse((await this.#runIn({ spec, pool }, job, { ...caller, files })).json);
    } finally {
      await files.close();
    }
  }

  #prepare(spec: SandboxSpec, folders: string[]): Setup {
    const { config, workspace } = this.catalog;
    const grant = this.catalog.grantOf(spec);
    const data = this.#dataFolderOf(spec);
    if (data) makeOwnFolder(data, "XDG_DATA_HOME");
    return {
      launch: {
        toolset: spec.toolset.name,
        grant: { ...grant, read: [...grant.read, ...folders] },
        workingFolder: spec.toolset.workingFolder?.(spec.settings) ?? spec.cache,
        smallHeap: spec.toolset.smallHeap,
      },
      settings: spec.settings,
      cache: spec.cache,
      own: workspace.own,
      maxMemory: config.values.max_memory || DEFAULT_MAX_MEMORY,
    };
  }

  #answer(
    { spec, files }: { spec: SandboxSpec; files: CallFiles },
    method: Exclude<Method, "parseDocument">,
    [first, second]: unknown[],
  ): unknown {
    switch (method) {
      case "read":
      case "readLinked":
        return files[method](String(first), second as ReadOptions | undefined);
      case "stat":
      case "list":
      case "expand":
        return files[method](String(first));
      case "scratch":
        return files.scratch();
      case "publish":
        return files.publish(String(first), second as number | undefined);
      case "inBackground":
        return this.#inBackground(spec, String(first));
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

/** Changes if the cache is recreated. The inode cannot be reused meanwhile, since it is a sandbox's working folder. */
function cacheStamp({ cache }: SandboxSpec, runtime: string, packed: PackedFile[]): string {
  return `${statSync(cache, { throwIfNoEntry: false })?.ino} ${runtime} ${packedStamp(packed)}`;
}

function makeOwnFolder(folder: string, variable: string): void {
  try {
    Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    const remedy = `Make it writable, or point ${variable} at a folder that is`;
    throw new ToolError("unavailable", `The folder ${folder} cannot be made (${messageOf(error)})`, remedy);
  }
}

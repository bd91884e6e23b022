import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { ToolError } from "#base/errors.ts";
import { absolutePath, fileError, isInside, realPath } from "#base/paths.ts";
import { type Admitted, requireKind, statFile } from "#sdk/file_info.ts";
import { pathRoleOf, schemaOf } from "#sdk/schema.ts";
import type { AnyTool, FileInfo, Listing, Published, ReadOptions } from "#sdk/tool.ts";
import { globFolder, matchesOf } from "./expand.ts";
import { removeQuietly, sweepLeftovers, temporaryPath } from "./leftovers.ts";
import { Outputs } from "./outputs.ts";
import { admit, type PathPolicy } from "./policy.ts";
import { readFile } from "./reading.ts";

/** The rules for a call's files. `typed` means that a person typed the paths, so they need not be under a root. */
export interface FileAccess {
  policy: PathPolicy;
  typed: boolean;
  /** Where relative paths start; the working folder by default. */
  base?: string;
  served: string[];
  cache: string;
}

/** The files of one call. The tool gets these and no others, and only through the host. */
export class CallFiles {
  /** The arguments, with their paths made absolute. */
  readonly input: Record<string, unknown>;
  /** The folders that the tool will walk by itself. */
  readonly folders: string[] = [];
  readonly outputs: Outputs | undefined;
  #inputs = new Map<string, string>();
  /** The folder in which each glob starts. */
  #globs = new Map<string, string>();
  /** The files that `expand` has named. Each is checked when it is read. */
  #expanded = new Set<string>();
  #policy: PathPolicy;
  #scratch: string;
  #madeScratch: Promise<void> | undefined;

  /** Checks every path argument. */
  constructor(private tool: AnyTool, input: Record<string, unknown>, private access: FileAccess) {
    this.input = { ...input };
    this.#scratch = temporaryPath(access.cache, "scratch");
    const policy = this.#policy = access.typed ? { ...access.policy, roots: ["/"] } : access.policy;
    const { properties } = schemaOf(tool.input);
    for (const [name, schema] of Object.entries(properties)) {
      const kind = pathRoleOf(schema)?.kind;
      const value = input[name] as string | string[] | undefined;
      if (!kind || value === undefined) continue;
      const take = (typed: string): string => {
        const path = absolutePath(typed, access.base);
        if (kind === "output") return path;
        const start = kind === "glob" && globFolder(path);
        if (!start) return this.#takeInput({ path, real: admit(path, "read", policy) }, kind);
        admit(start, "read", policy);
        this.#globs.set(path, start);
        return path;
      };
      this.input[name] = Array.isArray(value) ? value.map(take) : take(value);
    }
    if (tool.effect !== "makes_file") return;
    const [first] = this.#inputs.keys();
    const { output, overwrite } = this.input as { output?: string; overwrite?: boolean };
    const named = properties.output?.path?.beside;
    const [, suffix = named?.suffix] = Object.entries(named?.switched ?? {}).find(([name]) => input[name]) ?? [];
    const beside = named && { ...named, suffix };
    this.outputs = new Outputs({ output, overwrite: overwrite === true, input: first, beside }, policy);
    for (const real of this.#inputs.values()) this.outputs.deriveFrom(real);
  }

  #takeInput(file: Admitted, kind: "file" | "folder" | "any" | "glob" | "tree"): string {
    if (kind === "tree") return this.#takeInput(file, statFile(file).kind === "folder" ? "folder" : "file");
    if (kind === "any" || kind === "glob") statFile(file);
    else requireKind(file, kind);
    const path = kind === "folder" ? file.real : file.path;
    if (kind === "folder") this.folders.push(path);
    this.#inputs.set(path, file.real);
    return path;
  }

  /** Whether the call changes nothing until its outputs are committed, so that it can safely run twice. */
  get isRepeatable(): boolean {
    return this.tool.effect === "reads" || this.tool.effect === "makes_file";
  }

  /** The real path of one of the call's files, which include those directly inside a folder that it was given. */
  locate(path: string): Admitted {
    const real = this.#inputs.get(path);
    if (real && realPath(real) === real) return { path, real };
    const whole = resolve(path);
    if (this.#inputs.has(dirname(whole)) || this.#expanded.has(whole)) {
      return { path, real: admit(whole, "read", this.#policy) };
    }
    const served = this.access.served.filter((place) => isInside(whole, place));
    if (served.length === 0) throw notGiven(path);
    const policy = { ...this.access.policy, roots: served.map(realPath), readRoots: [] };
    return { path, real: admit(whole, "read", policy) };
  }

  read(path: string, options?: ReadOptions): Promise<Uint8Array> {
    return this.#readInput(this.locate(path), options);
  }

  readLinked(link: string, options?: ReadOptions): Promise<Uint8Array> {
    if (!this.tool.linksFiles) throw notGiven(link);
    const { policy, typed, base } = this.access;
    const path = absolutePath(link, base);
    const beside = typed ? [...this.#inputs.keys()].map((input) => realPath(dirname(input))) : [];
    const real = admit(path, "read", { ...policy, readRoots: [...policy.readRoots, ...beside] });
    return this.#readInput({ path, real }, options);
  }

  async #readInput(file: Admitted, options?: ReadOptions): Promise<Uint8Array> {
    const bytes = await readFile(file, options);
    this.outputs?.deriveFrom(file.real);
    return bytes;
  }

  stat(path: string): FileInfo {
    return statFile(this.locate(path));
  }

  /** Lists a folder, without the secrets and the links that lead out of it. */
  async list(path: string): Promise<(FileInfo & { name: string })[]> {
    const entries = await Array.fromAsync(Deno.readDir(this.locate(path).real)).catch((error) => {
      throw fileError(error, path);
    });
    return entries.flatMap(({ name }) => {
      try {
        return { name, ...this.stat(join(path, name)) };
      } catch {
        return [];
      }
    });
  }

  async expand(path: string): Promise<Listing | undefined> {
    const start = this.#globs.get(path);
    if (!start && this.stat(path).kind !== "folder") return undefined;
    const listing = await matchesOf(path, start ?? path);
    for (const file of listing.files) this.#expanded.add(file);
    return listing;
  }

  async scratch(): Promise<string> {
    await (this.#madeScratch ??= makeScratch(this.#scratch));
    return this.#scratch;
  }

  /** Whether the scratch folder, or an output that waits in it, has been deleted during the call. */
  get lostScratch(): boolean {
    return this.#madeScratch !== undefined && (!existsSync(this.#scratch) || this.outputs?.isDamaged === true);
  }

  async publish(file: string, n?: number): Promise<Published> {
    if (!this.outputs) {
      throw new ToolError("denied", `${this.tool.name} may not make files`, `Declare it with the effect "makes_file"`);
    }
    const real = realPath(resolve(file));
    if (!isInside(real, await this.scratch()) || !(n === undefined || Number.isInteger(n))) throw notGiven(file);
    requireKind({ path: file, real }, "file");
    return this.outputs.stage(real, n);
  }

  /** Removes the scratch folder, and outputs that were not committed. The call may then start again. */
  async close(): Promise<void> {
    await this.#madeScratch?.then(() => removeQuietly(this.#scratch), () => {});
    this.#madeScratch = undefined;
    await this.outputs?.discard();
  }
}

async function makeScratch(folder: string): Promise<void> {
  const cache = dirname(folder);
  await sweepLeftovers(cache);
  await Deno.mkdir(folder, { mode: 0o700, recursive: true }).catch((error) => {
    throw fileError(error, cache);
  });
}

function notGiven(path: string): ToolError {
  return new ToolError("denied", `${path} is not one of this call's files`, "Pass it as a path argument");
}

import { dirname, extname, join, parse } from "node:path";
import { ToolError } from "#base/errors.ts";
import { fileError } from "#base/paths.ts";
import { type Admitted, requireKind } from "#sdk/file_info.ts";
import type { PathRole } from "#sdk/schema.ts";
import type { Published } from "#sdk/tool.ts";
import { removeQuietly, sweepLeftovers, temporaryPath } from "./leftovers.ts";
import { admit, type PathPolicy } from "./policy.ts";
import { type Origin, originOf, PRIVATE_MODE, shareLike } from "./readers.ts";

/** Where a call's files go: to `output`, or else beside `input`, with the name that `beside` describes. */
export interface OutputRequest {
  output?: string;
  overwrite: boolean;
  input?: string;
  beside?: PathRole["beside"];
}

/** The files that one call makes. They wait in its scratch folder, and appear together once it has succeeded. */
export class Outputs {
  #staged = new Map<string, Admitted & { source: string }>();
  /** The hidden copy of each staged file, by its target. */
  #parts = new Map<string, string>();
  #origins = new Map<string, Origin>();
  #name: string | undefined;

  /** Refuses a bad `output` at once, before the work is done. */
  constructor(private request: OutputRequest, private policy: PathPolicy) {
    this.#name = request.output;
    if (request.output) this.#target(numbered(request.output));
    else if (request.input && request.beside) admit(this.#unusedName(), "write", policy);
  }

  /** Whether the call is going to write. */
  get planned(): boolean {
    return Boolean(this.request.output ?? this.request.beside);
  }

  /** Whether a staged file has been deleted from scratch. */
  get isDamaged(): boolean {
    return [...this.#staged.values()].some(({ source }) => !lookAt(source));
  }

  /** Records a file that the call reads. No output will be more readable than it is. */
  deriveFrom(real: string): void {
    if (!this.#origins.has(real)) this.#origins.set(real, originOf(real));
  }

  /** Takes a finished file from scratch, and says where it will be. */
  stage(source: string, n?: number): Published {
    this.#name ??= this.#unusedName(n);
    const target = this.#target(numbered(this.#name, n));
    this.#staged.set(target.real, { ...target, source });
    return { output: target.path, bytes: Deno.statSync(source).size };
  }

  /** Copies the staged files out of the cache, each to a hidden and private file beside its target. */
  async prepare(): Promise<void> {
    const waiting = [...this.#staged.values()].filter(({ real }) => !this.#parts.has(real));
    if (waiting.length > 0) await sweepLeftovers(dirname(waiting[0].real));
    for (const { path, real, source } of waiting) {
      const part = temporaryPath(dirname(real), "part");
      this.#parts.set(real, part);
      await copyPrivately(source, part).catch((error) => {
        throw fileError(error, path);
      });
    }
  }

  /** Puts every staged file in place, or none, and returns their paths. */
  async commit(): Promise<string[]> {
    try {
      await this.prepare();
      return await this.#place();
    } finally {
      await this.discard();
    }
  }

  /** Forgets the staged files, and removes their hidden copies. */
  async discard(): Promise<void> {
    await Promise.all([...this.#parts.values()].map(removeQuietly));
    this.#parts.clear();
    this.#staged.clear();
  }

  async #place(): Promise<string[]> {
    const files = [...this.#staged.values()].map((file) => ({ ...file, part: this.#parts.get(file.real)! }));
    const origins = [...this.#origins.values()];
    const placed: string[] = [];
    let current = files[0];
    try {
      for (current of files) await shareLike(origins, { part: current.part, target: current.real });
      for (current of files) {
        await (this.request.overwrite ? Deno.rename : placeAsNew)(current.part, current.real);
        placed.push(current.real);
      }
      return files.map(({ path }) => path);
    } catch (error) {
      if (!this.request.overwrite) await Promise.all(placed.map(removeQuietly));
      throw error instanceof Deno.errors.AlreadyExists ? taken(current.path) : fileError(error, current.path);
    }
  }

  #target(path: string): Admitted {
    const real = admit(path, "write", this.policy);
    if (!lookAt(dirname(real))?.isDirectory) {
      throw new ToolError("not_found", `The folder ${dirname(path)} does not exist`, `Make it, or change "output"`);
    }
    const existing = lookAt(real);
    if (existing && !existing.isSymlink) requireKind({ path, real }, "file");
    if (existing && !this.request.overwrite) throw taken(path);
    return { path, real };
  }

  #unusedName(n?: number): string {
    const { input, beside, overwrite } = this.request;
    if (!input || !beside) throw new ToolError("invalid_input", "The new file has no name", `Give one as "output"`);
    const { dir, name, ext } = parse(input);
    const stem = beside.suffix ? `${name}-${beside.suffix}` : name;
    const extension = beside.extension ? `.${beside.extension}` : ext;
    for (let copy = 1;; copy++) {
      const path = join(dir, `${stem}${copy > 1 ? `-${copy}` : ""}${extension}`);
      if (path !== input && (overwrite || !lookAt(numbered(path, n)))) return path;
    }
  }
}

/** Replaces `{n}` with a file's number. If the name has no `{n}`, the number goes before the extension. */
function numbered(name: string, n?: number): string {
  if (name.includes("{n}") || n === undefined) return name.replaceAll("{n}", String(n ?? 1));
  const extension = extname(name);
  return `${name.slice(0, name.length - extension.length)}-${n}${extension}`;
}

function lookAt(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.lstatSync(path);
  } catch {
    return undefined;
  }
}

function taken(path: string): ToolError {
  return new ToolError("invalid_input", `${path} already exists`, `Choose another "output", or pass "overwrite"`);
}

/** Gives a file a name that must be free. A rename alone would replace a file that appeared in the meantime. */
async function placeAsNew(part: string, path: string): Promise<void> {
  try {
    return await Deno.link(part, path);
  } catch (error) {
    if (error instanceof Deno.errors.AlreadyExists) throw error;
  }
  // exFAT and some network shares have no hard links. There the name is claimed by an empty file, for a moment.
  await Deno.writeFile(path, new Uint8Array(), { createNew: true, mode: PRIVATE_MODE });
  try {
    await Deno.rename(part, path);
  } catch (error) {
    await removeQuietly(path);
    throw error;
  }
}

/**
 * Makes a synced copy that is private from the start. A later chmod would not stop someone who has already opened it.
 */
async function copyPrivately(source: string, target: string): Promise<void> {
  await Deno.chmod(source, PRIVATE_MODE);
  await Deno.copyFile(source, target);
  using file = await Deno.open(target, { write: true });
  await file.sync();
}

// Loads a module in its sandbox. A compiled program cannot strip types or import a file that it was not built with. So
// each file is turned into a function here, with its line numbers unchanged.
import { isBuiltin } from "node:module";
import { dirname, resolve } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { parse } from "acorn";
import { transform } from "sucrase";
import { messageOf, ToolError } from "#base/errors.ts";
import type { Context } from "#sdk";
import type { SourceFile } from "./sources.ts";

type Exports = Record<string, unknown>;
type Body = (exports: Exports, require: (name: string) => unknown, meta: object) => Promise<void>;

/** A module's exports, and the hash of each file that went into it. */
export interface Loaded {
  exports: Exports;
  hashes: Record<string, string>;
}

const REQUIRE = /\brequire\((['"])(\.{1,2}\/[^'"\n]+)\1\)/g;
const MAX_FILES = 200;

let last: Loaded | undefined;

/** Loads a module, or gives the one from the last call if none of its files has changed since. */
export async function load(file: string, { ask }: Pick<Context, "ask">): Promise<Loaded> {
  const isSame = ([path, hash]: [string, string]): Promise<boolean> =>
    ask<SourceFile>(path).then((source) => source.hash === hash, () => false);
  if (last && (await Promise.all(Object.entries(last.hashes).map(isSame))).every(Boolean)) return last;

  const hashes: Record<string, string> = {};
  const begun = new Map<string, Exports>();
  async function loadFile(path: string): Promise<Exports> {
    // In a cycle of imports, a file gets exports that are filled in later.
    if (begun.has(path)) return begun.get(path)!;
    if (begun.size >= MAX_FILES) {
      throw new ToolError("too_large", `${file} imports over ${MAX_FILES} files`, "Bundle it");
    }
    const { text, hash } = await ask<SourceFile>(path);
    hashes[path] = hash;
    const exports: Exports = Object.defineProperty({}, "__esModule", { value: true });
    begun.set(path, exports);
    if (path.endsWith(".json")) return Object.assign(exports, { default: parseJson(text, path) });
    const code = toScript(text, path);
    const imports = new Map<string, () => Exports>();
    for (const [, , name] of code.matchAll(REQUIRE)) {
      // A match may be in a comment or a string, and never be imported. So a failure is thrown only when it is
      // imported.
      const failing = (error: unknown) => (): never => {
        throw error;
      };
      imports.set(name, await loadFile(resolve(dirname(path), name)).then((found) => () => found, failing));
    }
    const meta = { url: pathToFileURL(path).href, filename: path, dirname: dirname(path) };
    await compile(code, path)(exports, (name) => imports.get(name)?.() ?? builtIn(name), meta);
    return exports;
  }
  return last = { exports: await loadFile(file), hashes };
}

function builtIn(name: string): unknown {
  if (isBuiltin(name)) return process.getBuiltinModule(name);
  throw new Error(`"${name}" cannot be imported, since nothing is downloaded. Import "./NAME.ts" or "node:NAME"`);
}

function parseJson(text: string, path: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new ToolError("invalid_input", `${path}: ${messageOf(error)}`, "Fix that file");
  }
}

function toScript(text: string, path: string): string {
  try {
    const { code } = transform(text, { transforms: ["typescript", "imports"], disableESTransforms: true });
    return code.replace(/^#!/, "//").replace(/\bimport\.meta\b/g, "import_meta");
  } catch (error) {
    throw syntaxError(error, path);
  }
}

function compile(code: string, path: string): Body {
  const script = `(async function (exports, require, import_meta) {${code}\n})`;
  try {
    return (0, eval)(`${script}\n//# sourceURL=${pathToFileURL(path).href}`);
  } catch (error) {
    // V8 gives no position for errors such as a name that is declared twice, but a parser does.
    try {
      parse(script, { ecmaVersion: "latest" });
    } catch (placed) {
      throw syntaxError(placed, path);
    }
    throw syntaxError(error, path);
  }
}

function syntaxError(error: unknown, path: string): ToolError {
  const line = (error as { loc?: { line: number } }).loc?.line;
  const cause = messageOf(error).replace(/ \(\d+:\d+\)$/, "");
  return new ToolError("invalid_input", `${path}${line ? `:${line}` : ""}: ${cause}`, "Fix that line");
}

// What a name means outside any type: in its file, through imports, and in its package or namespace.

import { dirname, join } from "node:path";
import { type Family, importsByPath } from "../language.ts";
import { containersOf, EVERYTHING, type Import } from "../model.ts";
import type { Codebase, Definition, SourceFile } from "./codebase.ts";
import { type Location, Modules } from "./modules.ts";

type SymbolValue = Definition & { is: "symbol" };

/** Something of the language or of a library. */
interface External {
  is: "external";
  name?: string;
  /** For a member, the name of its type. */
  holder?: string;
  /** What it returns, if that may be something of the project's. */
  gives?: Value[];
}

/** What a name or an expression may be. A namespace that has no known symbol counts as outside the project. */
export type Value =
  | SymbolValue
  | Exclude<Location, { is: "external" }>
  | External
  | { is: "namespace"; name: string }
  | { is: "list"; items: Value[]; name?: string };

export const UNKNOWN_VALUE: Value[] = [{ is: "unknown" }];
export const EXTERNAL: Value[] = [{ is: "external" }];

// A name that more files hold is looked for only in those that seem to define it, to spare parsing them all.
const MAX_FILES_TO_PARSE = 40;
const GO_PREDECLARED = new RegExp(
  "^(any|bool|byte|comparable|complex\\d*|error|float\\d+|u?int\\d*|rune|string|uintptr|" +
    "append|cap|clear|close|copy|delete|imag|len|make|max|min|new|panic|print|println|real|recover)$",
);
const RUST_OWN_CRATE = /^(crate|self|super)\b/;
const RUST_LIBRARY = /^(std|core|alloc)\b/;

const knownModules = new WeakMap<Codebase, Modules>();

/** The definitions of a name in a file, at any depth. */
export function definitionsIn(file: SourceFile | undefined, name: string): SymbolValue[] {
  if (!file) return [];
  return file.symbols.named(name).filter(({ kind }) => kind !== "impl").map((symbol) => ({
    is: "symbol",
    file,
    symbol,
  }));
}

/** The namespace of a definition, with dots. In Rust, its file's path is part of it. */
export function namespaceOf({ file, symbol }: Definition): string {
  const containers = containersOf(file.symbols, symbol);
  const outer = file.family === "rust"
    ? file.path.replace(/(\/src)?(\/mod|\/lib|\/main)?\.rs$/, "").replaceAll("/", ".").replaceAll("-", "_")
    : file.namespace;
  return [...outer && outer !== containers[0] ? [outer] : [], ...containers].join(".").replaceAll("::", ".");
}

export class Names {
  #globals = new Map<string, SymbolValue[]>();
  #lookups = new Map<string, Value[]>();
  #locations = new Map<string, Location>();

  /** `memberOf` takes a step from a value, which may be a type. */
  constructor(
    private codebase: Codebase,
    private memberOf: (values: Value[], name: string, from: SourceFile) => Value[],
  ) {}

  get #modules(): Modules {
    if (!knownModules.has(this.codebase)) knownModules.set(this.codebase, new Modules(this.codebase));
    return knownModules.get(this.codebase)!;
  }

  /** Says that these are all the definitions of a name, however many files hold it. */
  know(name: string, definitions: SymbolValue[]): void {
    this.#globals.set(name, definitions.filter(isGlobal));
  }

  /** What a name means at the top of a file. */
  inFile(file: SourceFile, name: string): Value[] {
    const own = this.#boundIn(file, name);
    if (own.length) return own;
    if (file.family === "javascript" && name === "exports") return [{ is: "module", path: file.path }];
    if (file.family === "go") {
      const inPackage = this.#inGoPackage(dirname(file.path), name);
      const visible = inPackage.filter((one) => one.file.namespace === file.namespace);
      if (visible.length) return visible;
    }
    const opened = this.#throughWildcards(file, name, false);
    if (opened.length) return opened;
    // A script with no imports shares its names with other scripts.
    const isScript = file.family === "javascript" && file.imports.length === 0;
    // A Go package need not be named for its folder, so an import may bring a name that its path does not show.
    if (file.family === "go" && !GO_PREDECLARED.test(name)) return UNKNOWN_VALUE;
    if (importsByPath(file) && !isScript) return [{ is: "external", name }];
    const all = this.#globalsNamed(name, file).filter((one) => !isScript || one.file.imports.length === 0);
    const neighbours = all.filter((one) => file.namespace && one.file.namespace === file.namespace);
    // In Ruby it may be a method of whatever includes this code.
    if (isRubyMethod(name, file) && !all.some(isTopLevel)) return [...all, ...UNKNOWN_VALUE];
    if (all.length) return neighbours.length ? neighbours : all;
    return [{ is: "namespace", name }];
  }

  /** What an import brings. */
  imported(file: SourceFile, { module, name }: Import): Value[] {
    if (module === undefined) return this.inFile(file, name);
    const source = importsByPath(file) ? [this.#locate(module, file)] : this.#namespaceAt(module, file);
    return name === EVERYTHING ? source : this.memberOf(source, name, file);
  }

  /** What a module gives under a name. */
  inModule(path: string, name: string, { family }: SourceFile): Value[] {
    const found = family === "go" ? this.#inGoPackage(path, name) : this.#exported(path, name, family);
    if (found.length) return found;
    // What `require` gives of a module with no default export is the module.
    return name === "default" ? [{ is: "module", path }] : UNKNOWN_VALUE;
  }

  inNamespace(namespace: string, name: string, from: SourceFile): Value[] {
    const all = this.#globalsNamed(name, from);
    const ending = `.${from.family === "rust" ? namespace.split(".").at(-1) : namespace}`;
    const isLibrary = from.family === "rust" && RUST_LIBRARY.test(namespace);
    const inside = isLibrary ? [] : all.filter((one) => `.${namespaceOf(one)}`.endsWith(ending));
    if (inside.length || !namespace && all.length) return inside.length ? inside : all;
    if (isRubyMethod(name, from)) return [{ is: "external", gives: UNKNOWN_VALUE }];
    if (from.family === "ruby" && all.length) return all;
    if (from.family === "rust" && !isLibrary) {
      // A module may pass on what another defines, under the same name or a new one.
      const passedOn = all.length ? all : this.#renamedTo(name);
      if (passedOn.length) return RUST_OWN_CRATE.test(namespace) ? passedOn : [...passedOn, ...UNKNOWN_VALUE];
    }
    return [{ is: "namespace", name: namespace ? `${namespace}.${name}` : name }];
  }

  #locate(module: string, file: SourceFile): Location {
    const key = `${file.family} ${dirname(file.path)} ${module}`;
    if (!this.#locations.has(key)) this.#locations.set(key, this.#modules.locate(module, file));
    return this.#locations.get(key)!;
  }

  /** A dotted path may end in a type, as a static import's does. Only a capital can start the name of one. */
  #namespaceAt(path: string, file: SourceFile): Value[] {
    const [, namespace, type] = /^(.*)\.([\p{Lu}$][\w$]*)$/u.exec(path) ?? [];
    return type ? this.inNamespace(namespace, type, file) : [{ is: "namespace", name: path }];
  }

  /** A file's own definitions and imports of a name. */
  #boundIn(file: SourceFile, name: string): Value[] {
    return this.#once(`bound ${file.path} ${name}`, () => [
      ...definitionsIn(file, name).filter(isTopLevel),
      ...file.imports.filter((one) => one.alias === name && !one.isExport).flatMap((one) => this.imported(file, one)),
    ]);
  }

  #exported(path: string, name: string, family: Family): Value[] {
    return this.#once(`exported ${path} ${name}`, () => {
      const file = this.codebase.file(path);
      const exports = file?.imports.filter((one) => one.isExport && one.alias === name) ?? [];
      if (exports.length) return exports.flatMap((one) => this.imported(file!, one));
      // Python passes on what it imports, and so may CommonJS. An ES module does so only by an export.
      const passesImportsOn = family === "python" || Boolean(file?.usesOf("exports").length);
      const own = passesImportsOn && file ? this.#boundIn(file, name) : definitionsIn(file, name).filter(isTopLevel);
      if (own.length) return own;
      const isPackage = family === "python" && (!file || /\/__init__\.pyi?$/.test(path));
      const submodule = isPackage && this.#modules.pythonModuleAt(join(file ? dirname(path) : path, name));
      if (submodule) return [{ is: "module", path: submodule }];
      return file && name !== "default" ? this.#throughWildcards(file, name, family === "javascript") : [];
    });
  }

  /** What `export *`, `import *` or `using` brings of a name. */
  #throughWildcards(file: SourceFile, name: string, isExport: boolean): Value[] {
    const sources = file.imports.filter((one) => one.alias === EVERYTHING && Boolean(one.isExport) === isExport)
      .flatMap((one) => this.imported(file, one));
    const found = sources.flatMap((source) => {
      if (source.is === "module" && file.family !== "go") return this.#exported(source.path, name, file.family);
      return this.memberOf([source], name, file).filter(({ is }) => is === "symbol");
    });
    return found.length || !sources.some(({ is }) => is === "unknown") ? found : UNKNOWN_VALUE;
  }

  #inGoPackage(folder: string, name: string): SymbolValue[] {
    const inFolder = new Set(this.#modules.filesIn(folder));
    return this.codebase.mentioning(name).filter((path) => inFolder.has(path))
      .flatMap((path) => definitionsIn(this.codebase.file(path), name)).filter(isTopLevel);
  }

  #globalsNamed(name: string, { family }: SourceFile): SymbolValue[] {
    if (!this.#globals.has(name)) {
      this.know(name, this.#filesFor(name).flatMap((file) => definitionsIn(file, name)));
    }
    return this.#globals.get(name)!.filter(({ file }) => file.family === family);
  }

  #renamedTo(alias: string): Value[] {
    return this.#once(
      `renamed ${alias}`,
      () =>
        this.#filesFor(alias).flatMap((file) =>
          file.imports.filter((one) => file.family === "rust" && one.alias === alias && one.name !== alias)
            .flatMap((one) => this.imported(file, one))
        ),
    );
  }

  #filesFor(name: string): SourceFile[] {
    const mentioning = this.codebase.mentioning(name);
    const paths = mentioning.length > MAX_FILES_TO_PARSE ? this.codebase.defining(name) : mentioning;
    return paths.flatMap((path) => this.codebase.file(path) ?? []);
  }

  /** Remembers a lookup. One that leads back to itself, as modules that import each other do, finds nothing there. */
  #once(key: string, find: () => Value[]): Value[] {
    if (!this.#lookups.has(key)) {
      this.#lookups.set(key, []);
      this.#lookups.set(key, find());
    }
    return this.#lookups.get(key)!;
  }
}

function isRubyMethod(name: string, { family }: SourceFile): boolean {
  return family === "ruby" && !/^\p{Lu}/u.test(name);
}

function isTopLevel({ symbol }: Definition): boolean {
  return symbol.parent === undefined && !symbol.owner && !symbol.isLocal;
}

/** Whether only modules lie around a definition. In C, an enum lends its constants to what is around it. */
function isGlobal({ file, symbol }: Definition): boolean {
  if (symbol.owner || symbol.isLocal) return false;
  const parent = file.symbols.at(symbol.parent);
  if (!parent) return true;
  return (parent.kind === "module" || parent.kind === "enum" && file.family === "c") &&
    isGlobal({ file, symbol: parent });
}

// Decides whether one use of a name means the symbol that was asked for. A use is left out only on evidence that it
// means something else: where a lookup fails, the use is listed as uncertain.

import { dirname } from "node:path";
import { importsByPath } from "../language.ts";
import { CALL, INSTANCE, type SourceSymbol, UNKNOWN, type Use } from "../model.ts";
import type { Definition, SourceFile } from "./codebase.ts";
import type { Value } from "./names.ts";
import { IMPLICIT_THIS, type Resolver } from "./resolver.ts";

/** What is known of a use that may mean the symbol. */
export interface Verdict {
  /** False when it may as well be a namesake. */
  isCertain: boolean;
  /** What it names, if that is known. It may be a method that the wanted one overrides, or that overrides it. */
  target?: Definition;
}

/** The definitions that count as the symbol. */
export interface Relatives {
  /** Those that were asked for, and the methods that they override or that override them. */
  related: Definition[];
  /** Other overrides of the same method. TypeScript's types are structural, so its compiler counts their uses too. */
  siblings: Set<SourceSymbol>;
}

const UNCERTAIN: Verdict = { isCertain: false };
// Two unrelated things seldom share a name of several words by chance.
const SEVERAL_WORDS = /[a-z\d][A-Z]|[A-Za-z\d]_+[A-Za-z\d]/;

export class Judge {
  #related: Set<SourceSymbol>;
  /** The types through which a value that seems a library's may have the member, as an `Error` may be a `NetworkError`. */
  #typeNames: Set<string>;
  /** The methods that can be called on types that do not declare them. */
  #extensions: Definition[];
  /** The functions that are put into an object under their own name, as by `return { save }`. */
  #inObjects: Set<SourceSymbol>;

  constructor(private relatives: Relatives, private resolver: Resolver) {
    const { related } = relatives;
    this.#related = new Set(related.map(({ symbol }) => symbol));
    this.#typeNames = new Set(related.flatMap((one) => resolver.typeNamesOf(one)));
    this.#extensions = related.filter((one) => resolver.isExtension(one));
    this.#inObjects = new Set(related.filter(isPutInObject).map(({ symbol }) => symbol));
  }

  /** Whether a use may name the symbol, and how surely. */
  verdictOn(file: SourceFile, use: Use): Verdict | undefined {
    const values = this.resolver.targetsOf(file, use);
    const symbols = values.filter((value) => value.is === "symbol");
    const target = symbols.find(({ symbol }) => this.#related.has(symbol));
    if (target) {
      // Overloads are one symbol.
      const isSame = (other: Definition): boolean =>
        this.#related.has(other.symbol) || other.file === target.file && other.symbol.parent === target.symbol.parent;
      return { isCertain: symbols.length === values.length && symbols.every(isSame), target };
    }
    const sibling = symbols.find(({ symbol }) => this.relatives.siblings.has(symbol));
    if (sibling) return { isCertain: false, target: sibling };
    const candidates = this.#candidatesFor(file, use, values);
    return candidates.some((one) => this.#couldName(file, use, one)) ? UNCERTAIN : undefined;
  }

  /** The definitions that a use may still mean, though it was not traced to any of them. */
  #candidatesFor(file: SourceFile, use: Use, values: Value[]): Definition[] {
    const { related } = this.relatives;
    if (values.some(({ is }) => is === "unknown")) return related;
    if (values.some(({ is }) => is === "symbol") || typeof use.target === "number") return [];
    if (values.some((value) => this.#typeNames.has(holderOf(value) ?? ""))) return related;
    // In C++, macros and templates hide many of the project's own types.
    if (use.target.includes(".")) return file.family === "c" ? related.filter(isDistinctive) : this.#extensions;
    if (file.imports.some(({ alias }) => alias === use.target)) return [];
    // Nothing in sight declares the name. It may be inherited, global, or brought by a macro or a bundler.
    return related.filter((one) => IMPLICIT_THIS.includes(file.family) || isDistinctive(one) || isAmbient(one));
  }

  /** Whether the rules of the language let a use that was not traced name a definition. */
  #couldName(file: SourceFile, use: Use, definition: Definition): boolean {
    const { file: home, symbol } = definition;
    if (file.family !== home.family || !fitsArguments(use, symbol)) return false;
    const holder = home.symbols.at(symbol.parent);
    // Only in JavaScript are most literals of no class.
    if (use.isKey) {
      return holder !== undefined && (file.family !== "javascript" || /^(interface|type)$/.test(holder.kind));
    }
    const isInObject = this.#inObjects.has(symbol);
    if (!isInObject && !isVisibleFrom(file, definition)) return false;
    if (typeof use.target === "number" || file.family === "ruby") return true;
    const isMember = holder !== undefined || symbol.owner !== undefined || symbol.kind === "method";
    const [start, ...steps] = use.target.split(".").filter((step) => step !== INSTANCE && step !== CALL);
    if (steps.length === 0) return symbol.kind !== "method" || !importsByPath(file);
    if (isMember || isInObject) return true;
    // A member of a value is seldom a module's function, unless the value is a module that could not be followed.
    return steps.length === 1 && this.#mayBeModule(file, start) ||
      isDistinctive(definition) && (use.kind === "call" || !importsByPath(file));
  }

  #mayBeModule(file: SourceFile, name: string): boolean {
    return name !== UNKNOWN &&
      this.resolver.names.inFile(file, name).some(({ is }) => is === "module" || is === "unknown");
  }
}

/** The name of the type that a member was looked for in, if that is not the project's. */
function holderOf(member: Value): string | undefined {
  if (member.is === "namespace") return member.name.split(".").at(-2);
  return member.is === "external" ? member.holder : undefined;
}

function fitsArguments({ argumentCount }: Use, { arity: [fewest, most] = [0, Infinity] }: SourceSymbol): boolean {
  return argumentCount === undefined || argumentCount >= fewest && argumentCount <= most;
}

function isVisibleFrom(file: SourceFile, definition: Definition): boolean {
  const { file: home, symbol } = definition;
  if (file === home) return true;
  if (symbol.isLocal && symbol.kind !== "method" || symbol.name.startsWith("#")) return false;
  if (file.family === "go") return !/^[a-z_]/.test(symbol.name) || dirname(file.path) === dirname(home.path);
  // A class of C# may lie in several files, and TypeScript's `private` yields to a cast.
  const mayBePrivate = file.family === "csharp" || file.family === "javascript" && isDistinctive(definition);
  return mayBePrivate || !/^(\w+ )*private /.test(symbol.signature);
}

function isDistinctive({ symbol }: Definition): boolean {
  return SEVERAL_WORDS.test(symbol.name);
}

/** Whether JavaScript can use a definition with no import: it is in a script, or in a `declare` block. */
function isAmbient({ file, symbol }: Definition): boolean {
  const isExported = symbol.signature.startsWith("export ") || file.imports.length > 0;
  return file.family === "javascript" && symbol.parent === undefined && (!isExported || file.path.endsWith(".d.ts"));
}

/** Whether a definition's own file has its name as both a key and a value on one line. */
function isPutInObject({ file, symbol }: Definition): boolean {
  if (file.family !== "javascript") return false;
  const { keys = [], values = [] } = Object.groupBy(file.usesOf(symbol.name), ({ isKey }) => isKey ? "keys" : "values");
  return keys.some((key) => values.some(({ line, kind }) => line === key.line && kind === "other"));
}

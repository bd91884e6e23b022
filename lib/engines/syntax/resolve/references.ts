import { basename, dirname, relative } from "node:path";
import { containersOf, type Import, isType, type Use, type UseKind } from "../model.ts";
import type { Codebase, Definition, SourceFile } from "./codebase.ts";
import { Judge, type Verdict } from "./judge.ts";
import { definitionsIn, namespaceOf } from "./names.ts";
import { Resolver } from "./resolver.ts";

/** A symbol as it is asked for. */
export interface Wanted {
  name: string;
  /** The types, modules or folders around it, outermost first. */
  qualifiers: string[];
  /** The end of the path of the file that defines it. */
  file?: string;
}

/** A line that uses a symbol. */
export interface Reference extends Verdict {
  file: SourceFile;
  line: number;
  kind: UseKind;
  within?: number;
}

export interface References {
  definitions: Definition[];
  /** The definitions of the same name that were not asked for. */
  namesakes: Definition[];
  references: Reference[];
  /** How many lines use the name for something else. */
  excluded: number;
}

/** The order in which uses are listed, and in which one speaks for a line that has several. */
export const USE_KINDS: UseKind[] = ["call", "implementation", "other", "import"];

type Symbols = Set<Definition["symbol"]>;

const CONSTRUCTOR = /^(constructor|__init__|__new__|__construct|initialize)$/;

/** Finds the definitions of a symbol and every use of it. */
export function findReferences(wanted: Wanted, codebase: Codebase): References {
  // A resolver remembers its lookups, and what those find depends on the name that is searched for.
  return new Search(wanted, codebase, new Resolver(codebase)).run();
}

class Search {
  #definitions: Definition[] = [];
  /** See `Relatives`. */
  #related: Symbols = new Set();
  #siblings: Symbols = new Set();
  #byLine = new Map<string, Reference>();
  /** `path:line` of the uses that mean something else. */
  #excluded = new Set<string>();
  /** The names to look for, each with the files to look in. A renaming import adds one. */
  #searches: [name: string, files: SourceFile[]][] = [];
  #searched = new Set<string>();

  constructor(private wanted: Wanted, private codebase: Codebase, private resolver: Resolver) {}

  run(): References {
    const { codebase, wanted: { name, qualifiers, file } } = this;
    const files = codebase.filesMentioning(name);
    const all = files.flatMap((file) => definitionsIn(file, name));
    this.resolver.names.know(name, all);
    this.#definitions = qualifiers.length || file ? this.#chosen(all) : all;
    this.#addRelated(all);
    const related = all.filter(({ symbol }) => this.#related.has(symbol));
    const judge = new Judge({ related, siblings: this.#siblings }, this.resolver);
    // A type of the project that lacks the member is a mistake in the question, and not a library's symbol.
    const isMissing = this.#definitions.length === 0 && (file || this.#holders().length > 0);
    this.#searches.push([name, isMissing ? [] : files]);
    for (const { file, symbol } of this.#definitions) {
      const isDefault = file.imports.some((one) => one.alias === "default" && one.name === symbol.name);
      if (isDefault) this.#searches.push(["default", this.#importersOf(file)]);
      const spelling = otherSpellingOf({ file, symbol });
      if (spelling) this.#searches.push([spelling, codebase.filesMentioning(spelling)]);
    }
    for (const { file, symbol } of all) {
      const isKin = file.family === "javascript" && (this.#siblings.has(symbol) || this.#related.has(symbol));
      if (isKin && !this.#definitions.some((one) => one.symbol === symbol)) {
        this.#add({
          file,
          line: symbol.line,
          kind: "other",
          within: symbol.index,
          isCertain: this.#related.has(symbol),
        });
      }
    }
    for (const [name, files] of this.#searches) for (const file of files) this.#searchFile(file, name, judge);
    const asked = new Set(this.#definitions.map(({ symbol }) => symbol));
    return {
      definitions: this.#definitions,
      namesakes: all.filter(({ symbol }) => !asked.has(symbol)),
      references: [...this.#byLine.values()],
      excluded: this.#excluded.difference(this.#byLine).size,
    };
  }

  /** The definitions that the qualifiers pick: members of that type, or else the symbols of that module or package. */
  #chosen(all: Definition[]): Definition[] {
    const { name, qualifiers, file: path } = this.wanted;
    const inFile = all.filter(({ file }) => !path || file.path.endsWith(path.replace(/^\.?\/?/, "/")));
    const endsWithQualifiers = (steps: string): boolean => `.${steps}`.endsWith(`.${qualifiers.join(".")}`);
    if (qualifiers.length === 0) {
      const outermost = inFile.filter(({ file, symbol }) => containersOf(file.symbols, symbol).length === 0);
      return outermost.length ? outermost : inFile;
    }
    const byType = inFile.filter((one) => endsWithQualifiers(namespaceOf(one)));
    if (byType.length) return byType;
    const inherited = this.#holders().flatMap((type) => this.resolver.membersOf(type, name));
    if (inherited.length) return inherited;
    return inFile.filter(({ file, symbol }) => {
      const module = relative(dirname(this.codebase.root), moduleStem(file.path));
      return [module, dirname(module)].some((place) =>
        endsWithQualifiers([...place.split("/"), ...containersOf(file.symbols, symbol)].join("."))
      );
    });
  }

  /** The types that the last qualifier names. */
  #holders(): Definition[] {
    const name = this.wanted.qualifiers.at(-1);
    if (!name) return [];
    return this.codebase.filesMentioning(name).flatMap((file) => definitionsIn(file, name))
      .filter(({ symbol }) => isType(symbol.kind));
  }

  #addRelated(all: Definition[]): void {
    for (const { symbol } of this.#definitions) this.#related.add(symbol);
    const linked = new Set(this.#definitions.filter(isLinkedByName).map(namespaceOf));
    for (const one of all) if (isLinkedByName(one) && linked.has(namespaceOf(one))) this.#related.add(one.symbol);
    for (const type of this.#definitions.flatMap((one) => this.resolver.implementersOf(one))) {
      this.#addImplementation(type);
    }
    if (CONSTRUCTOR.test(this.wanted.name)) return this.#addConstructions();
    const overriddenBy = (member: Definition): Symbols =>
      new Set(this.resolver.overriddenBy(member, all).map(({ symbol }) => symbol));
    const asked = new Set(this.#related);
    const roots = new Set(this.#definitions.flatMap((one) => [...overriddenBy(one)]));
    for (const root of roots) this.#related.add(root);
    for (const member of all) {
      const overridden = overriddenBy(member);
      if (!overridden.isDisjointFrom(asked)) {
        this.#related.add(member.symbol);
        this.#addImplementation(member);
      } else if (member.file.family === "javascript" && !overridden.isDisjointFrom(roots)) {
        this.#siblings.add(member.symbol);
      }
    }
  }

  #addImplementation({ file, symbol }: Definition): void {
    this.#add({
      file,
      line: symbol.line,
      kind: "implementation",
      within: symbol.index,
      isCertain: true,
    });
  }

  /** A constructor is called by the name of its class, and by the subclasses of that. */
  #addConstructions(): void {
    if (this.wanted.qualifiers.length === 0) return;
    const wanted = { name: this.wanted.qualifiers.at(-1)!, qualifiers: [], file: this.#definitions[0]?.file.path };
    const { references } = findReferences(wanted, this.codebase);
    for (const one of references) {
      if (one.kind === "call" || one.kind === "implementation") this.#add({ ...one, target: undefined });
    }
  }

  #searchFile(file: SourceFile, name: string, judge: Judge): void {
    const key = `${file.path} ${name}`;
    if (this.#searched.has(key)) return;
    this.#searched.add(key);
    for (const use of file.usesOf(name)) {
      const isDefinition = use.kind !== "call" && name === this.wanted.name &&
        definitionsIn(file, name).some(({ symbol }) => symbol.line === use.line && this.#related.has(symbol));
      if (isDefinition) continue;
      const verdict = this.#definitions.length ? judge.verdictOn(file, use) : this.#judgeByName(file, use);
      // Any default import that cannot be followed would be uncertain.
      if (!verdict || name === "default" && !verdict.target) {
        if (name === this.wanted.name) this.#excluded.add(`${file.path}:${use.line}`);
        continue;
      }
      this.#add({ file, line: use.line, kind: use.kind, within: use.within, ...verdict });
      if (typeof use.target === "number") this.#followAlias(file, file.imports[use.target]);
    }
  }

  /** With no definition in the project, a use is told only by how it is written, as in `fs.readFile`. */
  #judgeByName(file: SourceFile, use: Use): Verdict | undefined {
    const qualifier = this.wanted.qualifiers.at(-1);
    if (!qualifier) return { isCertain: true };
    const [start] = String(use.target).split(".");
    const imports = typeof use.target === "number"
      ? [file.imports[use.target]]
      : file.imports.filter(({ alias }) => alias === start);
    const words = [use.target, ...imports.flatMap(({ module, name }) => [module, name])].join(" ").split(/[^\w$]+/);
    return words.includes(qualifier) ? { isCertain: true } : undefined;
  }

  #followAlias(file: SourceFile, { name, alias, isExport }: Import): void {
    if (alias === "default") this.#searches.push([alias, this.#importersOf(file)]);
    else if (alias !== name) {
      const isPassedOn = isExport || file.family === "python" || file.family === "rust";
      this.#searches.push([alias, isPassedOn ? this.codebase.filesMentioning(alias) : [file]]);
    }
  }

  /** A default export is imported under any name, so its importers are found by the name of its file. */
  #importersOf({ path }: SourceFile): SourceFile[] {
    const byName = this.codebase.mentioning(basename(moduleStem(path)));
    // Its neighbours may write just "." or "..".
    const neighbours = /\/index\.\w+$/.test(path)
      ? [...this.codebase.paths].filter((other) =>
        dirname(dirname(other)) === dirname(path) || dirname(other) === dirname(path)
      )
      : [];
    return [...byName, ...neighbours].flatMap((other) => this.codebase.file(other) ?? []);
  }

  #add(reference: Reference): void {
    const key = `${reference.file.path}:${reference.line}`;
    const rank = ({ isCertain, kind }: Reference): number =>
      (isCertain ? 0 : USE_KINDS.length) + USE_KINDS.indexOf(kind);
    const other = this.#byLine.get(key);
    if (!other || rank(reference) < rank(other)) this.#byLine.set(key, reference);
  }
}

/** Whether a definition of C is one with its namesakes in other files, as a prototype is with the function. */
function isLinkedByName({ file, symbol }: Definition): boolean {
  return file.family === "c" && !symbol.isLocal && !/^(\w+ )*static /.test(symbol.signature);
}

/** C# writes the class `TestAttribute` as `[Test]`, and Ruby calls the method `name=` as `x.name = 1`. */
function otherSpellingOf({ file, symbol }: Definition): string | undefined {
  if (file.family === "csharp" && symbol.kind === "class") return /^(\w+)Attribute$/.exec(symbol.name)?.[1];
  return file.family === "ruby" ? /^(\w+)=$/.exec(symbol.name)?.[1] : undefined;
}

/** A file's path without its extension, or its folder if it stands for that. */
function moduleStem(path: string): string {
  return path.replace(/(\/(index|__init__|mod))?(\.d)?\.\w+$/, "");
}

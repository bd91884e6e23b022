// Follows a chain to the symbols that it may name, through declared types, return types and inheritance.

import { maxBy } from "#base/lists.ts";
import { type Family, importsByPath } from "../language.ts";
import {
  BUILT_IN,
  CALL,
  type Chain,
  INSTANCE,
  isType,
  ITEM,
  lastNameIn,
  LIST,
  parameterStep,
  SUPER,
  symbolAt,
  UNKNOWN,
  type Use,
  WRAPPERS,
} from "../model.ts";
import type { Codebase, Definition, SourceFile } from "./codebase.ts";
import { instanceOf, memberOfLibrary, memberOfList, resultOf } from "./libraries.ts";
import { definitionsIn, EXTERNAL, Names, namespaceOf, UNKNOWN_VALUE, type Value } from "./names.ts";

/** Where a method calls another of its type by the bare name. */
export const IMPLICIT_THIS: Family[] = ["java", "csharp", "c", "ruby"];
// Where a type's members may be in other files.
const OPEN_TYPES: Family[] = ["go", "rust", "c", "csharp", "ruby"];
// Where a type has only the members that it declares or inherits, and a variable keeps its type.
const STATIC: Family[] = ["go", "java", "csharp"];
// Methods of the wrappers that a chain sees through, such as `Option`, and of the traits that most types derive.
const RUST_GIVES_SAME = /^(unwrap|expect|clone|as_ref|as_mut|to_owned)$/;
const RUBY_CORE_CLASS = /^(Object|Kernel|String|Integer|Numeric|Array|Hash|Enumerable)$/;
const MAX_DEPTH = 12;

export class Resolver {
  readonly names: Names;
  #resolved = new Map<SourceFile, Map<string, Value[]>>();

  constructor(private codebase: Codebase) {
    this.names = new Names(codebase, (values, name, from) => this.#step(values, name, from));
  }

  /** What a use may name. */
  targetsOf(file: SourceFile, { target, within, isKey }: Use): Value[] {
    if (typeof target === "number") return this.names.imported(file, file.imports[target]);
    if (!isKey || file.family !== "go" && file.family !== "python") return this.#resolve(file, target, within);
    const cut = target.lastIndexOf(".");
    const [holders, name] = [this.#resolve(file, target.slice(0, cut), within), target.slice(cut + 1)];
    const types = holders.filter((value) => value.is === "symbol" && isType(value.symbol.kind));

    const members = this.#step(types, name, file).filter(({ is }) => is === "symbol");
    if (members.length) return members;
    // What looks like a field is then a parameter in Python, and in Go may be a constant that is the key of a map.
    if (file.family === "python") return EXTERNAL;
    const otherwise = holders.filter(({ is }) => is === "unknown" || is === "external");
    return [...this.#resolve(file, name, within).filter(({ is }) => is === "symbol"), ...otherwise];
  }

  /** The members of a type or a module that have a name: its own, or else those that it inherits. */
  membersOf(holder: Definition, name: string): Definition[] {
    const own = this.#ownMembers(holder, name);
    if (own.length) return own;
    const inherited = this.#ancestorsOf(holder).values().map((type) => this.#ownMembers(type, name));
    // An alias may be a union, whose value is any one of its parts.
    if (holder.symbol.kind === "type") return inherited.toArray().flat();
    return inherited.find((members) => members.length > 0) ?? [];
  }

  /** The names of the types that a member's type derives from, whether they are the project's or a library's. */
  typeNamesOf(member: Definition): string[] {
    const types = this.#heirsOf(member).flatMap((heir) => [heir, ...this.#ancestorsOf(heir)]);
    const bases = types.flatMap(({ symbol }) => symbol.bases?.map(lastNameIn) ?? []);
    // With no import to follow, the definition of a much used type may not have been found.
    return importsByPath(member.file) ? bases : [...bases, ...types.map(({ symbol }) => symbol.name)];
  }

  /** Whether a method can be called on types that do not declare it, even on those of a library. */
  isExtension(method: Definition): boolean {
    const { file: { family }, symbol } = method;
    if (family === "csharp") return /\(this /.test(symbol.signature);
    const holders = this.#holdersOf(method);
    if (family === "ruby") return holders.some((holder) => RUBY_CORE_CLASS.test(holder.symbol.name));
    if (family === "rust" && holders.some((holder) => holder.symbol.kind === "trait")) return true;
    return symbol.owner !== undefined && holders.length === 0;
  }

  /** Those of its namesakes that a member overrides or implements. */
  overriddenBy(member: Definition, namesakes: Definition[]): Definition[] {
    const { file, symbol } = member;
    const holders = this.#holdersOf(member);
    if (file.family === "go") {
      const isImplemented = (other: Definition): boolean =>
        !other.symbol.owner &&
        this.#holdersOf(other).some((wanted) => holders.some((type) => this.#satisfies(type, wanted)));
      return symbol.owner ? namesakes.filter(isImplemented) : [];
    }
    return this.#heirsOf(member).flatMap((heir) => this.#ancestorsOf(heir))
      .flatMap((type) => this.#ownMembers(type, symbol.name));
  }

  /** The symbols whose bases a member can override: its type, its `impl` block or, in an anonymous class, itself. */
  #heirsOf(member: Definition): Definition[] {
    const { file, symbol } = member;
    if (symbol.kind === "method" && symbol.bases) return [member];
    const block = file.symbols.at(symbol.parent);
    return block?.kind === "impl" ? [{ file, symbol: block }] : this.#holdersOf(member);
  }

  /** The Go types that satisfy an interface, which nothing in their source says. */
  implementersOf(wanted: Definition): Definition[] {
    const { file, symbol } = wanted;
    if (file.family !== "go" || symbol.kind !== "interface") return [];
    const names = file.symbols.all().filter(({ parent }) => parent === symbol.index).map(({ name }) => name);
    const rarest = maxBy(names, (name) => -this.codebase.mentioning(name).length);
    if (!rarest) return [];
    return this.codebase.filesMentioning(rarest).flatMap((other) => definitionsIn(other, rarest))
      .flatMap((method) => this.#holdersOf(method)).filter((type) => this.#satisfies(type, wanted));
  }

  /** Whether a Go type has each method of an interface, going by their names. */
  #satisfies(type: Definition, wanted: Definition): boolean {
    if (wanted.symbol.kind !== "interface" || type.symbol.kind === "interface") return false;
    return [wanted, ...this.#ancestorsOf(wanted)].every(({ file, symbol }) =>
      file.symbols.all().filter(({ parent }) => parent === symbol.index)
        .every(({ name }) => this.membersOf(type, name).length > 0)
    );
  }

  #resolve(file: SourceFile, chain: Chain, within: number | undefined): Value[] {
    const known = this.#resolved.get(file) ?? new Map<string, Value[]>();
    this.#resolved.set(file, known);
    const key = `${within} ${chain}`;
    if (!known.has(key)) {
      // A chain that leads back to itself stays unknown.
      known.set(key, UNKNOWN_VALUE);
      const [start, ...steps] = chain.split(".");
      known.set(key, steps.reduce((values, step) => this.#step(values, step, file), this.#start(file, start, within)));
    }
    return known.get(key)!;
  }

  #start(file: SourceFile, name: string, within: number | undefined): Value[] {
    if (name === UNKNOWN) return UNKNOWN_VALUE;
    if (name === BUILT_IN) return EXTERNAL;
    const numbered = symbolAt(file.symbols, name);
    if (numbered) return [{ is: "symbol", file, symbol: numbered }];
    const around = this.#membersAround(file, name, within);
    const nearest = around.next().value;
    if (!nearest) return this.names.inFile(file, name);
    // In Java, a method does not hide a field of the class around it.
    const areMethods = (members: Definition[]): boolean => members.every(({ symbol }) => symbol.kind === "method");
    const unhidden = file.family === "java" && areMethods(nearest) && around.find((members) => !areMethods(members));
    // In `Color Color` or `date: date`, the name also means what it means outside.
    const isOwnType = nearest.some(({ symbol: { value } }) => value?.split(".")[0] === name);
    return [...[...nearest, ...unhidden || []].map(asValue), ...isOwnType ? this.names.inFile(file, name) : []];
  }

  /** The members that a bare name can mean, for each type or module around it that has any, nearest first. */
  *#membersAround(file: SourceFile, name: string, within: number | undefined): Generator<Definition[], undefined> {
    let isInBody = true;
    for (let symbol = file.symbols.at(within); symbol; symbol = file.symbols.at(symbol.parent)) {
      const here = { file, symbol };
      const seesMembers = IMPLICIT_THIS.includes(file.family) || file.family === "python" && isInBody;
      const isOpen = symbol.kind === "module" || symbol.kind === "enum" || seesMembers && isType(symbol.kind);
      const holders = isOpen ? [here] : seesMembers && symbol.owner ? this.#holdersOf(here) : [];
      const members = holders.flatMap((holder) => this.membersOf(holder, name));
      if (members.length) yield members;
      isInBody &&= symbol.kind === "field";
    }
  }

  #step(values: Value[], step: string, from: SourceFile, depth = 0): Value[] {
    if (step === LIST) return [{ is: "list", items: values }];
    if (step === CALL) return distinct(values.flatMap(resultOf));
    if (step === INSTANCE) return values.map(instanceOf);
    if (step.startsWith("<")) return this.#wrapped(values, step.slice(1, -1), from);
    if (depth > MAX_DEPTH) return UNKNOWN_VALUE;
    return distinct(values.flatMap((value) => {
      switch (value.is) {
        case "module":
          return this.names.inModule(value.path, step, from);
        case "namespace":
          return step === ITEM || step.startsWith("(") ? UNKNOWN_VALUE : this.names.inNamespace(value.name, step, from);
        case "list":
          return step === ITEM ? value.items : [memberOfList(value, step)];
        case "external":
          return value.gives ? this.#step(value.gives, step, from, depth + 1) : [memberOfLibrary(value, step, from)];
        case "symbol":
          return this.#stepFromSymbol(value, step, from, depth);
        default:
          return [value];
      }
    }));
  }

  /** What a generic type such as `Result` or `List` is. The project may have one of that name itself. */
  #wrapped(items: Value[], name: string, from: SourceFile): Value[] {
    const own = this.names.inFile(from, name).filter((value) => value.is === "symbol" && hasOwnMembers(value));
    if (own.length && importsByPath(from)) return own;
    return [...own, ...WRAPPERS.test(name) ? items : [{ is: "list", items, name } as const]];
  }

  #stepFromSymbol(holder: Definition, step: string, from: SourceFile, depth: number): Value[] {
    const { file, symbol } = holder;
    if (step === SUPER) return this.#basesOf(holder).map(instanceOf);
    if (step.startsWith("(")) return this.#parameterOf(holder, step, depth);
    const members = step === ITEM ? [] : this.membersOf(holder, step);
    if (members.length) return members.map(asValue);
    if (symbol.kind === "module" && file.family !== "javascript") {
      const inside = this.names.inNamespace([namespaceOf(holder), symbol.name].filter(Boolean).join("."), step, from);
      // In a module of Ruby, `self` is whatever includes it.
      return file.family === "ruby" && inside[0].is === "external" ? UNKNOWN_VALUE : inside;
    }
    if (symbol.value) {
      return this.#step(this.#resolve(file, symbol.value, symbol.parent).map(instanceOf), step, from, depth + 1);
    }
    if (symbol.kind === "type" && symbol.bases) {
      return this.#step(this.#basesOf(holder).map(instanceOf), step, from, depth + 1);
    }
    return isType(symbol.kind) && step !== ITEM ? this.#undeclaredMember(holder, step) : UNKNOWN_VALUE;
  }

  /** A member that a type of the project neither declares nor inherits from the project. */
  #undeclaredMember(type: Definition, name: string): Value[] {
    const { family } = type.file;
    const embedded = family === "go" ? this.#ancestorsOf(type).filter(({ symbol }) => symbol.name === name) : [];
    if (embedded.length) return embedded.map(asValue);
    if (family === "rust" && RUST_GIVES_SAME.test(name)) return [{ is: "external", gives: [asValue(type)] }];
    // Elsewhere the value may have been narrowed to a subclass, or been given the member in a way that is not seen.
    return STATIC.includes(family) ? [{ is: "external", gives: UNKNOWN_VALUE }] : UNKNOWN_VALUE;
  }

  /** The type of a parameter of a function, of a class's constructor, or of a function type. */
  #parameterOf(callee: Definition, step: string, depth: number): Value[] {
    const { file, symbol: { kind, parameters = {}, parent } } = callee;
    const constructors = kind === "class" ? this.membersOf(callee, "constructor") : [];
    if (constructors.length) return this.#step(constructors.map(asValue), step, file, depth + 1);
    if (parameters[step]) return this.#resolve(file, parameters[step], parent);
    // The callback's type may have a name, and its parameters are then that type's.
    const [outer, inner] = step.slice(1, -1).split("/");
    const callback = inner && parameters[parameterStep(outer)];
    return callback
      ? this.#step(this.#resolve(file, callback, parent), parameterStep(inner), file, depth + 1)
      : UNKNOWN_VALUE;
  }

  #ownMembers(holder: Definition, name: string): Definition[] {
    const { file, symbol } = holder;
    // A constructor has the name of its type, and the name means the type.
    if (name === symbol.name && IMPLICIT_THIS.includes(file.family)) return [];
    const isMember = (member: Definition): boolean =>
      !member.symbol.isLocal &&
      this.#holdersOf(member).some((one) => one.symbol === symbol || isSameOpenType(one, holder));
    const here = definitionsIn(file, name).filter(isMember);
    if (here.length || !OPEN_TYPES.includes(file.family) || !isType(symbol.kind)) return here;
    return this.codebase.filesMentioning(symbol.name, name).flatMap((other) => definitionsIn(other, name)).filter(
      isMember,
    );
  }

  /** What a symbol is a member of. */
  #holdersOf({ file, symbol }: Definition): Definition[] {
    if (symbol.owner) return this.#resolve(file, symbol.owner, symbol.parent).filter((value) => value.is === "symbol");
    const parent = file.symbols.at(symbol.parent);
    if (!parent) return [];
    // In C++, an enum lends its constants to the class around it.
    const holder = { file, symbol: parent };
    return file.family === "c" && parent.kind === "enum" ? [holder, ...this.#holdersOf(holder)] : [holder];
  }

  #basesOf({ file, symbol }: Definition): Value[] {
    // Ruby's `include` is written inside the class, and can name a module that is too.
    const within = file.family === "ruby" ? symbol.index : symbol.parent;
    const bases = symbol.bases?.flatMap((base) => this.#resolve(file, base, within)) ?? [];
    return bases.length ? bases : EXTERNAL;
  }

  /** The types of the project that a type derives from, nearest first. */
  #ancestorsOf(type: Definition): Definition[] {
    const found = [type];
    for (const heir of found) {
      for (const base of this.#basesOf(heir)) {
        if (base.is === "symbol" && !found.some(({ symbol }) => symbol === base.symbol)) found.push(base);
      }
    }
    return found.slice(1);
  }
}

function asValue({ file, symbol }: Definition): Value {
  return { is: "symbol", file, symbol };
}

function hasOwnMembers({ symbol: { kind } }: Definition): boolean {
  return isType(kind) && kind !== "type";
}

function distinct(values: Value[]): Value[] {
  if (values.length < 2) return values;
  return [...new Map(values.map((value) => [value.is === "symbol" ? value.symbol : value, value])).values()];
}

/** Whether two definitions are parts of one type: a partial class of C#, or a class that Ruby opens again. */
function isSameOpenType(first: Definition, second: Definition): boolean {
  return /^(csharp|ruby)$/.test(first.file.family) && first.symbol.name === second.symbol.name &&
    namespaceOf(first) === namespaceOf(second);
}

// What is known of a source file once it is parsed, in the same terms for every language. Lines count from 1.

const TYPE_KINDS = ["class", "struct", "interface", "trait", "enum", "type"] as const;
const FUNCTION_KINDS = ["function", "method", "macro"] as const;

/** `impl` is a block that adds members to a type defined elsewhere, as in Rust. */
export type Kind =
  | typeof TYPE_KINDS[number]
  | typeof FUNCTION_KINDS[number]
  | "module"
  | "impl"
  | "field"
  | "variable"
  | "constant"
  | "heading";

export function isType(kind: string): boolean {
  return (TYPE_KINDS as readonly string[]).includes(kind);
}

export function isFunction(kind: string): boolean {
  return (FUNCTION_KINDS as readonly string[]).includes(kind);
}

/**
 * How to reach a thing from a file, as steps joined by dots: `#3.store.get` is the member `get` of the member `store` of
 * the file's fourth symbol. It starts with a name, a symbol's number, `UNKNOWN` or `BUILT_IN`. Local variables are
 * already replaced by their types or values, and a function stands for what it returns.
 */
export type Chain = string;

/** The start of a chain whose type cannot be told. */
export const UNKNOWN = "?";
/** The start of a chain whose type belongs to the language, such as a string. */
export const BUILT_IN = "!";
/** The step from a type to a collection of it. */
export const LIST = "[]";
/** The step from a collection to one of its items. */
export const ITEM = "*";
/** The step from a function to its result, which may be anything unless the function is one of the project's. */
export const CALL = "()";
/** The step from a type to a value of it. After it, a name is a member, and no longer a part of a namespace's path. */
export const INSTANCE = "=";
/** The step from a type to those that it extends. */
export const SUPER = "^";

/** The step from a function to the type of a parameter. `(0/1)` is the second parameter of its first, a callback. */
export type ParameterStep = `(${string})`;

export function parameterStep(...positions: (number | string)[]): ParameterStep {
  return `(${positions.join("/")})`;
}

/** The step from a type to a well-known generic type that holds it: `Store.<Promise>` is `Promise<Store>`. */
export type WrapperStep = `<${string}>`;

// Generic types whose members, for the purpose of finding a use, are those of their first argument.
export const WRAPPERS =
  /^(Promise|PromiseLike|Awaited|Readonly|Partial|Required|NonNullable|Omit|Pick|Optional|Final|ClassVar|Annotated|[Tt]ype|Awaitable|Option|Result|Box|A?[Rr]c|Task|(unique|shared)_ptr)$/;
// Generic types whose items are of their last argument.
export const COLLECTIONS =
  /^((Readonly|Weak|Hash|BTree|Array|Linked|I|Async)?(Array|List|Set|Map|Iterable|Iterator|Collection|Sequence|Enumerable|Dictionary)|Record|Vec|VecDeque|vector|list|set|frozenset|deque)$/;

/** Where a definition stands. */
export interface Extent {
  name: string;
  kind: Kind;
  /** The line on which the comments and decorators before it start. */
  lead: number;
  start: number;
  /** The line of its name. */
  line: number;
  end: number;
  signature: string;
  /** The index of the symbol that holds it. */
  parent?: number;
  /** The type of a method that is written outside it. */
  owner?: Chain;
}

/** A definition, with what is needed to resolve names through it. */
export interface SourceSymbol extends Extent {
  /** Its position among the symbols of its file. */
  index: number;
  /** A variable's type or value, or the type that a function returns. */
  value?: Chain;
  /** The declared types of its parameters, which tell those of the callbacks and literals that it is given. */
  parameters?: Record<string, Chain>;
  /** The fewest and the most arguments that a call may give, where the language enforces that. */
  arity?: [fewest: number, most: number];
  /** What a type extends, implements or embeds. For a method of an anonymous class, what that class extends. */
  bases?: Chain[];
  /** Whether only the function or block around it can name it. */
  isLocal?: boolean;
}

/** The name of an import that takes a whole module, or of one that binds all of a module's names. */
export const EVERYTHING = "*";

/** One name that is imported or exported. */
export interface Import {
  /** As it is written. An export of the file's own name has none. */
  module?: string;
  name: string;
  /** The name that it gets. */
  alias: string;
  /** Whether the alias is for other files, and not for this one. */
  isExport?: boolean;
}

export type UseKind = "call" | "implementation" | "other" | "import";

/** One place where a name is used. */
export interface Use {
  line: number;
  kind: UseKind;
  /** The index of the symbol that holds it. */
  within?: number;
  /** What it names: a chain, or the index of an import. */
  target: Chain | number;
  /** How many arguments a call gives, if that is plain. */
  argumentCount?: number;
  /** Whether it is the key of a literal or an argument's label, which names a member only if the type has one. */
  isKey?: boolean;
}

/** A file's symbols in the order written, and its imports. */
export interface Outline {
  symbols: SourceSymbol[];
  imports: Import[];
  /** The package or namespace that the file declares. */
  namespace?: string;
  /** The first line that could not be parsed. */
  errorLine?: number;
}

/** A file's symbols by their indexes: an array, or a `SymbolTable`. */
export interface Indexed<Symbol> {
  at(index: number): Symbol | undefined;
}

/** The names of the symbols around one, outermost first. */
export function containersOf(symbols: Indexed<Extent>, symbol: Extent): string[] {
  if (symbol.owner && symbol.kind !== "impl") {
    const type = lastNameIn(symbol.owner);
    return [symbolAt(symbols, type)?.name ?? type];
  }
  if (symbol.parent === undefined) return [];
  const parent = symbols.at(symbol.parent)!;
  return [...containersOf(symbols, parent), parent.name];
}

/** A symbol's name after those of its containers, such as `Client.send`. */
export function labelOf(symbols: Indexed<Extent>, symbol: Extent): string {
  return [...containersOf(symbols, symbol), symbol.name].join(".");
}

/** The name that a chain ends with: `Store` in `db.Store.()`, and `List` in `Store.<List>`. */
export function lastNameIn(chain: Chain): string {
  return chain.split(".").findLast((step) => step !== CALL && step !== INSTANCE)!.replace(/^<|>$/g, "");
}

/** The symbol that a chain's start gives by its number, if it does. */
export function symbolAt<Symbol>(symbols: Indexed<Symbol>, start: string): Symbol | undefined {
  return /^#\d/.test(start) ? symbols.at(Number(start.slice(1))) : undefined;
}

// How a language is described: tables from the node types of its grammar to what such a node means.

import {
  BUILT_IN,
  type Chain,
  type Import,
  ITEM,
  type Kind,
  LIST,
  type ParameterStep,
  type SourceSymbol,
  type SUPER,
  UNKNOWN,
} from "./model.ts";
import type { Node } from "./tree.ts";

/** Languages of one family can use each other's symbols. */
export type Family = "javascript" | "python" | "go" | "rust" | "java" | "c" | "csharp" | "ruby" | "php" | "shell";

/** Where a value or a type comes from. */
export type Source = Node | Expression | Chain | undefined;

/** What an expression or a type is, in terms of its parts. */
export interface Expression {
  base?: Source;
  /** A member of the base. With no base, it is a name that stands alone. */
  member?: Node;
  step?: typeof LIST | typeof ITEM | typeof SUPER | ParameterStep;
  isCall?: boolean;
  argumentCount?: number;
  /** See `Use.isKey`. */
  isKey?: boolean;
  /** For `this`, `self` and the like: the node whose enclosing type is meant. */
  typeAround?: Node;
}

/** A name that a node declares. A variable is a local inside a function, a field in a type, and else a symbol. */
export interface Declaration {
  name: Node | undefined;
  kind: Kind | "parameter";
  /** Its type or, failing that, its value. For a function, the type that it returns. */
  value?: Source;
  bases?: Source[];
  arity?: SourceSymbol["arity"];
  parameters?: [ParameterStep, Node][];
  owner?: Node;
  /** The node that gives its lines, if not the one that declares it. */
  extent?: Node;
  /** The node at which its signature ends, if not the declaring node's body. */
  body?: Node;
  /** Whether it is a field of the enclosing type that is declared in a method, as by `self.x = 1`. */
  isOnThis?: boolean;
}

/** An import, with the node that shows its line. */
export type ImportAt = Import & { at: Node };

export type Rules<Meaning> = Record<string, (node: Node) => Meaning | undefined>;

export interface Language {
  family: Family;
  /** The path of its grammar's wasm file. */
  grammar: string;
  /** The types of the nodes that are a name standing alone. */
  names: string[];
  /** The types of the nodes whose variables are local to them, besides named functions. */
  scopes: string[];
  declarations: Rules<Declaration | Declaration[]>;
  /** Nothing inside a node that gives imports is read further. */
  imports: Rules<ImportAt[]>;
  expressions: Rules<Expression>;
  namespaces?: Rules<string>;
  /** Whether a node holds code that the grammar leaves as plain text, such as the body of a C macro. */
  unparsedCode?: Rules<boolean>;
  /** Whether `this` inside a node is no longer the enclosing type. */
  rebindsThis?: Rules<boolean>;
  /** Changes a text that has errors, keeping its length, to get round a known fault of the grammar. */
  repair?(text: string): string;
  /** Whether a local variable can be used above its declaration. */
  hoists?: boolean;
  /** Whether an assignment declares a variable, so that it may get several types. */
  assignmentDeclares?: boolean;
}

/** The same rule for several node types, which are given between spaces. */
export function each<Meaning>(types: string, rule: (node: Node) => Meaning | undefined): Rules<Meaning> {
  return Object.fromEntries(types.split(" ").map((type) => [type, rule]));
}

/** The rule for a node that declares its `name`. `valueRole` is the child that gives its type. */
export function named(kind: Declaration["kind"], valueRole?: string): (node: Node) => Declaration {
  return (node) => ({ name: node.field("name"), kind, value: valueRole && node.field(valueRole) });
}

/** The rule for `object.member`, given the roles of the two. */
export function memberAccess(objectRole: string, memberRole: string, isCall = false): (node: Node) => Expression {
  return (node) => ({ base: node.field(objectRole), member: node.field(memberRole), isCall });
}

/** The rule for a call or a construction. */
export function callOf(role: string): (node: Node) => Expression {
  return (node) => ({ base: node.field(role), isCall: true });
}

/** The rule for a node that has the type of one child: by default its first. */
export function sameAs(role?: string): (node: Node) => Expression {
  return (node) => ({ base: role ? node.field(role) : node.first });
}

export const builtIn = (): Expression => ({ base: BUILT_IN });
export const thisType = (node: Node): Expression => ({ typeAround: node });
export const listOf = (base: Source): Expression => ({ base: base ?? UNKNOWN, step: LIST });
export const itemOf = (base: Source): Expression => ({ base: base ?? UNKNOWN, step: ITEM });

// Generic types whose members, for the purpose of finding a use, are those of their first argument.
const WRAPPERS =
  /^(Promise|PromiseLike|Awaited|Readonly|Partial|Required|NonNullable|Omit|Pick|Optional|Final|ClassVar|Annotated|[Tt]ype|Awaitable|Option|Result|Box|A?[Rr]c|Task|(unique|shared)_ptr)$/;
// Generic types whose items are of their last argument.
const COLLECTIONS =
  /^((Readonly|Weak|Hash|BTree|Array|Linked|I|Async)?(Array|List|Set|Map|Iterable|Iterator|Collection|Sequence|Enumerable|Dictionary)|Record|Vec|VecDeque|vector|list|set|frozenset|deque)$/;

/** What `Head<Arguments>` is. */
export function generic(head: Node | undefined, typeArguments: Node[] = []): Expression {
  const name = head?.text.replace(/.*[.:]/s, "") ?? "";
  if (WRAPPERS.test(name)) return { base: typeArguments[0] };
  return COLLECTIONS.test(name) ? listOf(typeArguments.at(-1)) : { base: head };
}

/** What `A | B` is: known only if the others are null. */
export function union(choices: Node[]): Expression {
  const real = choices.filter(({ text }) => !/^(null|undefined|None|void|false)$/.test(text));
  return { base: real.length === 1 ? real[0] : UNKNOWN };
}

/** The variables in a pattern, whose types are not known. */
export function variablesIn(pattern: Node | undefined, nameType = "identifier"): Declaration[] {
  if (pattern?.type === nameType) return [{ name: pattern, kind: "variable" }];
  const parts = pattern?.children.filter(({ role }) => role !== "type" && role !== "value") ?? [];
  return parts.flatMap((part) => variablesIn(part, nameType));
}

/** The variables in a pattern. If it is a single name, that gets the value. */
export function bind(pattern: Node | undefined, value: Source, nameType = "identifier"): Declaration[] {
  return pattern?.type === nameType ? [{ name: pattern, kind: "variable", value }] : variablesIn(pattern, nameType);
}

/** The same declarations, local wherever they stand. */
export function asParameters(declarations: Declaration[]): Declaration[] {
  return declarations.map((declaration) => ({ ...declaration, kind: "parameter" }));
}

/** The import of the last name of a path such as `a.b.C`, `a::b::C` or `A\B\C`. */
export function importOfPath(at: Node, path: string, alias?: string): ImportAt {
  const steps = path.split(/\s*(?:\.|::|\\)\s*/).filter(Boolean);
  const name = steps.pop() ?? "";
  return { at, module: steps.join("."), name, alias: alias ?? name };
}

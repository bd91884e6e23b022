// How a language is described: tables from the node types of its grammar to what such a node means.

import {
  BUILT_IN,
  CALL,
  type Chain,
  COLLECTIONS,
  type Import,
  ITEM,
  type Kind,
  LIST,
  type ParameterStep,
  type SourceSymbol,
  type SUPER,
  UNKNOWN,
  WRAPPERS,
  type WrapperStep,
} from "./model.ts";
import type { Node } from "./tree.ts";

/** Languages of one family can use each other's symbols. */
export type Family = "javascript" | "python" | "go" | "rust" | "java" | "c" | "csharp" | "ruby" | "php" | "shell";

/** Whether an import names a file or a folder. Otherwise it names a namespace, whatever files that is in. */
export function importsByPath({ family }: { family: Family }): boolean {
  return family === "javascript" || family === "python" || family === "go";
}

/** Where a value or a type comes from. */
export type Source = Node | Expression | Chain | undefined;

/** What an expression or a type is, in terms of its parts. */
export interface Expression {
  base?: Source;
  /** A member of the base. With no base, it is a name that stands alone. */
  member?: Node;
  step?: typeof LIST | typeof ITEM | typeof SUPER | typeof CALL | ParameterStep | WrapperStep;
  /** The node that is used when the expression is called or extended, if `member` and `base` do not lead to it. */
  named?: Node;
  isCall?: boolean;
  /** Whether the call makes a value of the type that it names. */
  isConstruction?: boolean;
  /** Whether it also makes a subclass of that type, as an anonymous class does. */
  isSubclass?: boolean;
  /** Whether the base is a value, as before `->`, and cannot be a type or a namespace, as before `::`. */
  isOnValue?: boolean;
  argumentCount?: number;
  /** See `Use.isKey`. */
  isKey?: boolean;
  /** Whether the member is also a name that stands alone, as in the shorthand `{ name }`. */
  isAlsoName?: boolean;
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
  /** Whether what is declared inside its node stands beside it, as a struct does in a `typedef`. */
  holdsNothing?: boolean;
}

/** An import, with the node that shows its line, and any code in it that uses other names. */
export type ImportAt = Import & { at: Node; code?: Node };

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
  /** Whether a name cannot be a local variable, as that of a called method cannot in Java. */
  ignoresLocals?: Rules<boolean>;
  /** The variable that a node gives a new value, which may be of another type than its first. */
  reassignments?: Rules<Node>;
  /** Text that would mislead the grammar, such as a macro before a class's name. It is read for its names alone. */
  unparsedText?: RegExp;
  /** Changes a text that has errors, keeping its length, to get round a known fault of the grammar. */
  repair?(text: string): string;
  /** Whether a local variable can be used above its declaration. */
  hoists?: boolean;
  /** The types of the nodes in which that is so for the variables of the function around them. */
  closures?: string[];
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

/** The rule for `value.member` in a language that writes the members of types and namespaces another way. */
export function valueAccess(objectRole: string, memberRole: string): (node: Node) => Expression {
  return (node) => ({ ...memberAccess(objectRole, memberRole)(node), isOnValue: true });
}

/** The rule for `new Type()`. */
export function constructionOf(role: string): (node: Node) => Expression {
  return (node) => ({ base: node.field(role), isCall: true, isConstruction: true });
}

/** The rule for a call. */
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

/** What `Head<Arguments>` is, in a language where a library's generic type has only its own members. */
export function generic(head: Node | undefined, typeArguments: Node[] = []): Expression {
  const name = head?.text.replace(/.*[.:]/s, "") ?? "";
  const argument = WRAPPERS.test(name) ? typeArguments[0] : COLLECTIONS.test(name) && typeArguments.at(-1);
  return argument ? { base: argument, step: `<${name}>`, named: head } : { base: head };
}

/** The same, where such a type may pass on the members of its argument, as a smart pointer or `ReturnType` does. */
export function forwardingGeneric(head: Node | undefined, typeArguments: Node[] = []): Expression {
  const type = generic(head, typeArguments);
  return type.step ? type : { base: head, step: CALL, named: head };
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

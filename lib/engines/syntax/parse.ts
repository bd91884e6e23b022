// Reads a syntax tree by the tables of its language, into symbols, imports and uses.

import { Extents } from "./extents.ts";
import {
  type Declaration,
  type Expression,
  type Family,
  type ImportAt,
  importsByPath,
  type Language,
  type Source,
} from "./language.ts";
import {
  BUILT_IN,
  isFunction,
  isType,
  type Kind,
  type Outline,
  type SourceSymbol,
  UNKNOWN,
  type Use,
} from "./model.ts";
import { nameOf, Scopes } from "./scopes.ts";
import { Node, parseInPieces, parseTree } from "./tree.ts";

/** All that is read from a file. The uses of local variables are left out. */
export interface Parsed {
  outline: Outline;
  uses: Map<string, Use[]>;
}

/** Where the walk is. */
interface Place {
  /** The node that local names are bound in. */
  scope: Node;
  /** Whether that is a function or a block, and not a file, a module or a type. */
  isLocal: boolean;
  /** The indexes of the nearest symbol and the nearest type around. */
  within?: number;
  type?: number;
}

// In unparsed code: a string, a comment, or a name with what comes before and after it.
const TOKEN = /"(?:\\.|[^"\\])*"|\/\/.*|\/\*[^]*?(?:\*\/|$)|(\.|->|::)?\b([A-Za-z_]\w*)(\()?/g;
const PLAIN_NAME = /^[#~]?[\p{L}_][^\s./]*$|^\$/u;
// Where a line of code that is not indented starts a definition of the file.
const UNINDENTED_DEFINITIONS: Family[] = ["javascript", "python", "go", "rust"];
const DEFAULT_EXPORT = /^export\s+default\b/;

/** Parses a file, as far as its syntax allows. `loadParser` must have finished. */
export function parse(text: string, language: Language): Parsed {
  const whole = parseTree(text, language.grammar, language.unparsedText);
  const parsed = new Reader(text, language).read(whole);
  if (!parsed.outline.errorLine || !UNINDENTED_DEFINITIONS.includes(language.family)) return parsed;
  // An error can swallow the definitions after it, unless each is parsed by itself.
  const repaired = language.repair?.(text) ?? text;
  const again = new Reader(text, language).read(parseInPieces(whole, repaired, language.grammar));
  const topLevel = ({ outline }: Parsed): number =>
    outline.symbols.filter(({ parent, kind }) => parent === undefined && kind !== "method").length;
  return !again.outline.errorLine || topLevel(again) > topLevel(parsed) ? again : parsed;
}

class Reader {
  #outline: Outline = { symbols: [], imports: [] };
  #uses = new Map<string, Use[]>();
  #scopes: Scopes;
  #extents: Extents;
  /** The names that are declared or are members, and so are no use of a name that stands alone. */
  #taken = new Set<Node>();
  #roles = new Map<Node, Pick<Use, "kind" | "argumentCount">>();
  /** The index of each symbol by `parent name`, to tell a second assignment from a definition. */
  #defined = new Map<string, number>();
  /** The variables that are given a new value. */
  #reassigned: Node[] = [];
  /** What must wait until every local is known. */
  #afterWalk: (() => void)[] = [];

  constructor(text: string, private language: Language) {
    this.#scopes = new Scopes(language);
    this.#extents = new Extents(text);
  }

  read(root: Node): Parsed {
    if (root.errorAt !== undefined) this.#outline.errorLine = this.#extents.lineAt(root.errorAt);
    this.#visit(root, { scope: root, isLocal: false });
    this.#addUsesInUnparsedText(root);
    for (const name of this.#reassigned) this.#forgetType(name);
    for (const finish of this.#afterWalk) finish();
    return { outline: this.#outline, uses: this.#uses };
  }

  #visit(node: Node, outer: Place): void {
    const { language } = this;
    const { type } = node;
    const imports = language.imports[type]?.(node);
    if (imports) return imports.forEach((one) => this.#addImport(one, outer));
    if (language.unparsedCode?.[type]?.(node)) return this.#addUsesInText(node, outer.within);
    const reassigned = language.reassignments?.[type]?.(node);
    if (reassigned) this.#reassigned.push(reassigned);
    this.#outline.namespace ??= language.namespaces?.[type]?.(node);

    const isBodyOfModule = node.parent === outer.scope && node.role === "body" && !outer.isLocal;
    let inner = language.scopes.includes(type) && !isBodyOfModule ? { ...outer, scope: node, isLocal: true } : outer;
    const declarations = language.declarations[type]?.(node);
    for (const declaration of declarations ? [declarations].flat() : []) {
      if (!declaration.name) continue;
      const opened = this.#declare(node, declaration, declaration.kind === "parameter" ? inner : outer);
      if (opened && !declaration.isOnThis && !declaration.holdsNothing) inner = opened;
    }
    const expression = language.expressions[type]?.(node);
    if (expression) this.#addExpression(expression, outer);
    if (language.names.includes(type)) {
      if (!this.#taken.has(node) && !expression?.typeAround) this.#addUse(node, { member: node }, outer);
    } else if (node.parent?.type === "ERROR" && type.endsWith("_identifier")) {
      this.#addUse(node, { base: UNKNOWN, member: node }, outer);
    } else for (const child of node.children) this.#visit(child, inner);
  }

  /** Takes in a declaration. If it makes a symbol, this returns the place inside that. */
  #declare(node: Node, declaration: Declaration, place: Place): Place | undefined {
    const { kind, value, isOnThis } = declaration;
    const name = declaration.name!;
    // Destructuring uses a member.
    if (isExpression(value) && value.member) this.#addExpression(value, place);
    if (kind === "parameter" || place.isLocal && (kind === "variable" || kind === "constant")) {
      // In `x := x.next`, the second x is still the outer one. A loop's variable is in force in the loop's own node.
      const from = node === place.scope || node.field("body") || node.type === "for_in_clause" ? 0 : node.end;
      this.#scopes.bind(place.scope, name.text, { from, value });
      return void this.#taken.add(name);
    }
    const parent = isOnThis ? place.type : place.within;
    const key = `${parent} ${nameOf(name)}`;
    const isAssignment = isOnThis || this.language.assignmentDeclares && kind === "variable";
    if (isOnThis && parent === undefined) return undefined;
    if (isAssignment && this.#defined.has(key)) return void this.#assignAgain(this.#defined.get(key)!, value);
    this.#defined.set(key, this.#outline.symbols.length);
    if (kind !== "impl") this.#taken.add(name);
    return this.#addSymbol(node, declaration, isOnThis ? { ...place, within: parent, isLocal: false } : place);
  }

  /** A variable that is given values of several types has no known type. A value of unknown type, as null, may fit. */
  #assignAgain(index: number, value: Source): void {
    const symbol = this.#outline.symbols[index];
    this.#afterWalk.push(() => {
      const chain = this.#scopes.chainOf(value);
      const isPlaceholder = symbol.value?.startsWith(BUILT_IN);
      if (chain !== symbol.value && (chain !== UNKNOWN || isPlaceholder)) symbol.value = UNKNOWN;
    });
  }

  #forgetType(name: Node): void {
    const local = this.#scopes.bindingOf(name);
    const index = this.#defined.get(`${undefined} ${name.text}`);
    if (local) local.value = UNKNOWN;
    else if (index !== undefined) this.#afterWalk.push(() => this.#outline.symbols[index].value = UNKNOWN);
  }

  #addSymbol(node: Node, declaration: Declaration, place: Place): Place {
    const { symbols } = this.#outline;
    const { value, bases = [], owner, parameters } = declaration;
    const container = place.isLocal ? undefined : symbols[place.within ?? -1];
    const index = symbols.length;
    const symbol: SourceSymbol = {
      name: nameOf(declaration.name!),
      index,
      kind: kindIn(container?.kind, declaration),
      ...this.#extents.of(node, declaration),
      parent: place.within,
      arity: declaration.arity,
    };
    symbols.push(symbol);
    if (place.isLocal) {
      symbol.isLocal = true;
      if (symbol.kind !== "method") this.#scopes.bind(place.scope, symbol.name, { from: 0, value, symbol: index });
    }
    if (isDefaultExport(node)) {
      this.#outline.imports.push({ name: symbol.name, alias: "default", isExport: true });
    }
    for (const base of bases) this.#markUse(base, { kind: "implementation" });
    this.#afterWalk.push(() => {
      if (value) symbol.value = this.#scopes.chainOf(value);
      if (parameters?.length) {
        symbol.parameters = Object.fromEntries(parameters.map(([step, type]) => [step, this.#scopes.chainOf(type)]));
      }
      if (bases.length) symbol.bases = bases.map((base) => this.#scopes.chainOf(base));
      symbol.owner = owner ? this.#scopes.chainOf(owner) : container?.kind === "impl" ? container.owner : undefined;
    });

    const holdsMembers = isType(symbol.kind) || symbol.kind === "module" && this.language.family === "ruby";
    if (holdsMembers || owner) this.#scopes.setThis(node, owner ?? `#${index}`);
    return { scope: node, isLocal: isFunction(symbol.kind), within: index, type: holdsMembers ? index : place.type };
  }

  #addImport({ at, code, ...one }: ImportAt, { within }: Place): void {
    const use = { line: this.#extents.lineAt(at.start), kind: "import", within } as const;
    this.#record(one.name, { ...use, target: this.#outline.imports.push(one) - 1 });
    if (code) this.#addUsesInText(code, within);
    // `import a.Outer.Inner` also uses `Outer`.
    const steps = importsByPath(this.language) ? [] : one.module?.split(".") ?? [];
    steps.forEach((step, index) => {
      if (/^[\p{Lu}$]/u.test(step)) this.#record(step, { ...use, target: steps.slice(0, index + 1).join(".") });
    });
  }

  #addExpression(expression: Expression, place: Place): void {
    if (expression.isCall) {
      const kind = expression.isSubclass ? "implementation" : "call";
      this.#markUse(expression.member ?? expression.base, { kind, argumentCount: expression.argumentCount });
    }
    const name = expression.base ? this.#scopes.lastName(expression.member) : undefined;
    if (!name) return;
    if (!expression.isAlsoName) this.#taken.add(name);
    this.#addUse(name, expression, place);
  }

  #markUse(source: Source, role: Pick<Use, "kind" | "argumentCount">): void {
    const name = this.#scopes.lastName(source);
    if (name && !this.#roles.has(name)) this.#roles.set(name, role);
  }

  #addUse(node: Node, expression: Expression, { within }: Place): void {
    this.#afterWalk.push(() => {
      const local = expression.base ? undefined : this.#scopes.bindingOf(node);
      const name = nameOf(node);
      if (local && local.symbol === undefined || !PLAIN_NAME.test(name)) return;
      this.#record(name, {
        line: this.#extents.lineAt(node.start),
        ...this.#roles.get(node) ?? { kind: "other" },
        within,
        target: this.#scopes.chainOf({ ...expression, isCall: false }),
        isKey: expression.isKey,
      });
    });
  }

  #addUsesInUnparsedText(root: Node): void {
    const { unparsedText } = this.language;
    for (const { 0: text, index: start } of unparsedText ? root.source.matchAll(unparsedText) : []) {
      if (!/comment|string/.test(root.nodeAt(start).type)) this.#addUsesInText({ text, start }, undefined);
    }
  }

  #addUsesInText({ text, start }: Pick<Node, "text" | "start">, within: number | undefined): void {
    for (const { 1: access, 2: name, 3: bracket, index } of text.matchAll(TOKEN)) {
      if (!name) continue;
      const line = this.#extents.lineAt(start + index);
      this.#record(name, {
        line,
        kind: bracket ? "call" : "other",
        within,
        target: access ? `${UNKNOWN}.${name}` : name,
      });
    }
  }

  #record(name: string, use: Use): void {
    const uses = this.#uses.get(name);
    if (uses) uses.push(use);
    else this.#uses.set(name, [use]);
  }
}

/** Whether a declaration is in `export default …`, or is `module.exports = …`. */
function isDefaultExport(node: Node): boolean {
  if (node.type === "assignment_expression") return node.first?.text === "module.exports";
  return node.parent?.type === "export_statement" && DEFAULT_EXPORT.test(node.parent.text);
}

function isExpression(source: Source): source is Expression {
  return typeof source === "object" && !(source instanceof Node);
}

/** In a type, a function is a method and a variable is a field. */
function kindIn(container: Kind | undefined, { kind, owner }: Declaration): Kind {
  const isMember = owner !== undefined || container === "impl" || isType(container ?? "");
  if (isMember && kind === "function") return "method";
  return isMember && kind === "variable" ? "field" : kind as Kind;
}

import type { Expression, Language, Source } from "./language.ts";
import { BUILT_IN, CALL, type Chain, INSTANCE, UNKNOWN } from "./model.ts";
import { Node } from "./tree.ts";

/** A local name. `symbol` is set for a function or a type, whose uses are kept. */
export interface Binding {
  /** The offset from which it can be used. */
  from: number;
  value: Source;
  symbol?: number;
}

// Longer chains, as builders make, are cut so that their cost does not grow with the square of their length.
const MAX_CHAIN_CHARS = 300;
const MAX_DEPTH = 60;

/** A name as other code spells it: without the `@` or `:` of Ruby, or the quotes of a key. */
export function nameOf(node: Node): string {
  return node.text.replace(/^[:@"']+|["']$/g, "");
}

/** The local names of one file, and the chains that its expressions make once those are replaced. */
export class Scopes {
  #bindings = new Map<Node, Map<string, Binding[]>>();
  #selves = new Map<Node, Source>();
  #chains = new Map<Node, Chain>();

  constructor(private language: Language) {}

  bind(scope: Node, name: string, binding: Binding): void {
    const names = this.#bindings.get(scope) ?? new Map<string, Binding[]>();
    this.#bindings.set(scope, names);
    const earlier = names.get(name);
    if (!earlier) names.set(name, [binding]);
    // The assignments may be in branches, so neither tells the type.
    else if (this.language.assignmentDeclares) earlier[0].value = UNKNOWN;
    else earlier.push(binding);
  }

  /** Says what `this` is inside a node. */
  setThis(scope: Node, type: Source): void {
    this.#selves.set(scope, type);
  }

  /** The local that a name refers to. */
  bindingOf(name: Node): Binding | undefined {
    if (this.language.ignoresLocals?.[name.type]?.(name)) return undefined;
    const { text, start } = name;
    let seesLaterLocals = this.language.hoists;
    for (let scope = name.parent; scope; scope = scope.parent) {
      const bindings = this.#bindings.get(scope)?.get(text);
      const found = bindings?.findLast(({ from }) => from <= start) ??
        (seesLaterLocals ? bindings?.[0] : undefined);
      if (found) return found;
      seesLaterLocals ||= this.language.closures?.includes(scope.type);
    }
  }

  /** The node that holds the last name of an expression: `c` in `a.b.c<T>`. */
  lastName(source: Source): Node | undefined {
    if (!(source instanceof Node)) return undefined;
    if (source.children.length === 0 || this.language.names.includes(source.type)) return source;
    const { member, base, step, isCall, named } = this.language.expressions[source.type]?.(source) ?? {};
    if (named) return this.lastName(named);
    return step || isCall ? undefined : this.lastName(member ?? base);
  }

  chainOf(source: Source, depth = 0): Chain {
    if (source === undefined || depth > MAX_DEPTH) return UNKNOWN;
    if (typeof source === "string") return source;
    if (!(source instanceof Node)) return this.#chainOfExpression(source, depth);
    let chain = this.#chains.get(source);
    if (chain === undefined) {
      // A variable that is defined by itself stays unknown.
      this.#chains.set(source, UNKNOWN);
      const expression = this.language.expressions[source.type]?.(source);
      const isName = this.language.names.includes(source.type) && (!expression || expression.isKey);
      chain = isName ? this.#chainOfName(source, depth) : this.chainOf(expression, depth + 1);
      this.#chains.set(source, chain);
    }
    return chain;
  }

  #chainOfName(name: Node, depth: number): Chain {
    const binding = this.bindingOf(name);
    if (binding?.symbol !== undefined) return `#${binding.symbol}`;
    if (binding) return extend(this.chainOf(binding.value, depth + 1), INSTANCE);
    return name.type === "variable_name" && name.text.startsWith("$") ? UNKNOWN : nameOf(name);
  }

  #chainOfExpression(expression: Expression, depth: number): Chain {
    const chain = this.#chainOfCallee(expression, depth);
    if (expression.isCall) return extend(chain, expression.isConstruction ? INSTANCE : CALL);
    return chain;
  }

  /** The chain of an expression, but for any call that it ends with. */
  #chainOfCallee({ base, member, step, isOnValue, typeAround }: Expression, depth: number): Chain {
    const name = member && this.lastName(member);
    if (member && !name) return UNKNOWN;
    if (name && !base) return this.#chainOfName(name, depth);
    const start = this.chainOf(typeAround ? this.#thisAt(typeAround) : base, depth + 1);
    // A variable whose declaration is not found, as one that a macro makes, may be of any type.
    const isOutsideVariable = isOnValue && /^\w+$/.test(start);
    const next = name ? nameOf(name) : step;
    return next ? extend(isOutsideVariable ? extend(start, CALL) : start, next) : start;
  }

  #thisAt(node: Node): Source {
    for (let scope = node.parent; scope; scope = scope.parent) {
      if (this.#selves.has(scope)) return this.#selves.get(scope);
      if (this.language.rebindsThis?.[scope.type]?.(scope)) return UNKNOWN;
    }
  }
}

/** A chain with one more step, unless that would add nothing. */
function extend(chain: Chain, step: string): Chain {
  const isSettled = chain === UNKNOWN || chain === BUILT_IN || chain.endsWith(INSTANCE) || chain.endsWith(CALL);
  if (step === INSTANCE && isSettled || step === CALL && chain === UNKNOWN) return chain;
  return `${chain.length > MAX_CHAIN_CHARS ? UNKNOWN : chain}.${step}`;
}

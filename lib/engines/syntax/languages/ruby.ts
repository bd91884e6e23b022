import { assetPath } from "#base/assets.ts";
import {
  asParameters,
  bind,
  builtIn,
  type Declaration,
  each,
  type Expression,
  type Language,
  listOf,
  memberAccess,
  named,
  sameAs,
  thisType,
} from "../language.ts";
import { type Kind, UNKNOWN } from "../model.ts";
import type { Node } from "../tree.ts";

/** The arguments of a call with no receiver, if it is to one of some methods. */
function argumentsOf(call: Node, methods: RegExp): Node[] {
  const isMatch = call.type === "call" && !call.field("receiver") && methods.test(call.field("method")?.text ?? "");
  return isMatch && call.field("arguments")?.children || [];
}

function typeOf(kind: Kind): (node: Node) => Declaration {
  return (node) => {
    const name = node.field("name");
    const mixins = node.field("body")?.children.flatMap((call) => argumentsOf(call, /^(include|extend|prepend)$/));
    return {
      name: name?.field("name") ?? name,
      kind,
      bases: [...node.field("superclass")?.children ?? [], ...mixins ?? []],
    };
  };
}

function assigned(node: Node): Declaration[] {
  const [name, value] = [node.field("left"), node.field("right")];
  if (name?.type === "constant") return [{ name, kind: "constant", value }];
  if (name?.type === "instance_variable") return [{ name, kind: "field", value, isOnThis: true }];
  return name?.type === "identifier" || name?.type === "left_assignment_list" ? asParameters(bind(name, value)) : [];
}

function callOf(node: Node): Expression {
  const [base, member] = [node.field("receiver"), node.field("method")];
  if (member?.text === "new") return { base: base ?? thisType(node), isCall: true, isConstruction: true };
  return { base, member, isCall: true };
}

export const ruby: Language = {
  family: "ruby",
  grammar: assetPath("@vscode/tree-sitter-wasm/wasm/tree-sitter-ruby.wasm"),
  names: ["identifier", "constant", "setter"],
  scopes: ["block", "do_block", "lambda"],
  assignmentDeclares: true,
  declarations: {
    class: typeOf("class"),
    module: typeOf("module"),
    ...each("method singleton_method", named("function")),
    assignment: assigned,
    call: (node) => argumentsOf(node, /^attr_(reader|writer|accessor)$/).map((name) => ({ name, kind: "field" })),
    ...each(
      "method_parameters block_parameters lambda_parameters exception_variable",
      (node) =>
        asParameters(node.children.flatMap((parameter) => bind(parameter.field("name") ?? parameter, undefined))),
    ),
  },
  imports: {},
  expressions: {
    call: callOf,
    // A name that is no variable is a call, with or without brackets.
    identifier: (member) => ({ member, isCall: true }),
    scope_resolution: memberAccess("scope", "name"),
    instance_variable: (member) => ({ base: thisType(member), member }),
    // As in `before_action :load_user` and `map(&:name)`.
    simple_symbol: (member) => ({ base: UNKNOWN, member }),
    parenthesized_statements: sameAs(),
    ...each("array hash", () => listOf(UNKNOWN)),
    ...each("string integer", builtIn),
    self: thisType,
  },
  ignoresLocals: { identifier: ({ role }) => role === "method" },
};

import { assetPath } from "#base/assets.ts";
import {
  asParameters,
  bind,
  builtIn,
  callOf,
  type Declaration,
  each,
  type Expression,
  type ImportAt,
  importOfPath,
  type Language,
  memberAccess,
  named,
  sameAs,
  thisType,
  union,
} from "../language.ts";
import { type Kind, SUPER } from "../model.ts";
import type { Node } from "../tree.ts";

function typeOf(kind: Kind): (node: Node) => Declaration {
  return (node) => {
    const traits = node.field("body")?.ofType("use_declaration") ?? [];
    const clauses = [...node.ofType("base_clause", "class_interface_clause"), ...traits];
    return {
      name: node.field("name"),
      kind,
      bases: clauses.flatMap((clause) => clause.ofType("name", "qualified_name")),
    };
  };
}

function usesOf(node: Node): ImportAt[] {
  const prefix = node.ofType("namespace_name")[0]?.text ?? "";
  return (node.field("body") ?? node).ofType("namespace_use_clause")
    .map((clause) => importOfPath(clause, `${prefix}\\${clause.first?.text}`, clause.field("alias")?.text));
}

function relativeScope(node: Node): Expression | undefined {
  if (node.text === "parent") return { typeAround: node, step: SUPER };
  return /^(self|static|\$this)$/.test(node.text) ? thisType(node) : undefined;
}

export const php: Language = {
  family: "php",
  grammar: assetPath("@vscode/tree-sitter-wasm/wasm/tree-sitter-php.wasm"),
  names: ["name", "variable_name"],
  scopes: ["anonymous_function", "arrow_function"],
  assignmentDeclares: true,
  declarations: {
    class_declaration: typeOf("class"),
    interface_declaration: typeOf("interface"),
    trait_declaration: typeOf("trait"),
    enum_declaration: typeOf("enum"),
    ...each("function_definition method_declaration", named("function", "return_type")),
    enum_case: named("field"),
    const_element: (node) => ({ name: node.first, kind: "constant", extent: node.parent }),
    property_element: (node) => (
      { name: node.field("name")?.first, kind: "field", value: node.parent!.field("type"), extent: node.parent }
    ),
    simple_parameter: named("parameter", "type"),
    property_promotion_parameter: (node) => [
      named("parameter", "type")(node),
      { name: node.field("name")?.first, kind: "field", value: node.field("type"), isOnThis: true },
    ],
    assignment_expression: (node) =>
      node.first?.type === "variable_name" ? asParameters(bind(node.first, node.last, "variable_name")) : undefined,
  },
  imports: { namespace_use_declaration: usesOf },
  namespaces: { namespace_definition: (node) => node.field("name")?.text.replaceAll("\\", ".") },
  expressions: {
    ...each("member_access_expression nullsafe_member_access_expression", memberAccess("object", "name")),
    ...each("member_call_expression nullsafe_member_call_expression", memberAccess("object", "name", true)),
    scoped_call_expression: memberAccess("scope", "name", true),
    scoped_property_access_expression: (node) => ({ base: node.first, member: node.last?.first }),
    class_constant_access_expression: (node) => ({ base: node.first, member: node.last }),
    qualified_name: (node) => ({
      base: node.ofType("namespace_name")[0]?.text.replaceAll("\\", "."),
      member: node.last,
    }),
    function_call_expression: callOf("function"),
    object_creation_expression: (node) => ({ base: node.first, isCall: true, isConstruction: true }),
    ...each("parenthesized_expression named_type optional_type", sameAs()),
    union_type: (node) => union(node.children),
    string: builtIn,
    ...each("relative_scope name variable_name", relativeScope),
  },
};

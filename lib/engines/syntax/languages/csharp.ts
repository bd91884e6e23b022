import { assetPath } from "#base/assets.ts";
import {
  builtIn,
  callOf,
  constructionOf,
  type Declaration,
  each,
  type Expression,
  generic,
  type ImportAt,
  importOfPath,
  itemOf,
  type Language,
  listOf,
  memberAccess,
  named,
  sameAs,
  type Source,
  thisType,
} from "../language.ts";
import { type Kind, SUPER, UNKNOWN } from "../model.ts";
import type { Node } from "../tree.ts";

function typeOf(kind: Kind): (node: Node) => Declaration {
  return (node) => ({ name: node.field("name"), kind, bases: node.ofType("base_list")[0]?.children });
}

/** A declared type, unless it is `var`. */
function typeOr(node: Node, value: Source): Source {
  const type = node.field("type");
  return type?.type === "implicit_type" ? value : type;
}

function variableOf(declarator: Node): Declaration {
  const value = typeOr(declarator.parent!, declarator.children[1]);
  return { name: declarator.field("name"), kind: "variable", value, extent: declarator.parent!.parent };
}

function usingOf(directive: Node): ImportAt[] {
  const [alias, path] = [directive.field("name")?.text, directive.last?.text ?? ""];
  const type = path.replace(/<.*/s, "");
  const code = type === path ? undefined : directive.last;
  return [{ ...importOfPath(directive, alias ? type : `${type}.*`, alias), code }];
}

/** `this` and `base` are keywords that have no node. */
function memberOf(access: Node): Expression {
  const self: Expression = access.text.startsWith("base") ? { typeAround: access, step: SUPER } : thisType(access);
  return { base: access.field("expression") ?? self, member: access.field("name") };
}

/** A member that is set in `new Type { Member = … }`. */
function keyOf(assignment: Node): Expression | undefined {
  if (assignment.parent?.type !== "initializer_expression") return undefined;
  return { base: assignment.parent.parent?.field("type") ?? UNKNOWN, member: assignment.first, isKey: true };
}

export const csharp: Language = {
  family: "csharp",
  grammar: assetPath("@vscode/tree-sitter-wasm/wasm/tree-sitter-c-sharp.wasm"),
  names: ["identifier"],
  scopes: ["block", "lambda_expression", "for_statement", "foreach_statement", "catch_clause", "operator_declaration"],
  declarations: {
    ...each("class_declaration record_declaration", typeOf("class")),
    struct_declaration: typeOf("struct"),
    interface_declaration: typeOf("interface"),
    enum_declaration: named("enum"),
    delegate_declaration: named("type"),
    namespace_declaration: named("module"),
    ...each("method_declaration constructor_declaration", named("method", "returns")),
    local_function_statement: named("function", "type"),
    ...each("property_declaration event_declaration enum_member_declaration", named("field", "type")),
    variable_declarator: variableOf,
    // The parameters of a primary constructor are fields, which is what a variable in a type becomes.
    parameter: named("variable", "type"),
    ...each("declaration_pattern declaration_expression catch_declaration type_parameter", named("parameter", "type")),
    implicit_parameter: (name) => ({ name, kind: "parameter" }),
    foreach_statement: (node) => (
      { name: node.field("left"), kind: "parameter", value: typeOr(node, itemOf(node.field("right"))) }
    ),
  },
  imports: { using_directive: usingOf },
  namespaces: each("namespace_declaration file_scoped_namespace_declaration", (node) => node.field("name")?.text),
  expressions: {
    member_access_expression: memberOf,
    conditional_access_expression: (node) => ({ base: node.first, member: node.last?.field("name") }),
    qualified_name: memberAccess("qualifier", "name"),
    invocation_expression: callOf("function"),
    object_creation_expression: constructionOf("type"),
    assignment_expression: keyOf,
    ...each("cast_expression nullable_type primary_constructor_base_type", sameAs("type")),
    as_expression: sameAs("right"),
    ...each("parenthesized_expression await_expression postfix_unary_expression", sameAs()),
    generic_name: (node) => generic(node.first, node.last?.children),
    array_type: (node) => listOf(node.first),
    element_access_expression: (node) => itemOf(node.first),
    string_literal: builtIn,
    predefined_type: (node) => node.text === "object" ? undefined : builtIn(),
  },
};

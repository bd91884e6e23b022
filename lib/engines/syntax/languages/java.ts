import { assetPath } from "#base/assets.ts";
import {
  builtIn,
  constructionOf,
  type Declaration,
  each,
  type Expression,
  generic,
  importOfPath,
  itemOf,
  type Language,
  listOf,
  memberAccess,
  named,
  sameAs,
  thisType,
} from "../language.ts";
import { type Kind, SUPER } from "../model.ts";
import type { Node } from "../tree.ts";

function typeOf(kind: Kind): (node: Node) => Declaration {
  return (node) => {
    const clauses = node.ofType("superclass", "super_interfaces", "extends_interfaces");
    const bases = clauses.flatMap(({ first }) => first?.type === "type_list" ? first.children : first);
    return { name: node.field("name"), kind, bases };
  };
}

/** A method of an anonymous class, or of an enum's constant, may override one of the type that is being made. */
function methodOf(node: Node): Declaration {
  const made = node.parent!.parent;
  const base = made?.type === "enum_constant"
    ? thisType(made)
    : made?.type === "object_creation_expression" && made.field("type");
  return { ...named("method", "type")(node), bases: base ? [base] : undefined };
}

/** `case RED:` names a constant that is in scope, or one of the enum that is switched on. */
function labelOf(label: Node): Expression | undefined {
  const base = label.parent?.parent?.parent?.field("condition");
  return label.first?.type === "identifier" ? { base, member: label.first, isAlsoName: true } : undefined;
}

function variableOf(declarator: Node): Declaration {
  const extent = declarator.parent!;
  const type = extent.field("type");
  const value = type?.text === "var" ? declarator.field("value") : type;
  return { name: declarator.field("name"), kind: "variable", value, extent };
}

export const java: Language = {
  family: "java",
  grammar: assetPath("@vscode/tree-sitter-wasm/wasm/tree-sitter-java.wasm"),
  names: ["identifier", "type_identifier"],
  scopes: ["block", "lambda_expression", "for_statement", "enhanced_for_statement", "catch_clause"],
  declarations: {
    ...each("class_declaration record_declaration", typeOf("class")),
    ...each("interface_declaration annotation_type_declaration", typeOf("interface")),
    enum_declaration: typeOf("enum"),
    ...each(
      "constructor_declaration compact_constructor_declaration annotation_type_element_declaration",
      named("method", "type"),
    ),
    method_declaration: methodOf,
    enum_constant: named("field"),
    variable_declarator: variableOf,
    // A record's parameters are its fields, which is what a variable in a type becomes.
    ...each("formal_parameter resource catch_formal_parameter", named("variable", "type")),
    enhanced_for_statement: (node) => {
      const type = node.field("type");
      return {
        name: node.field("name"),
        kind: "parameter",
        value: type?.text === "var" ? itemOf(node.field("value")) : type,
      };
    },
    instanceof_expression: named("parameter", "right"),
    lambda_expression: (node) => {
      const list = node.field("parameters");
      return (list?.type === "identifier" ? [list] : list?.ofType("identifier") ?? []).map((name) => ({
        name,
        kind: "parameter",
      }));
    },
    type_parameter: (node) => ({ name: node.first, kind: "parameter", value: node.ofType("type_bound")[0]?.first }),
  },
  imports: {
    import_declaration: (node) => [importOfPath(node, node.children.map(({ text }) => text).join("."))],
  },
  namespaces: { package_declaration: (node) => node.last?.text },
  expressions: {
    field_access: memberAccess("object", "field"),
    method_invocation: memberAccess("object", "name", true),
    ...each("scoped_type_identifier scoped_identifier", (node) => ({ base: node.first, member: node.last })),
    method_reference: (node) => ({ base: node.first, member: node.children[1] && node.last }),
    object_creation_expression: (node) => ({
      ...constructionOf("type")(node),
      isSubclass: node.last?.type === "class_body",
    }),
    switch_label: labelOf,
    cast_expression: sameAs("type"),
    parenthesized_expression: sameAs(),
    generic_type: (node) => generic(node.first, node.last?.children),
    array_type: (node) => listOf(node.first),
    array_access: (node) => itemOf(node.first),
    ...each("string_literal integral_type boolean_type", builtIn),
    this: thisType,
    super: (node) => ({ typeAround: node, step: SUPER }),
  },
  ignoresLocals: { identifier: ({ role, parent }) => role === "name" && parent?.type === "method_invocation" },
  rebindsThis: { class_body: ({ parent }) => parent?.type === "object_creation_expression" },
};

import { assetPath } from "#base/assets.ts";
import {
  bind,
  builtIn,
  type Declaration,
  each,
  type Expression,
  type ImportAt,
  itemOf,
  type Language,
  listOf,
  memberAccess,
  sameAs,
  type Source,
} from "../language.ts";
import { CALL, EVERYTHING, type Kind, UNKNOWN } from "../model.ts";
import type { Node } from "../tree.ts";

const TYPE_KINDS: Record<string, Kind> = { struct_type: "struct", interface_type: "interface" };

function functionOf(node: Node): Declaration {
  const result = node.field("result");
  // Of several results, the first is the one that has methods: `(*Client, error)`.
  const value = result?.type === "parameter_list" ? result.first?.field("type") : result;
  return { name: node.field("name"), kind: "function", value, owner: node.field("receiver")?.first?.field("type") };
}

function typeOf(node: Node): Declaration {
  const type = node.field("type");
  const members = (type?.type === "struct_type" ? type.first : type)?.ofType("field_declaration", "type_elem") ?? [];
  const embedded = members.filter((member) => !member.field("name")).map((member) => member.first);
  const kind = TYPE_KINDS[type?.type ?? ""] ?? "type";
  return { name: node.field("name"), kind, bases: kind === "type" ? [{ base: type }] : embedded };
}

/** Each name with the value in the same place. */
function pairs(names: Node[], type: Node | undefined, values: Source[] = []): Declaration[] {
  return names.flatMap((name, index) => name.text === "_" ? [] : bind(name, type ?? values[index]));
}

/** The variables on the left of `:=`. A plain `=` declares none. */
function declaredOnLeft(node: Node, values: Source[] | undefined): Declaration[] {
  const [left, right] = [node.field("left"), node.field("right")];
  return node.source.slice(left?.end, right?.start).includes(":=")
    ? pairs(left?.children ?? [], undefined, values)
    : [];
}

function isInNamedType(member: Node): boolean {
  const type = member.type === "field_declaration" ? member.parent?.parent : member.parent;
  return type?.parent?.type === "type_spec";
}

function importOf(at: Node): ImportAt[] {
  const module = at.field("path")?.text.slice(1, -1) ?? "";
  // By custom, a package is named for the end of its path, less any version and "go-".
  const usual = module.replace(/[/.]v\d+$/, "").replace(/.*\/(go-)?|[-.]go$/g, "");
  const alias = at.field("name")?.text ?? usual;
  return [{ at, module, name: EVERYTHING, alias: alias === "." ? EVERYTHING : alias }];
}

/** The type of a literal's braces, which those inside a slice or a map may leave out. */
function literalType(braces: Node): Source {
  if (braces.parent?.type === "composite_literal") return braces.parent.field("type");
  const element = braces.parent?.parent?.type === "keyed_element" ? braces.parent.parent : braces.parent;
  return element?.parent?.type === "literal_value" ? itemOf(literalType(element.parent)) : UNKNOWN;
}

function keyOf(element: Node): Expression | undefined {
  const member = element.first?.first;
  // The keys of a map or an array are values, and not fields.
  const hasFields = !/^(map|array|slice|implicit)/.test(element.parent?.parent?.field("type")?.type ?? "");
  return hasFields && member?.type === "identifier"
    ? { base: literalType(element.parent!), member, isKey: true }
    : undefined;
}

function callOf(node: Node): Expression {
  const callee = node.field("function");
  if (/^(new|make)$/.test(callee?.text ?? "")) return { base: node.field("arguments")?.first };
  return { base: callee, isCall: true };
}

export const go: Language = {
  family: "go",
  grammar: assetPath("@vscode/tree-sitter-wasm/wasm/tree-sitter-go.wasm"),
  names: ["identifier", "type_identifier", "package_identifier"],
  scopes: [
    ...["block", "func_literal", "function_type", "method_elem", "if_statement", "for_statement"],
    ...["expression_switch_statement", "type_switch_statement", "expression_case", "type_case", "communication_case"],
  ],
  declarations: {
    ...each("function_declaration method_declaration", functionOf),
    method_elem: (node) => isInNamedType(node) ? functionOf(node) : undefined,
    ...each("type_spec type_alias", typeOf),
    field_declaration: (node) =>
      (isInNamedType(node) ? node.fields("name") : []).map((name) => ({
        name,
        kind: "field",
        value: node.field("type"),
      })),
    var_spec: (node) => pairs(node.fields("name"), node.field("type"), node.field("value")?.children),
    const_spec: (node) =>
      pairs(node.fields("name"), node.field("type")).map((declaration) => ({ ...declaration, kind: "constant" })),
    ...each("short_var_declaration receive_statement", (node) => declaredOnLeft(node, node.field("right")?.children)),
    range_clause: (node) => declaredOnLeft(node, [UNKNOWN, itemOf(node.field("right"))]),
    type_switch_statement: (node) => ({ name: node.field("alias")?.first, kind: "parameter" }),
    ...each(
      "parameter_declaration type_parameter_declaration",
      (node) =>
        node.fields("name").map((name): Declaration => ({ name, kind: "parameter", value: node.field("type") })),
    ),
    variadic_parameter_declaration: (node) => (
      { name: node.field("name"), kind: "parameter", value: listOf(node.field("type")) }
    ),
  },
  imports: { import_spec: importOf },
  namespaces: { package_clause: (node) => node.first?.text },
  expressions: {
    selector_expression: memberAccess("operand", "field"),
    qualified_type: memberAccess("package", "name"),
    call_expression: callOf,
    ...each("composite_literal type_assertion_expression type_conversion_expression", sameAs("type")),
    ...each(
      "pointer_type parenthesized_type parenthesized_expression unary_expression slice_expression type_elem",
      sameAs(),
    ),
    ...each("slice_type array_type map_type", (node) => listOf(node.last)),
    index_expression: (node) => itemOf(node.first),
    ...each("interpreted_string_literal raw_string_literal int_literal", builtIn),
    generic_type: (node) => ({ base: node.field("type"), step: CALL, named: node.field("type") }),
    keyed_element: keyOf,
  },
};

import { assetPath } from "#base/assets.ts";
import {
  asParameters,
  bind,
  builtIn,
  callOf,
  type Declaration,
  each,
  type Expression,
  forwardingGeneric,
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
  valueAccess,
  variablesIn,
} from "../language.ts";
import { UNKNOWN } from "../model.ts";
import type { Node } from "../tree.ts";

const CAPTURED_CONSTANT = /(?<!\{)\{[A-Z][A-Z\d_]*[:}]/;

/** The variables in a pattern. A capital marks a variant or a constant, which is matched and not bound. */
function variables(pattern: Node | undefined, value?: Source): Declaration[] {
  const names = [...bind(pattern, value), ...variablesIn(pattern, "shorthand_field_identifier")];
  return asParameters(names.filter(({ name }) => /^[a-z_]/.test(name!.text) && name!.role !== "path"));
}

function importsOf(node: Node | undefined, prefix: string): ImportAt[] {
  if (!node) return [];
  if (node.type === "use_list") return node.children.flatMap((item) => importsOf(item, prefix));
  if (node.type === "scoped_use_list") {
    return importsOf(node.field("list"), `${prefix}::${node.field("path")?.text ?? ""}`);
  }
  const path = node.type === "use_as_clause" ? node.first!.text : node.text;
  return [importOfPath(node, path === "self" ? prefix : `${prefix}::${path}`, node.field("alias")?.text)];
}

/** The arguments of a macro are bare tokens, so the punctuation around a name must tell what it is. */
function inMacro(name: Node): Expression | undefined {
  if (name.parent?.type !== "token_tree") return undefined;
  const { source, start, end, previous } = name;
  const before = source.slice(Math.max(start - 2, 0), start);
  const isMember = /[^.]\.|::/.test(before);
  const receiver = previous && previous.type !== "token_tree" && start - previous.end <= 2 ? previous : UNKNOWN;
  return {
    base: isMember ? receiver : undefined,
    member: name,
    isCall: source[end] === "(",
    isOnValue: before.endsWith("."),
  };
}

export const rust: Language = {
  family: "rust",
  grammar: assetPath("@vscode/tree-sitter-wasm/wasm/tree-sitter-rust.wasm"),
  names: ["identifier", "type_identifier"],
  scopes: ["block", "closure_expression", "for_expression", "match_arm", "if_expression", "while_expression"],
  declarations: {
    ...each("function_item function_signature_item", named("function", "return_type")),
    ...each("struct_item union_item", named("struct")),
    enum_item: named("enum"),
    ...each("type_item associated_type", (node): Declaration => (
      { name: node.field("name"), kind: "type", bases: [{ base: node.field("type") }] }
    )),
    trait_item: (node) => ({ name: node.field("name"), kind: "trait", bases: node.field("bounds")?.children }),
    impl_item: (node) => {
      const type = node.field("type");
      return { name: type?.field("type") ?? type, kind: "impl", owner: type, bases: node.fields("trait") };
    },
    mod_item: (node) => node.field("body") && named("module")(node),
    macro_definition: named("macro"),
    ...each("const_item static_item", named("constant", "type")),
    ...each("field_declaration enum_variant", named("field", "type")),
    ...each(
      "let_declaration parameter let_condition",
      (node) => variables(node.field("pattern"), node.field("type") ?? node.field("value")),
    ),
    for_expression: (node) => variables(node.field("pattern"), itemOf(node.field("value"))),
    match_pattern: (node) => variables(node.first),
    closure_parameters: (node) => node.children.flatMap((part) => part.type === "parameter" ? [] : variables(part)),
    type_parameter: named("parameter"),
  },
  imports: { use_declaration: (node) => importsOf(node.field("argument"), "") },
  expressions: {
    field_expression: valueAccess("value", "field"),
    ...each("scoped_identifier scoped_type_identifier", memberAccess("path", "name")),
    call_expression: callOf("function"),
    macro_invocation: callOf("macro"),
    struct_expression: sameAs("name"),
    field_initializer: (node) => ({ base: node.parent?.parent, member: node.field("field"), isKey: true }),
    shorthand_field_initializer: (node) => ({
      base: node.parent?.parent,
      member: node.first,
      isKey: true,
      isAlsoName: true,
    }),
    field_pattern: (node) => ({ base: node.parent?.field("type") ?? UNKNOWN, member: node.field("name"), isKey: true }),
    ...each("try_expression await_expression parenthesized_expression generic_function", sameAs()),
    ...each("reference_expression reference_type dynamic_type abstract_type", (node) => ({ base: node.last })),
    generic_type: (node) => forwardingGeneric(node.field("type"), node.field("type_arguments")?.children),
    array_type: (node) => listOf(node.first),
    index_expression: (node) => itemOf(node.first),
    ...each("string_literal integer_literal primitive_type", builtIn),
    ...each("crate super", (node) => ({ base: node.text })),
    self: (node) => node.role === "path" ? { base: "self" } : thisType(node),
    ...each("identifier type_identifier", (node) => node.text === "Self" ? thisType(node) : inMacro(node)),
  },
  ignoresLocals: { identifier: ({ source, end }) => source[end] === "!" && source[end + 1] !== "=" },
  // A format string can name a constant, as in `"{LIMIT}"`.
  unparsedCode: {
    string_content: (node) => node.parent?.parent?.type === "token_tree" && CAPTURED_CONSTANT.test(node.text),
  },
};

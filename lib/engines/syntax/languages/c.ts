import { assetPath } from "#base/assets.ts";
import {
  builtIn,
  callOf,
  constructionOf,
  type Declaration,
  each,
  forwardingGeneric,
  itemOf,
  type Language,
  listOf,
  memberAccess,
  named,
  sameAs,
  type Source,
  thisType,
  valueAccess,
} from "../language.ts";
import { type Kind, UNKNOWN } from "../model.ts";
import type { Node } from "../tree.ts";

const MACRO = String.raw`[A-Z][A-Z\d]*_[A-Z\d_]+`;
const NOT_IN_STATEMENT = String.raw`(?<!(?:\b(?:if|for|while|else|return|case)\b|#|=)[^;{}]{0,200})`;
/** Macros that decorate a declaration, which the grammar would take for its type or its name. */
const DECORATING_MACROS = [
  // class API_EXPORT Store {
  String.raw`(?<=\b(?:class|struct) )[A-Z][A-Z\d_]+(?= \w+(?: final)?\s*(?::[^:]|\{))`,
  // API_EXPORT int open(
  String.raw`(?<=^)${MACRO}(?= +(?:[\w:]+[ *&]+){1,5}\(?\w+\)? ?\()`,
  // void close() const LOCKS_EXCLUDED(mutex) {
  String.raw`(?<=\w\([^()]{0,200}\)(?: const| override)*\s+)${NOT_IN_STATEMENT}${MACRO}\([^()]*\)(?=\s*[;{=])`,
  // int count GUARDED_BY(mutex);
  String.raw`(?<=[\w>*&] [a-z]\w*\s+)\w*GUARDED_BY\([^()]*\)`,
];

/** What a declarator such as `*names[3]` or `Type::method(int)` declares, given the type before it. */
function declared(declarator: Node | undefined, value: Source, kind: Declaration["kind"]): Declaration {
  if (!declarator) return { name: undefined, kind };
  const inner = declarator.field("declarator") ?? declarator.first;
  if (declarator.type === "qualified_identifier") {
    const declaration = declared(declarator.field("name"), value, kind);
    return { ...declaration, owner: declaration.owner ?? declarator.field("scope") };
  }
  if (!declarator.type.endsWith("_declarator")) {
    return { name: declarator.type === "template_function" ? inner : declarator, kind, value };
  }
  // `(*name)(…)` is a pointer to a function, which is a variable.
  const isPointer = inner?.type === "parenthesized_declarator" && inner.first?.type !== "identifier";
  const isFunction = declarator.type === "function_declarator" && !isPointer;
  const next = isFunction && kind === "variable" ? "function" : kind;
  return declared(inner, declarator.type === "array_declarator" ? listOf(value) : value, next);
}

/** Whether what reads as the declarator of a function with no type is a macro's call, as in `TEST_F(Store, Saves) {`. */
function isMacroCall(declarator: Node | undefined): boolean {
  const type = declarator?.parent?.field("type")?.type ?? "macro_type_specifier";
  return declarator?.type === "function_declarator" && type === "macro_type_specifier" &&
    /^[A-Z][A-Z\d_]{3,}$/.test(declarator.first!.text);
}

function functionOf(node: Node): Declaration {
  const declarator = node.field("declarator");
  return { ...isMacroCall(declarator) ? { name: declarator } : declarationsOf(node)[0], kind: "function" };
}

function declarationsOf(node: Node): Declaration[] {
  const type = node.field("type");
  return node.fields("declarator").filter((declarator) => !isMacroCall(declarator)).map((declarator) => {
    const value = type?.type === "placeholder_type_specifier" ? declarator.field("value") : type;
    const declaration = declared(declarator, value, node.type.includes("parameter") ? "parameter" : "variable");
    // Inside a function, `Lock guard(mutex);` reads as a prototype and makes a variable.
    const isInBlock = node.type === "declaration" && node.parent?.type === "compound_statement";
    return isInBlock ? { ...declaration, kind: "variable" } : declaration;
  });
}

/** A struct, class or enum that has a body. One with no name takes that of its `typedef`. */
function typeOf(kind: Kind): (node: Node) => Declaration | undefined {
  return (node) => {
    const typedef = node.parent?.type === "type_definition" ? node.parent : undefined;
    const { name } = declared(node.field("name") ?? typedef?.field("declarator"), undefined, kind);
    const bases = node.ofType("base_class_clause")[0]?.children.filter(({ type }) => type !== "access_specifier");
    return node.field("body") && { name, kind, bases, extent: typedef };
  };
}

function typedefsOf(node: Node): Declaration[] {
  const base = node.field("type");
  const namesItsBody = base?.field("body") && !base.field("name");
  return node.fields("declarator").slice(namesItsBody ? 1 : 0)
    .map((declarator) => ({
      ...declared(declarator, undefined, "type"),
      bases: [{ base }],
      holdsNothing: !namesItsBody,
    }));
}

function dialect(grammar: string): Language {
  return {
    family: "c",
    grammar,
    names: ["identifier", "type_identifier", "namespace_identifier", "field_identifier"],
    scopes: ["compound_statement", "lambda_expression", "for_statement", "for_range_loop"],
    declarations: {
      function_definition: functionOf,
      ...each("declaration field_declaration parameter_declaration optional_parameter_declaration", declarationsOf),
      for_range_loop: (node) => declared(node.field("declarator"), itemOf(node.field("right")), "parameter"),
      ...each("struct_specifier union_specifier", typeOf("struct")),
      class_specifier: typeOf("class"),
      enum_specifier: typeOf("enum"),
      enumerator: named("constant"),
      type_definition: typedefsOf,
      alias_declaration: (node) => ({ name: node.field("name"), kind: "type", bases: [{ base: node.field("type") }] }),
      namespace_definition: named("module"),
      preproc_def: named("constant"),
      preproc_function_def: named("macro"),
      preproc_params: (node) => node.children.map((name) => ({ name, kind: "parameter" })),
      type_parameter_declaration: (node) => ({ name: node.first, kind: "parameter" }),
    },
    imports: {},
    expressions: {
      field_expression: valueAccess("argument", "field"),
      qualified_identifier: memberAccess("scope", "name"),
      field_designator: (node) => ({ base: UNKNOWN, member: node.first, isKey: true }),
      field_initializer: (node) => ({ base: thisType(node), member: node.first }),
      call_expression: callOf("function"),
      function_declarator: (node) => isMacroCall(node) ? callOf("declarator")(node) : undefined,
      new_expression: constructionOf("type"),
      ...each("struct_specifier union_specifier class_specifier template_function template_method", sameAs("name")),
      ...each("cast_expression type_descriptor", sameAs("type")),
      ...each("parenthesized_expression pointer_expression", sameAs()),
      template_type: (node) => forwardingGeneric(node.first, node.last?.children),
      subscript_expression: (node) => itemOf(node.first),
      ...each("string_literal primitive_type", builtIn),
      this: thisType,
    },
    // The grammar has `size_t` and `uint8_t` as keywords, though a project may define them.
    unparsedCode: { preproc_arg: () => true, primitive_type: ({ text }) => text.endsWith("_t") },
    unparsedText: new RegExp(String.raw`\b(?=[A-Z]{2})(?:${DECORATING_MACROS.join("|")})`, "gm"),
    // `struct node` is not the variable `node`.
    ignoresLocals: { type_identifier: ({ parent }) => /^(struct|union|enum)_specifier$/.test(parent!.type) },
  };
}

export const c = dialect(assetPath("tree-sitter-c/tree-sitter-c.wasm"));
export const cpp = dialect(assetPath("@vscode/tree-sitter-wasm/wasm/tree-sitter-cpp.wasm"));

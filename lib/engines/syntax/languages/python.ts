import { assetPath } from "#base/assets.ts";
import {
  asParameters,
  bind,
  builtIn,
  type Declaration,
  each,
  type Expression,
  forwardingGeneric,
  type ImportAt,
  itemOf,
  type Language,
  listOf,
  memberAccess,
  named,
  sameAs,
  type Source,
  thisType,
  union,
} from "../language.ts";
import { EVERYTHING, SUPER, UNKNOWN } from "../model.ts";
import type { Node } from "../tree.ts";

const SELF = /^(self|cls)$/;

/** What an assignment, a loop or a `with` declares. `a.b = 1` and `a[0] = 1` declare nothing. */
function targets(target: Node | undefined, value: Source): Declaration[] {
  if (target?.type === "identifier") return bind(target, value);
  if (target?.type === "attribute" && target.first?.text === "self") {
    return [{ name: target.field("attribute"), kind: "field", value, isOnThis: true }];
  }
  if (!target || target.type === "attribute" || target.type === "subscript") return [];
  return target.children.flatMap((part) => targets(part, undefined));
}

function parametersOf(list: Node): Declaration[] {
  return list.children.flatMap((parameter) => {
    const name = parameter.field("name") ?? parameter.first ?? parameter;
    return asParameters(bind(name, SELF.test(name.text) ? thisType(name) : parameter.field("type")));
  });
}

function importsOf(statement: Node): ImportAt[] {
  const from = statement.field("module_name")?.text;
  const all = statement.ofType("wildcard_import")
    .map((at) => ({ at, module: from, name: EVERYTHING, alias: EVERYTHING }));
  return all.concat(
    statement.fields("name").map((at) => {
      const [name, alias] = [(at.field("name") ?? at).text, at.field("alias")?.text];
      if (from !== undefined) return { at, module: from, name, alias: alias ?? name };
      // `import a.b` binds `a`.
      const module = alias ? name : name.split(".")[0];
      return { at, module, name: EVERYTHING, alias: alias ?? module };
    }),
  );
}

/** Whether a string is a type in quotes, as in `def f(a: "Client")`. */
function isAnnotation(string: Node): boolean {
  return string.parent?.type === "type" && !/\bLiteral$/.test(string.parent.parent?.parent?.first?.text ?? "");
}

function callOf(node: Node): Expression {
  const callee = node.field("function");
  if (callee?.text === "super") return { typeAround: node, step: SUPER };
  return { base: callee, isCall: true, isConstruction: isClassName(callee) };
}

function isClassName(node: Node | undefined): boolean {
  return /(^|\.)_*[A-Z]\w*$/.test(node?.text ?? "");
}

/** What `as` binds. A function that is a context manager declares that it returns an iterator, and gives its item. */
function aliasedValue({ first }: Node): Source {
  return first?.type === "call" && !isClassName(first.first) ? undefined : first;
}

export const python: Language = {
  family: "python",
  grammar: assetPath("@vscode/tree-sitter-wasm/wasm/tree-sitter-python.wasm"),
  names: ["identifier"],
  scopes: ["lambda", "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"],
  assignmentDeclares: true,
  closures: ["function_definition", "lambda"],
  declarations: {
    function_definition: named("function", "return_type"),
    class_definition: (node) => ({
      name: node.field("name"),
      kind: "class",
      bases: node.field("superclasses")?.children.filter(({ type }) => !/keyword_argument|comment/.test(type)),
    }),
    type_alias_statement: (node) => ({ name: node.first?.first?.first ?? node.first?.first, kind: "type" }),
    assignment: (node) => {
      const value = node.field("type") ?? node.field("right");
      return isDeclaredGlobal(node) ? [] : targets(node.field("left"), value);
    },
    named_expression: named("variable", "value"),
    as_pattern: (node) => asParameters(targets(node.field("alias")?.first, aliasedValue(node))),
    ...each(
      "for_statement for_in_clause",
      (node) => asParameters(targets(node.field("left"), itemOf(node.field("right")))),
    ),
    ...each("parameters lambda_parameters", parametersOf),
  },
  imports: each("import_statement import_from_statement", importsOf),
  expressions: {
    attribute: memberAccess("object", "attribute"),
    member_type: (node) => ({ base: node.first, member: node.last }),
    call: callOf,
    keyword_argument: (node) => (
      { base: node.parent?.parent?.field("function") ?? UNKNOWN, member: node.field("name"), isKey: true }
    ),
    ...each("type parenthesized_expression await", sameAs()),
    generic_type: (node) => forwardingGeneric(node.first, node.last?.children),
    subscript: (node) => {
      const isType = node.parent?.type === "type" || node.parent?.role === "superclasses";
      return isType ? forwardingGeneric(node.first, node.fields("subscript")) : itemOf(node.first);
    },
    union_type: (node) => union(node.children),
    binary_operator: (node) => node.parent?.type === "type" ? union(node.children) : undefined,
    string: (node) => isAnnotation(node) ? { base: /^["']([\w.]+)["']$/.exec(node.text)?.[1] } : builtIn(),
    ...each("integer float true false", builtIn),
    ...each("list dictionary set tuple list_comprehension dictionary_comprehension", () => listOf(UNKNOWN)),
  },
  unparsedCode: { string_content: (node) => isAnnotation(node.parent!) },
};

/** Whether the function around an assignment starts by declaring its target `global` or `nonlocal`. */
function isDeclaredGlobal(assignment: Node): boolean {
  let around = assignment.parent;
  while (around && around.type !== "function_definition") around = around.parent;
  const statements = around?.field("body")?.children.slice(0, 8) ?? [];
  return statements.some(({ type, children }) =>
    /^(global|nonlocal)_statement$/.test(type) && children.some(({ text }) => text === assignment.first?.text)
  );
}

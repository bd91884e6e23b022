import { assetPath } from "#base/assets.ts";
import {
  asParameters,
  builtIn,
  callOf,
  constructionOf,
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
import { BUILT_IN, EVERYTHING, parameterStep, SUPER, UNKNOWN } from "../model.ts";
import type { Node } from "../tree.ts";

const MAX_TYPED_ARGUMENTS = 16;
const FUNCTION_VALUE = /^(arrow_function|function_expression|generator_function)$/;
const ANY_FUNCTION = /^(arrow_function|(generator_)?function(_expression|_declaration)?|method_definition)$/;
const TYPE_CAST = /^(as|satisfies)_expression$/;
const TYPE_COMBINATION = /^(intersection|union|parenthesized)_type$/;
const VISITS_ITEMS = /^(map|flatMap|forEach|filter|find(Last)?(Index)?|some|every|sort|toSorted)$/;

/** An expression without the brackets and casts around it. */
function bare(node: Node | undefined): Node | undefined {
  return node && (node.type === "parenthesized_expression" || TYPE_CAST.test(node.type)) ? bare(node.first) : node;
}

/** The variables in a name or a destructuring pattern, each with the member of `value` that it takes. */
function bind(pattern: Node | undefined, value: Source = UNKNOWN): Declaration[] {
  switch (pattern?.type) {
    case "identifier":
      return [{ name: pattern, kind: "variable", value }];
    case "shorthand_property_identifier_pattern":
      return [{ name: pattern, kind: "variable", value: { base: value, member: pattern } }];
    case "pair_pattern":
      return bind(pattern.field("value"), { base: value, member: pattern.field("key") });
    case "object_pattern":
      return pattern.children.flatMap((part) => bind(part, value));
    case "array_pattern":
      return pattern.children.flatMap((part) => bind(part));
    case "assignment_pattern":
    case "object_assignment_pattern":
    case "rest_pattern":
      return bind(pattern.first, value);
    default:
      return [];
  }
}

/** A name that is given a value, which makes it a function or a class if the value is one. */
function holder(name: Node | undefined, node: Node, kind: Declaration["kind"]): Declaration {
  const given = node.field("value") ?? node.field("right");
  const value = bare(given);
  if (value?.type === "class") return { ...classOf(value), name, body: value.field("body") };
  if (!value || !FUNCTION_VALUE.test(value.type)) {
    return { name, kind, value: node.field("type") ?? given, parameters: parameterTypes(node.field("type")?.first) };
  }
  return {
    name,
    kind: "function",
    value: value.field("return_type"),
    body: value.field("body"),
    parameters: parameterTypes(value),
  };
}

function functionOf(kind: "function" | "method", isTyped: boolean): (node: Node) => Declaration {
  return (node) => ({
    ...named(kind, "return_type")(node),
    parameters: parameterTypes(node),
    arity: isTyped ? arityOf(node) : undefined,
  });
}

function arityOf(callable: Node): Declaration["arity"] {
  const parameters = givenParameters(callable);
  const isFixed = parameters.every(({ first }) => first?.type !== "rest_pattern");

  const isAccessor = /\b[gs]et\s+$/.test(callable.source.slice(callable.start, callable.field("name")?.start));
  // A parameter of type `void`, which a generic one may be, can be left out.
  const required = parameters.filter((one) =>
    one.type === "required_parameter" && !one.field("value") && !/: (void|[A-Z]\w?|T[A-Z]\w+)$/.test(one.text)
  );
  return isFixed && !isAccessor ? [required.length, parameters.length] : undefined;
}

function callWithArguments(node: Node): Expression {
  const list = node.field("arguments");
  const isPlain = list?.type === "arguments" && list.ofType("spread_element", "comment").length === 0;
  return { ...callOf("function")(node), argumentCount: isPlain ? list.children.length : undefined };
}

/** The parameters of a function or a function type that a caller gives. */
function givenParameters(callable: Node | undefined): Node[] {
  return callable?.field("parameters")?.children.filter(({ type, first }) =>
    type !== "comment" && first?.type !== "this"
  ) ?? [];
}

/** The declared types of a function's parameters, and of the parameters of those that are callbacks. */
function parameterTypes(callable: Node | undefined, ...outer: number[]): NonNullable<Declaration["parameters"]> {
  return givenParameters(callable).flatMap((parameter, index) => {
    const type = parameter.field("type")?.first;
    if (type?.type === "function_type") return outer.length ? [] : parameterTypes(type, index);
    return type ? [[parameterStep(...outer, index), type]] : [];
  });
}

/** The type that a call asks of one of its arguments or, with `inner`, of a parameter of that argument. */
function argumentType(argument: Node, ...inner: number[]): Source {
  const list = argument.parent;
  if (list?.type !== "arguments") return UNKNOWN;
  const call = list.parent;
  const position = list.children.slice(0, MAX_TYPED_ARGUMENTS).filter(({ type }) => type !== "comment")
    .indexOf(argument);
  return call && position >= 0 ? { base: call.first, step: parameterStep(position, ...inner) } : UNKNOWN;
}

function classOf(node: Node): Declaration {
  const clauses = node.ofType("class_heritage").flatMap(({ children }) => children);
  const bases = clauses.flatMap((clause) => clause.type.endsWith("_clause") ? clause.children : clause);
  return { name: node.field("name"), kind: "class", bases: bases.filter(({ type }) => type !== "type_arguments") };
}

function variablesOf(node: Node): Declaration[] {
  const [name, statement] = [node.field("name"), node.parent!];
  if (name?.type !== "identifier") return bind(name, node.field("type") ?? node.field("value"));
  const extent = statement.children.length === 1 ? statement : node;
  return [{
    ...holder(name, node, statement.source.startsWith("const", statement.start) ? "constant" : "variable"),
    extent,
  }];
}

/** What a parameter of a callback is given: an item, by `items.map` and the like, or what the callee declares. */
function givenTo(callback: Node, position: number): Source {
  const callee = callback.parent?.parent?.field("function");
  const visitsItems = position === 0 && VISITS_ITEMS.test(callee?.field("property")?.text ?? "");
  return visitsItems ? itemOf(callee!.field("object")) : argumentType(callback, position);
}

function parametersOf(list: Node): Declaration[] {
  return givenParameters(list.parent).flatMap((parameter, index) => {
    const pattern = parameter.field("pattern") ?? parameter;
    const value = parameter.field("type") ?? parameter.field("value") ??
      givenTo(list.parent!, index);
    const isProperty = /\b(public|private|protected|readonly)\s/.test(
      list.source.slice(parameter.start, pattern.start),
    );
    const field: Declaration = { name: pattern, kind: "field", value, extent: parameter, isOnThis: true };
    return [...asParameters(bind(pattern, value)), ...isProperty ? [field] : []];
  });
}

/** Whether a signature is a member of a named type, and not of one that is written in place. */
function isInNamedType(member: Node): boolean {
  let outer = member.parent!.parent;
  while (outer && TYPE_COMBINATION.test(outer.type)) outer = outer.parent;
  return /^(class|(interface|type_alias|(abstract_)?class)_declaration)$/.test(outer?.type ?? "");
}

function namedPartsOf(type: Node | undefined): Node[] {
  if (!type || type.type === "object_type") return [];
  return TYPE_COMBINATION.test(type.type) ? type.children.flatMap(namedPartsOf) : [type];
}

/** The type that its place asks of an expression, such as an object literal. */
function expectedType(node: Node): Source {
  const outer = node.parent!;
  if (TYPE_CAST.test(outer.type)) return outer.children[1] ?? UNKNOWN;
  if (outer.type === "arguments") return argumentType(node);
  if (outer.type === "pair") return { base: expectedType(outer.parent!), member: outer.field("key") };
  if (outer.type === "array") return itemOf(expectedType(outer));
  if (outer.type === "parenthesized_expression") return expectedType(outer);
  if (outer.type === "variable_declarator") return outer.field("type") ?? BUILT_IN;
  if (outer.type !== "return_statement" && outer.type !== "arrow_function") return outer.field("type") ?? UNKNOWN;
  let around: Node | undefined = outer;
  while (around && !ANY_FUNCTION.test(around.type)) around = around.parent;
  return around?.field("return_type") ?? UNKNOWN;
}

function keyOf(member: Node | undefined, entry: Node): Expression | undefined {
  if (entry.parent?.type !== "object" || !member?.type.endsWith("identifier")) return undefined;
  return { base: expectedType(entry.parent), member, isKey: true, isAlsoName: member === entry };
}

/** `exports.f = …`, `Type.prototype.f = …` and, where fields need no declaration, `this.x = …`. */
function assigned(node: Node, declaresFields: boolean): Declaration | undefined {
  const left = node.field("left");
  const [object, name] = [left?.field("object"), left?.field("property")];
  if (!object || !name) return undefined;
  if (object.type === "this") return declaresFields ? { ...holder(name, node, "field"), isOnThis: true } : undefined;
  const declaration = holder(name, node, "variable");
  if (/^(module\.)?exports$/.test(object.text)) return declaration;
  if (declaration.kind === "variable" || node.parent?.parent?.type !== "program") return undefined;
  if (object.text === "module") return { ...declaration, name: node.field("right")!.field("name") };
  return { ...declaration, owner: object.field("property")?.text === "prototype" ? object.field("object") : object };
}

function moduleName(string: Node | undefined): string | undefined {
  return string?.type === "string" ? string.text.slice(1, -1) : undefined;
}

function specifiers(list: Node | undefined, module: string | undefined, isExport: boolean): ImportAt[] {
  return (list?.ofType("import_specifier", "export_specifier") ?? []).map((at) => {
    // `default` is a keyword, and has no node.
    const name = at.field("name")?.text ?? "default";
    const alias = at.field("alias")?.text ?? (/\sas\s+default$/.test(at.text) ? "default" : name);
    return { at, module, name, alias, isExport };
  });
}

function importsOf(statement: Node): ImportAt[] {
  const clause = statement.first;
  const module = moduleName(statement.field("source") ?? clause?.field("source"));
  return (clause?.children ?? []).flatMap((at) => {
    if (at.type === "identifier") return { at, module, name: "default", alias: at.text };
    if (at.type === "namespace_import") return { at, module, name: EVERYTHING, alias: at.first?.text ?? "" };
    return specifiers(at, module, false);
  });
}

function exportsOf(at: Node): ImportAt[] | undefined {
  const module = moduleName(at.field("source"));
  const [list] = at.ofType("export_clause");
  if (list) return specifiers(list, module, true);
  const alias = at.ofType("namespace_export")[0]?.first?.text ?? EVERYTHING;
  if (module !== undefined) return [{ at, module, name: EVERYTHING, alias, isExport: true }];
  return defaultExport(at, at.first?.type === "identifier" ? at.first : undefined);
}

function defaultExport(at: Node, name: Node | undefined): ImportAt[] | undefined {
  return name?.type === "identifier" ? [{ at, name: name.text, alias: "default", isExport: true }] : undefined;
}

/** The module of `require("…")` or `await import("…")`. */
function loadedModule(node: Node | undefined): string | undefined {
  const call = node?.type === "await_expression" ? node.first : node;
  const isLoad = call?.type === "call_expression" && /^(require|import)$/.test(call.first?.text ?? "");
  return isLoad ? moduleName(call.field("arguments")?.first) : undefined;
}

function requiresOf(declarator: Node): ImportAt[] | undefined {
  const [pattern, value] = [declarator.field("name"), declarator.field("value")];
  const property = value?.field("property");
  const module = loadedModule(property ? value!.field("object") : value);
  if (module === undefined || !pattern) return undefined;
  if (pattern.type === "identifier") {
    const name = property?.text ?? (value!.type === "await_expression" ? EVERYTHING : "default");
    return [{ at: pattern, module, name, alias: pattern.text }];
  }
  return pattern.children.map((at) => (
    { at, module, name: (at.field("key") ?? at).text, alias: (at.field("value") ?? at).text }
  ));
}

function memberOf(access: Node): Expression {
  const object = access.field("object");
  return { base: object?.text === "module.exports" ? "exports" : object, member: access.field("property") };
}

function tagOf(element: Node): Expression | undefined {
  return /^[A-Z]|\./.test(element.field("name")?.text ?? "") ? callOf("name")(element) : undefined;
}

function dialect(grammar: string, isTyped: boolean): Language {
  return {
    family: "javascript",
    grammar,
    names: ["identifier", "type_identifier", "shorthand_property_identifier"],
    scopes: [
      ...["statement_block", "for_statement", "for_in_statement", "catch_clause", "switch_body"],
      ...["arrow_function", "function_expression", "generator_function", "method_definition"],
      ...["function_type", "constructor_type", "call_signature", "construct_signature", "method_signature"],
      ...["conditional_type", "index_signature"],
    ],
    hoists: true,
    // With no semicolon before it, a generic call signature on a new line is read as part of the type above.
    repair: (text) =>
      text.replace(/(?<=[\w>\])}](?: *\/\/.*)?\n(?:\s*\/\/.*\n)*[ \t]*)[ \t](?=<[A-Z]\w*\b[^\n]*>\()/g, ";"),
    declarations: {
      ...each(
        "function_declaration generator_function_declaration function_signature",
        functionOf("function", isTyped),
      ),
      ...each("class_declaration abstract_class_declaration", classOf),
      ...each("module internal_module", named("module")),
      ...each("method_definition abstract_method_signature", functionOf("method", isTyped)),
      ...each(
        "public_field_definition field_definition",
        (node) => holder(node.field("name") ?? node.field("property"), node, "field"),
      ),
      method_signature: (node) => isInNamedType(node) ? functionOf("method", isTyped)(node) : undefined,
      property_signature: (node) => isInNamedType(node) ? holder(node.field("name"), node, "field") : undefined,
      interface_declaration: (node) => (
        { name: node.field("name"), kind: "interface", bases: node.ofType("extends_type_clause")[0]?.children }
      ),
      type_alias_declaration: (node) => {
        const value = node.field("value");
        return {
          name: node.field("name"),
          kind: "type",
          bases: namedPartsOf(value).map((base) => ({ base })),
          parameters: parameterTypes(value),
        };
      },
      enum_declaration: named("enum"),
      enum_body: (node) =>
        node.ofType("property_identifier", "enum_assignment")
          .map((extent) => ({ name: extent.field("name") ?? extent, kind: "field", extent })),
      variable_declarator: variablesOf,
      assignment_expression: (node) => assigned(node, !isTyped),
      pair: (node) => {
        const declaration = holder(node.field("key"), node, "field");
        return declaration.kind === "function" ? { ...declaration, kind: "method" } : undefined;
      },
      formal_parameters: parametersOf,
      arrow_function: (node) => asParameters(bind(node.field("parameter"), givenTo(node, 0))),
      catch_clause: (node) => asParameters(bind(node.field("parameter"))),
      for_in_statement: (node) => asParameters(bind(node.field("left"), itemOf(node.field("right")))),
      ...each("type_parameter mapped_type_clause", named("parameter", "constraint")),
      infer_type: (node) => ({ name: node.first, kind: "parameter" }),
    },
    imports: {
      import_statement: importsOf,
      export_statement: exportsOf,
      variable_declarator: requiresOf,
      assignment_expression: (node) =>
        node.first?.text === "module.exports" ? defaultExport(node, node.field("right")) : undefined,
    },
    expressions: {
      member_expression: memberOf,
      nested_identifier: memberAccess("object", "property"),
      nested_type_identifier: memberAccess("module", "name"),
      call_expression: callWithArguments,
      new_expression: constructionOf("constructor"),
      ...each("jsx_opening_element jsx_self_closing_element", tagOf),
      jsx_attribute: (node) => ({ base: UNKNOWN, member: node.first, isKey: true }),
      ...each(
        "parenthesized_expression non_null_expression await_expression satisfies_expression type_annotation " +
          "parenthesized_type readonly_type constraint type_query",
        sameAs(),
      ),
      as_expression: (node) => ({ base: node.last }),
      binary_expression: (node) => ({
        base: /^\s*(\?\?|\|\|)/.test(node.source.slice(node.first?.end, node.last?.start)) ? node.first : UNKNOWN,
      }),
      subscript_expression: (node) => {
        const [base, index] = [node.field("object"), node.field("index")];
        return index?.type === "string" ? { base, member: index.first } : itemOf(base);
      },
      lookup_type: (node) => {
        const key = node.last?.first;
        return key?.type === "string" ? { base: node.first, member: key.first } : itemOf(node.first);
      },
      generic_type: (node) => forwardingGeneric(node.field("name"), node.field("type_arguments")?.children),
      array_type: (node) => listOf(node.first),
      array: () => listOf(UNKNOWN),
      union_type: (node) => union(node.children),
      predefined_type: (node) => /^(any|unknown|object)$/.test(node.text) ? undefined : builtIn(),
      ...each("string template_string number regex true false", builtIn),
      ...each("this this_type", thisType),
      super: (node) => ({ typeAround: node, step: SUPER }),
      pair: (node) => keyOf(node.field("key"), node),
      method_definition: (node) => keyOf(node.field("name"), node),
      shorthand_property_identifier: (node) => keyOf(node, node),
    },
    reassignments: {
      assignment_expression: ({ first }) => !isTyped && first?.type === "identifier" ? first : undefined,
    },
    rebindsThis: {
      ...each("function_expression function_declaration", (node) => node.parent?.type !== "assignment_expression"),
      method_definition: (node) => node.parent?.type === "object",
    },
  };
}

export const javascript = dialect(assetPath("@vscode/tree-sitter-wasm/wasm/tree-sitter-javascript.wasm"), false);
export const typescript = dialect(assetPath("@vscode/tree-sitter-wasm/wasm/tree-sitter-typescript.wasm"), true);
export const tsx = dialect(assetPath("@vscode/tree-sitter-wasm/wasm/tree-sitter-tsx.wasm"), true);

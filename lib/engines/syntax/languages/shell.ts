import { assetPath } from "#base/assets.ts";
import { type Declaration, each, type Language, named } from "../language.ts";
import type { Node } from "../tree.ts";

/** A variable is global unless it is declared `local`. One that is set in a function, or for one command, is a use. */
function assigned(node: Node): Declaration | undefined {
  const statement = node.parent?.type === "declaration_command" ? node.parent : node;
  if (statement.text.startsWith("local ")) return named("parameter")(node);
  return statement.parent?.type === "program" ? { ...named("variable")(node), extent: statement } : undefined;
}

/** Whether a string is the command in `trap 'cleanup' EXIT`. */
function isTrapAction(text: Node): boolean {
  const { parent } = text.type === "string_content" ? text.parent! : text;
  return parent?.field("name")?.text === "trap";
}

export const shell: Language = {
  family: "shell",
  grammar: assetPath("@vscode/tree-sitter-wasm/wasm/tree-sitter-bash.wasm"),
  // A word may be a function that is passed to a command, as in `trap cleanup EXIT`.
  names: ["word", "variable_name"],
  scopes: [],
  assignmentDeclares: true,
  declarations: { function_definition: named("function"), variable_assignment: assigned },
  imports: {},
  expressions: { command_name: (node) => ({ base: node.first, isCall: true }) },
  ignoresLocals: { word: () => true },
  unparsedCode: each("raw_string string_content", isTrapAction),
};

import { type FuncCall, loadModule, type Node, parse, SqlError } from "libpg-query";
import { readAsset } from "#base/assets.ts";
import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";

/** Every kind of node, by the key that wraps it in the tree, such as "FuncCall". */
type Nodes = { [Each in Node as keyof Each]: Each[keyof Each] };

/** Any object in a parse tree. The parser wraps most nodes, as in `{ FuncCall: { … } }`, and leaves some bare. */
export type TreeObject = Partial<Nodes> & Record<string, unknown>;

const MESSAGE_CHARS = 300;

let loaded: Promise<void> | undefined;

/** Parses SQL with Postgres's own parser. Throws `invalid_input` unless it is exactly one statement. */
export async function parseStatement(sql: string): Promise<TreeObject> {
  if (sql.includes("\0")) throw new ToolError("invalid_input", "The SQL holds a NUL character", "Remove it");
  await (loaded ??= readAsset("libpg-query/wasm/libpg-query.wasm").then((wasm) => loadModule({ wasm })));
  const { stmts: statements = [] } = await parse(sql || ";").catch((error) => {
    throw error instanceof SqlError ? syntaxError(error) : error;
  });
  if (statements.length === 0) throw new ToolError("invalid_input", "The SQL holds no statement", "Send a query");
  if (statements.length > 1) {
    throw new ToolError("invalid_input", "The SQL holds several statements, and none was run", "Send one at a time");
  }
  return statements[0].stmt!;
}

function syntaxError({ message }: SqlError): ToolError {
  if (/stack depth|memory exhausted/.test(message)) {
    return new ToolError("too_large", "The SQL is nested too deeply", "Write a long chain as a list or VALUES");
  }
  return new ToolError("invalid_input", `Postgres says: ${shorten(message, MESSAGE_CHARS)}`, "Correct the SQL");
}

/** Every object in a tree. It uses no recursion, since a chain of UNIONs is as deep as it is long. */
export function objectsIn(tree: TreeObject): TreeObject[] {
  const objects = [tree];
  for (const object of objects) {
    for (const child of Object.values(object)) {
      if (typeof child === "object" && child !== null) objects.push(child as TreeObject);
    }
  }
  return objects;
}

/** The names in a dotted list, such as ["pg_catalog", "format"]. A `*` or a subscript gives "". */
export function namesOf(parts: TreeObject[] = []): string[] {
  return parts.map((part) => part.String?.sval ?? "");
}

/** The name of a function without its schema. */
export function functionName(call: FuncCall): string {
  return namesOf(call.funcname).at(-1)!;
}

/** The name of a function, type or operator, unless it is written with a schema other than Postgres's own. */
export function builtInName(parts: TreeObject[] = []): string | undefined {
  const names = namesOf(parts);
  return names.length === 1 || names.at(-2) === "pg_catalog" ? names.at(-1) : undefined;
}

/** The names after a dot. Each may be a call: Postgres reads `(pid).pg_cancel_backend` as `pg_cancel_backend(pid)`. */
export function fieldNames({ ColumnRef, A_Indirection }: TreeObject): string[] {
  return namesOf(ColumnRef?.fields?.slice(1) ?? A_Indirection?.indirection);
}

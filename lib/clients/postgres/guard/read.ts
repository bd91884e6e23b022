// Decides whether a statement is a read. The read-only transaction blocks writes, and this blocks other side effects.
import type { FuncCall } from "libpg-query";
import { ToolError } from "#base/errors.ts";
import type { Connection, Statement } from "../connection.ts";
import { READS_ONLY } from "../errors.ts";
import { lastingEffect } from "./functions.ts";
import {
  argumentOf,
  holesAreValues,
  knownText,
  type NestedSql,
  nestedSqlOf,
  runsSql,
  type TextParams,
  textParams,
} from "./nested_sql.ts";
import {
  builtInName,
  fieldNames,
  functionName,
  namesOf,
  objectsIn,
  parseStatement,
  type TreeObject,
} from "./parser.ts";
import { refuseSessionCalls } from "./session.ts";

/** The context of a statement. `depth` counts the functions, such as query_to_xml, that it is nested in. */
interface Scope {
  connection: Connection;
  params: TextParams;
  depth: number;
}

const MAX_DEPTH = 4;
const WRITING_NODES = ["InsertStmt", "UpdateStmt", "DeleteStmt", "MergeStmt", "intoClause"];
// Before Postgres 16, changing the first setting would let sequences change. Changing the second would make the server
// parse nested SQL differently from toolbox.
const GUARDED_SETTINGS = ["transaction_read_only", "standard_conforming_strings"];

/** Selects the first of some function names ($1) and field names ($2) that might have a side effect. */
const FIRST_UNSAFE_NAME = `
  SELECT called FROM pg_catalog.unnest($1::text[]) called WHERE NOT EXISTS (
    SELECT FROM pg_catalog.pg_proc WHERE proname = called AND pronamespace = 'pg_catalog'::regnamespace)
  UNION ALL
  SELECT proname::text FROM pg_catalog.pg_proc WHERE provolatile = 'v'
    AND (proname = ANY ($1) OR (proname = ANY ($2::text[]) AND pronargs > 0 AND pronargs - pronargdefaults <= 1))
  LIMIT 1`;

/** Refuses a statement unless it only reads. `isQuery` is false for SHOW and EXPLAIN. */
export async function checkRead({ sql, params }: Statement, connection: Connection): Promise<{ isQuery: boolean }> {
  const tree = await parseStatement(sql).catch((error) => {
    if (!params?.length || sql.includes("$1") || !/syntax error/.test(error.message)) throw error;
    throw new ToolError("invalid_input", error.message, "Write $1, $2 and so on where the params go");
  });
  const objects = objectsIn(tree);
  await checkTree(objects, { connection, params: textParams(objects, params), depth: 0 });
  return { isQuery: tree.SelectStmt !== undefined };
}

async function checkTree(objects: TreeObject[], scope: Scope): Promise<void> {
  if (!onlyReads(objects)) throw new ToolError("denied", "This statement does more than read", READS_ONLY);
  for (const object of objects) {
    for (const name of fieldNames(object)) checkField(name);
    if (object.FuncCall) await checkCall(object.FuncCall, scope);
  }
  if (scope.connection.pooled) refuseSessionCalls(objects);
}

function onlyReads(objects: TreeObject[]): boolean {
  const [root] = objects;
  if (root.VariableShowStmt) return true;
  const statement: TreeObject = root.ExplainStmt?.query ?? root;
  // The text of a prepared statement is not available to check.
  if (objects.some(({ ExecuteStmt }) => ExecuteStmt)) return false;
  if (root.ExplainStmt && !root.ExplainStmt.options?.some(turnsAnalyzeOn)) return true;
  return statement.SelectStmt !== undefined && !objects.some((object) => WRITING_NODES.some((key) => key in object));
}

function turnsAnalyzeOn({ DefElem }: TreeObject): boolean {
  const value: TreeObject = DefElem?.arg ?? {};
  const isOff = value.Integer ? !value.Integer.ival : /^(false|off)$/i.test(value.String?.sval ?? "");
  return DefElem?.defname === "analyze" && !isOff;
}

function checkField(name: string): void {
  if (!lastingEffect(name) && !runsSql(name)) return;
  const happened = `Postgres may read .${name} as a call of ${name}(), so nothing was run`;
  throw new ToolError("denied", happened, "If it is a column, write it without the name of its table");
}

async function checkCall(call: FuncCall, scope: Scope): Promise<void> {
  const name = functionName(call);
  const effect = lastingEffect(name);
  if (effect) throw new ToolError("denied", `${name}() ${effect}, which a rollback cannot undo`, READS_ONLY);
  if (name === "set_config") checkSetting(knownText(argumentOf(call, 0), scope.params));
  for (const nested of nestedSqlOf(call, scope.params)) await checkNested(name, nested, scope);
}

function checkSetting(setting: string | undefined): void {
  if (setting !== undefined && !GUARDED_SETTINGS.includes(setting.toLowerCase())) return;
  const happened = `A read may not set ${GUARDED_SETTINGS.join(" or ")}`;
  throw new ToolError("denied", happened, "Give set_config() the name of another setting, as a literal");
}

async function checkNested(runner: string, nested: NestedSql | undefined, { connection, depth }: Scope): Promise<void> {
  if (depth >= MAX_DEPTH) {
    throw new ToolError("too_large", `SQL is nested in text more than ${MAX_DEPTH} times`, "Use a subquery");
  }
  const unknown = new ToolError(
    "denied",
    `${runner}() would run SQL that cannot be checked beforehand`,
    "Give the SQL as a literal, or build it with format(), using %I for a table or column and %L for a value",
  );
  if (!nested) throw unknown;
  const objects = objectsIn(
    await parseStatement(nested.sql).catch((error) => {
      if (!(error instanceof ToolError)) throw error;
      if (nested.markers.name.length || nested.markers.literal.length) throw unknown;
      throw new ToolError(error.code, `In the SQL given to ${runner}(): ${error.message}`, "");
    }),
  );
  if (!holesAreValues(nested, objects)) throw unknown;
  await checkTree(objects, { connection, params: new Map(), depth: depth + 1 });
  if (runner === "dblink") await checkRemote(nested, objects, connection);
}

/** dblink commits on a connection that is not read-only. So its query may call only what is known to have no effect. */
async function checkRemote({ sql, markers }: NestedSql, objects: TreeObject[], connection: Connection): Promise<void> {
  const refuse = (what: string): never => {
    const happened = `dblink() runs its query outside the read-only transaction, so it may not hold ${what}`;
    throw new ToolError("denied", happened, "Send a plain SELECT, and do the rest outside dblink()");
  };
  // Either could end a string early on a server that has standard_conforming_strings off.
  if (sql.includes("\\")) refuse("a backslash");
  if (markers.name.length || markers.literal.length) refuse("a computed part");
  if (objects.some(({ LockingClause }) => LockingClause)) refuse("FOR UPDATE or FOR SHARE");
  const called = objects.flatMap(({ FuncCall }) =>
    FuncCall ? builtInName(FuncCall.funcname) ?? namesOf(FuncCall.funcname).join(".") : []
  );
  const params = [called, objects.flatMap(fieldNames)].map((names) => [...new Set(names)]);
  const { rows: [unsafe] } = await connection.run({ sql: FIRST_UNSAFE_NAME, params });
  if (unsafe) refuse(`${unsafe[0]}(), which is volatile or not built in`);
}

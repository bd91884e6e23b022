// Behind a pooler, other clients get the same server session next, so no statement may leave anything in it.
import { ToolError } from "#base/errors.ts";
import { changesSession } from "./functions.ts";
import { argumentOf } from "./nested_sql.ts";
import { fieldNames, functionName, objectsIn, parseStatement, type TreeObject } from "./parser.ts";

const SESSION_STATEMENTS: Record<string, string> = {
  DiscardStmt: "DISCARD",
  PrepareStmt: "PREPARE",
  DeallocateStmt: "DEALLOCATE",
  ListenStmt: "LISTEN",
  UnlistenStmt: "UNLISTEN",
  LoadStmt: "LOAD",
  DeclareCursorStmt: "DECLARE",
  ClosePortalStmt: "CLOSE",
  TransactionStmt: "A transaction command",
};

/** Refuses a call of a function whose effect on the session outlives a rollback. */
export function refuseSessionCalls(objects: TreeObject[]): void {
  const names = objects.flatMap((object) => object.FuncCall ? functionName(object.FuncCall) : fieldNames(object));
  const name = names.find(changesSession);
  if (name) throw sharedSessionError(`${name}()`);
}

/** Refuses a statement that would leave something in the session once it is committed. */
export async function refuseSessionChanges(sql: string): Promise<void> {
  const objects = objectsIn(await parseStatement(sql));
  refuseSessionCalls(objects);
  const command = SESSION_STATEMENTS[Object.keys(objects[0])[0]];
  if (command) throw sharedSessionError(command);
  if (objects.some(({ relpersistence, schemaname }) => relpersistence === "t" || schemaname === "pg_temp")) {
    throw sharedSessionError("A temporary table");
  }
  if (objects.some(setsForSession)) throw sharedSessionError("set_config() without true as its last argument");
}

function setsForSession({ FuncCall: call }: TreeObject): boolean {
  return call !== undefined && functionName(call) === "set_config" && !argumentOf(call, 2)?.A_Const?.boolval?.boolval;
}

function sharedSessionError(what: string): ToolError {
  const happened = `${what} would change a session that the connection pooler shares with other clients`;
  return new ToolError("denied", happened, "Leave it out, or use a source that connects to Postgres directly");
}

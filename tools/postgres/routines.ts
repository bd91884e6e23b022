// The database's own functions and procedures. Those of extensions are left out, since there can be hundreds.
import { ToolError } from "#base/errors.ts";
import { suggest } from "#base/nearest.ts";
import { type Select, USERS_SCHEMA } from "./catalog.ts";

/** A function or a procedure. */
export interface Routine {
  /** Such as `total(order_id integer) → numeric`. */
  signature: string;
  comment: string | null;
  definition?: string;
}

const ROUTINES = `pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace
  WHERE ${USERS_SCHEMA} AND prokind IN ('f', 'p')
    AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e')`;
const FACTS =
  `CASE WHEN pg_function_is_visible(p.oid) THEN '' ELSE quote_ident(nspname) || '.' END || quote_ident(proname)
    || '(' || pg_get_function_arguments(p.oid) || ')' || coalesce(' → ' || pg_get_function_result(p.oid), '') AS signature,
  obj_description(p.oid, 'pg_proc') AS comment`;
const MOST_LISTED = 1_000;

/** Each routine's signature. */
export function listRoutines(select: Select): Promise<Routine[]> {
  return select<Routine>(`SELECT ${FACTS} FROM ${ROUTINES} ORDER BY 1 LIMIT ${MOST_LISTED}`);
}

/** How many routines there are. */
export async function countRoutines(select: Select): Promise<number> {
  return (await select<{ count: number }>(`SELECT count(*) FROM ${ROUTINES}`))[0].count;
}

/** The routines of this name, in any letter case and with or without its schema, each with its source. */
export async function describeRoutines(select: Select, typed: string): Promise<Routine[]> {
  const found = await select<Routine>(
    `SELECT ${FACTS}, pg_get_functiondef(p.oid) AS definition FROM ${ROUTINES}
      AND lower($1) IN (lower(proname), lower(nspname || '.' || proname)) ORDER BY 1`,
    typed.replace(/"|\(.*/gs, "").trim(),
  );
  if (found.length > 0) return found;
  const names = (await listRoutines(select)).map(({ signature }) => signature.split("(")[0]);
  throw new ToolError("not_found", `There is no function "${typed}"`, suggest(typed, names));
}

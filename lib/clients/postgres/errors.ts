import pg from "pg";
import { type ErrorCode, ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import { formatAddress } from "../address.ts";
import { networkError } from "../http/mod.ts";
import type { PostgresSource } from "./source.ts";

/** The advice for a write that was sent to a read-only tool. */
export const READS_ONLY = "Nothing was changed. Changes go through pg_execute, which needs --write postgres";

/** What each SQLSTATE, or class of them, means for the caller. The first match is used. */
const MEANINGS: [RegExp, ErrorCode, string][] = [
  [/^28/, "denied", "Check the user and the password, and the server's pg_hba.conf"],
  [/^3D/, "not_found", "Check the name of the database in the address"],
  [/^25006/, "denied", READS_ONLY],
  [/^42501/, "denied", "Have its owner grant that to this login"],
  [/^(42P01|42703|3F)/, "not_found", "Look the names up with pg_schema"],
  [/^(57014|55P03)/, "timeout", "Ask for less; pg_explain shows the costly step, and pg_health any lock in the way"],
  [/^40/, "unavailable", "Nothing was changed, so call again"],
  [/^54/, "too_large", "Make the statement smaller"],
  [/^(08P01|42P02|42P18)/, "invalid_input", "Give one item of params for each of $1, $2 and so on"],
  [/^(08|53|57|58|XX)/, "unavailable", "Look at the server's log, and call again"],
  [/^23/, "invalid_input", "Nothing was changed"],
];

/** PgBouncer uses one SQLSTATE for all its errors, so they are told apart by their messages. */
const POOLER_MEANINGS: [RegExp, ErrorCode, string][] = [
  [/authentication|no such user/, "denied", "Check the user and the password, and the pooler's list of users"],
  [/no such database/, "not_found", "Check the name of the database in the address, and the pooler's list of them"],
  [/statement pooling/, "unavailable", "Use a pool in transaction or session mode, or connect to Postgres directly"],
  [/./, "unavailable", "Look at the log of the server or its pooler, and call again"],
];

/** Such as "Postgres at db:5432". */
export function describeSource(source: PostgresSource): string {
  return `Postgres at ${formatAddress(source)}`;
}

/** The error from the server, if that is what this error is. */
export function refusalOf(error: unknown): pg.DatabaseError | undefined {
  return error instanceof pg.DatabaseError ? error : undefined;
}

/** Turns a failure into a `ToolError`, with the server's own message if there is one. */
export function postgresError(source: PostgresSource, error: unknown): ToolError {
  const refusal = refusalOf(error);
  if (!refusal) return networkError({ service: "Postgres", url: formatAddress(source), headers: {} }, error);
  const { code: state = "", severity, message, detail, hint } = refusal;
  if (/multiple commands/.test(message)) {
    return new ToolError("invalid_input", "The SQL holds several statements, and none was run", "Send one at a time");
  }
  const meaning = state === "08P01" && severity !== "ERROR"
    ? POOLER_MEANINGS.find(([words]) => words.test(message))
    : MEANINGS.find(([states]) => states.test(state));
  const [, code = "invalid_input", remedy = "Correct the SQL"] = meaning ?? [];
  const words = shorten([message, detail].filter(Boolean).join(". "), 2_000);
  return new ToolError(code, `${describeSource(source)} says: ${words}`, hint ?? remedy);
}

/** Refuses a login that can get around a read-only transaction, with the SQL for one that cannot. */
export function superuserError({ name, user, database }: PostgresSource, role: string): ToolError {
  const standing = role === user ? "is a superuser" : `can act as "${role}"`;
  return new ToolError(
    "denied",
    `The login "${user}" ${standing}, which can read the server's files even in a read-only transaction`,
    `Set allow_superuser = true under [postgres.${name}] or, better, log in as a role made with: ` +
      `CREATE ROLE toolbox_reader LOGIN PASSWORD '…'; ` +
      `GRANT CONNECT ON DATABASE ${pg.escapeIdentifier(database)} TO toolbox_reader; ` +
      `GRANT pg_read_all_data, pg_monitor TO toolbox_reader;`,
  );
}

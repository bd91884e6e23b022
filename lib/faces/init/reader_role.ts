// A Postgres role that can only read, in place of a superuser's login.
import { randomBytes } from "node:crypto";
import pg from "pg";
import { Connection } from "#clients/postgres/connection.ts";
import { postgresError } from "#clients/postgres/errors.ts";
import type { PostgresSource } from "#clients/postgres/source.ts";

const READER = "toolbox_reader";

/** The SQL that makes the role. */
export function readerSql(database: string, { user = READER, password = "…" } = {}): string {
  return [
    `CREATE ROLE ${user} LOGIN PASSWORD ${pg.escapeLiteral(password)};`,
    `GRANT CONNECT ON DATABASE ${pg.escapeIdentifier(database)} TO ${user};`,
    `GRANT pg_read_all_data, pg_monitor TO ${user};`,
  ].join("\n");
}

/** Makes the role through a superuser's login. One of that name may be somebody else's, so it gets a name that is free. */
export async function createReader(superuser: PostgresSource): Promise<{ user: string; password: string }> {
  const connection = new Connection(superuser);
  try {
    await connection.open();
    const taken = (await connection.run({ sql: "SELECT rolname FROM pg_roles" })).rows.flat();
    let user = READER;
    for (let number = 2; taken.includes(user); number++) user = `${READER}_${number}`;
    const login = { user, password: randomBytes(24).toString("hex") };
    await connection.script(readerSql(superuser.database, login));
    return login;
  } catch (error) {
    throw postgresError(superuser, error);
  } finally {
    connection.drop();
  }
}

// A real PgBouncer on loopback, in front of a test's Postgres.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "#host/config/find_program.ts";
import { needing } from "../harness.ts";
import { NEEDS_POSTGRES, PASSWORDS } from "./postgres.ts";
import { ServerProcess } from "./process.ts";

// Debian puts it in a folder that is not on every user's PATH.
const PGBOUNCER = findProgram("pgbouncer")?.path ?? "/usr/sbin/pgbouncer";

/** The options of a test that needs Postgres and PgBouncer. */
export const NEEDS_PGBOUNCER = { ignore: NEEDS_POSTGRES.ignore || needing(PGBOUNCER).ignore };

/**
 * Starts it in transaction mode with one server connection for each login, so that all clients share one session.
 * `settings` are further lines of its config. Use `await using`.
 */
export async function startPgBouncer(postgres: ServerProcess, settings = "") {
  const server = await ServerProcess.start({
    program: PGBOUNCER,
    unprivileged: true,
    // Since version 1.23, SIGTERM waits for the clients to leave.
    stopSignal: "SIGQUIT",
    prepare({ folder, port }) {
      const users = Object.entries(PASSWORDS).map(([user, password]) => `"${user}" "${password}"\n`);
      writeFileSync(join(folder, "users.txt"), users.join(""));
      const config = `[databases]
        app = host=127.0.0.1 port=${postgres.port}
        by_statement = host=127.0.0.1 port=${postgres.port} dbname=app pool_mode=statement
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = ${port}
        unix_socket_dir =
        auth_type = scram-sha-256
        auth_file = users.txt
        pool_mode = transaction
        default_pool_size = 1
        ${settings}\n`;
      writeFileSync(join(folder, "pgbouncer.ini"), config.replace(/^ +/gm, ""));
    },
    args: () => ["pgbouncer.ini"],
  });
  /** The URL of "app" for a login, with its password. */
  const url = (user: keyof typeof PASSWORDS) => `postgres://${user}:${PASSWORDS[user]}@127.0.0.1:${server.port}/app`;
  return Object.assign(server, { url });
}

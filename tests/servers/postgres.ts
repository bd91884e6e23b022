// A real Postgres on loopback, with a superuser, a login that owns the database "app", and one that can only read.
import assert from "node:assert/strict";
import { chownSync, copyFileSync, globSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { findProgram } from "#host/config/find_program.ts";
import { IN_CI, needing, runProgram } from "../harness.ts";
import type { Certificates } from "./certificates.ts";
import { ServerProcess, UNPRIVILEGED } from "./process.ts";

const INITDB = globSync("/usr/lib/postgresql/*/bin/initdb").sort().at(-1) ?? findProgram("initdb")?.path ?? "initdb";
const program = (name: string) => join(dirname(INITDB), name);

/** The options of a test that needs Postgres. */
export const NEEDS_POSTGRES = needing(INITDB, "openssl");

/** The options of a test that also needs HypoPG. */
export const NEEDS_HYPOPG = {
  ignore: NEEDS_POSTGRES.ignore || !IN_CI && globSync("/usr/share/postgresql/*/extension/hypopg.control").length === 0,
};

/** Each login's password. */
export const PASSWORDS = { postgres: "root-pw-7f3a91", owner: "owner-pw-52c8e0", reader: "reader-pw-b41d66" };

/** Starts a server, and runs `schema` as the owner. Use `await using`. */
export async function startPostgres(schema = "", { tls, config = "" }: { tls?: Certificates; config?: string } = {}) {
  const psql = ({ folder, port }: ServerProcess, text: string, user = "postgres", database = "postgres") =>
    runProgram(program("psql"), ["-XAtq", "-h", folder, "-p", `${port}`, "-U", user, "-d", database, "-c", text]);
  const server = await ServerProcess.start({
    program: program("postgres"),
    unprivileged: true,
    stopSignal: "SIGINT",
    async prepare({ folder }) {
      const args = ["-D", "data", "-U", "postgres", "-E", "UTF8", "--no-locale", "--no-sync"];
      const auth = ["--auth-local=trust", "--auth-host=scram-sha-256"];
      const { code, stderr } = await runProgram(INITDB, [...args, ...auth], { cwd: folder, ...UNPRIVILEGED });
      assert.equal(code, 0, stderr);
      const settings =
        `listen_addresses = '127.0.0.1'\nfsync = off\ntimezone = UTC\nautovacuum = off\nssl = ${!!tls}\n`;
      writeFileSync(join(folder, "data/postgresql.auto.conf"), settings + config);
      for (const [from, to] of tls ? [[tls.cert, "data/server.crt"], [tls.key, "data/server.key"]] : []) {
        copyFileSync(from, join(folder, to));
        if (UNPRIVILEGED.uid) chownSync(join(folder, to), UNPRIVILEGED.uid, UNPRIVILEGED.gid);
      }
    },
    args: ({ folder, port }) => ["-D", "data", "-p", `${port}`, "-k", folder],
    ready: async (server) => (await psql(server, "select")).code === 0,
  });
  /** Runs SQL through psql, and returns its rows as lines with "|" between the values. */
  const sql = async (text: string, user = "owner", database = "app") => {
    const { code, stdout, stderr } = await psql(server, text, user, database);
    assert.equal(code, 0, stderr);
    return stdout.replace(/\n$/, "");
  };
  try {
    const roles = `alter role postgres password '${PASSWORDS.postgres}';
      create role owner login password '${PASSWORDS.owner}';
      create role reader login password '${PASSWORDS.reader}' in role pg_read_all_data, pg_monitor`;
    await sql(roles, "postgres", "postgres");
    await sql("create database app owner owner", "postgres", "postgres");
    if (schema) await sql(schema);
  } catch (error) {
    await server[Symbol.asyncDispose]();
    throw error;
  }
  /** The URL of "app" for a login, with its password. */
  const url = (user: keyof typeof PASSWORDS = "reader", address = `127.0.0.1:${server.port}`) =>
    `postgres://${user}:${PASSWORDS[user]}@${address}/app`;
  return Object.assign(server, { sql, url });
}

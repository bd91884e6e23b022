import { join } from "node:path";
import * as z from "zod";
import { ToolError } from "#base/errors.ts";
import { sourceKeys, sourcesSection } from "#sdk/sources.ts";
import type { InputOf } from "#sdk/tool.ts";
import type { Host } from "#sdk/toolset.ts";
import { type Address, type DatabaseUrl, parseDatabaseUrl, tcpAddress } from "../address.ts";
import { readCertificate } from "../http/mod.ts";
import { searchPathOption } from "./options.ts";

const SSL_MODES = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"] as const;
const SSL_ALIASES: Record<string, string> = { true: "verify-full", false: "disable", "no-verify": "require" };

/** A Postgres database and its login, as plain data for a sandbox. `grantFor` gives its grant. */
export interface PostgresSource extends Address {
  /** Its name in the config, such as "main". */
  name: string;
  user: string;
  password?: string;
  database: string;
  /** Settings for the session, as in libpq's `options`. */
  options?: string;
  /** The URL says that there is a connection pooler. A pooler is also detected without this. */
  pooled: boolean;
  /** `mode` means what libpq's `sslmode` does. The rest is PEM. */
  tls: { mode: typeof SSL_MODES[number]; ca?: string; cert?: string; key?: string };
  allowSuperuser: boolean;
}

const { url, user, password, ca, write } = sourceKeys;

/** The keys of `[postgres.NAME]`. */
export const postgresKeys = {
  url,
  user,
  password,
  ca,
  write,
  allow_superuser: z.boolean().optional().describe("Accept a login that no read-only transaction can hold back"),
};

/** The `postgres` section of the config. */
export const postgresSection = sourcesSection(postgresKeys);

/** Fills in a source from its URL, or else from the usual variables. */
export function resolvePostgres(keys: InputOf<typeof postgresKeys>, host: Host, name: string): PostgresSource {
  const url = urlOf(keys.url ?? host.env("DATABASE_URL"), host);
  // A password from a variable belongs to the address from the variables. It must not be sent to another host.
  const usual = (variable: string): string | undefined => keys.url ? undefined : host.env(variable);
  const user = keys.user || url.user || url.query.get("user") || usual("DB_USER") || "postgres";
  const password = keys.password || url.password || usual("DB_PASSWORD");
  host.secret(password);
  const schema = url.query.get("schema");
  const options = [schema && schema !== "public" && searchPathOption(schema), url.query.get("options")];
  const address = addressOf(url);
  return {
    ...address,
    name,
    user,
    password,
    database: url.path.slice(1) || url.query.get("dbname") || usual("DB_NAME") || user,
    options: options.filter(Boolean).join(" ") || undefined,
    pooled: url.query.get("pgbouncer") === "true",
    tls: address.socket ? { mode: "disable" } : tlsOf(url.query, keys.ca),
    allowSuperuser: keys.allow_superuser ?? false,
  };
}

function urlOf(text: string | undefined, host: Host): DatabaseUrl {
  if (text === undefined) {
    const server = host.env("DB_HOST");
    if (server) return { ...parseDatabaseUrl("postgres://", host)!, host: server, port: host.env("DB_PORT") ?? "" };
    throw new ToolError(
      "unavailable",
      "Postgres has no address",
      `Set DATABASE_URL or DB_HOST, or "url" in the config`,
    );
  }
  const url = parseDatabaseUrl(text, host);
  if (url && /^(jdbc:)?postgres/.test(url.scheme)) return url;
  const remedy = `Write DATABASE_URL, or "url", as postgres://user@host:5432/database`;
  throw new ToolError("unavailable", "The address of Postgres is not a postgres:// URL", remedy);
}

function addressOf({ host, port, query }: DatabaseUrl): Address {
  const server = query.get("host") || host || "localhost";
  const number = query.get("port") || port || "5432";
  if (!server.startsWith("/")) return tcpAddress("Postgres", server, number);
  return { host: server, port: Number(number), socket: join(server, `.s.PGSQL.${number}`) };
}

function tlsOf(query: URLSearchParams, caFile: string | undefined): PostgresSource["tls"] {
  const root = caFile ?? query.get("sslrootcert");
  const asked = query.get("sslmode") ?? query.get("ssl") ?? (root ? "verify-full" : "prefer");
  const mode = SSL_MODES.find((mode) => mode === (SSL_ALIASES[asked] ?? asked));
  if (!mode) {
    throw new ToolError("unavailable", `"${asked}" is not a valid sslmode`, `Choose from ${SSL_MODES.join(", ")}`);
  }
  const [ca, cert, key] = [root === "system" ? null : root, query.get("sslcert"), query.get("sslkey")]
    .map((file) => file ? readCertificate(file) : undefined);
  // A user who names a certificate authority expects the certificate to be verified.
  return { mode: root && mode !== "disable" && mode !== "verify-full" ? "verify-ca" : mode, ca, cert, key };
}

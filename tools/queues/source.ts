import * as z from "zod";
import { ToolError } from "#base/errors.ts";
import { type Host, type InputOf, sourceKeys } from "#sdk";
import { type Address, type DatabaseUrl, parseDatabaseUrl, tcpAddress } from "#clients/address.ts";
import { readCertificate } from "#clients/http/mod.ts";

/** A Redis or Valkey database and its login, as plain data for a sandbox. */
export interface RedisSource extends Address {
  user?: string;
  password?: string;
  database: number;
  /** Present when the connection is encrypted. */
  tls?: { ca?: string };
  /** The one BullMQ prefix to look under; without it, any. */
  prefix?: string;
}

const { url, user, password, ca, write } = sourceKeys;

/** The keys of `[queues.NAME]`. */
export const queuesKeys = {
  url,
  user,
  password,
  ca,
  write,
  prefix: z.string().min(1).optional().describe("Only the queues under this BullMQ prefix"),
};

/** Fills in a source from its URL, or else from the usual variables. */
export function resolveRedis(keys: InputOf<typeof queuesKeys>, host: Host): RedisSource {
  const url = urlOf(keys.url ?? host.env("REDIS_URL"), host);
  // A password from a variable belongs to the address from the variables. It must not be sent to another host.
  const password = keys.password || url.password || (keys.url ? undefined : host.env("REDIS_PASSWORD"));
  host.secret(password);
  const isSocket = url.scheme.endsWith("unix");
  const database = url.query.get("db") ?? (isSocket ? "" : url.path.slice(1));
  if (!/^\d*$/.test(database)) {
    throw new ToolError("unavailable", "The database in the address of Redis is not a number", "End it like /0");
  }
  const encrypted = /^(rediss|valkeys)$/.test(url.scheme) || keys.ca !== undefined;
  return {
    ...isSocket
      ? { host: "", port: 0, socket: url.path }
      : tcpAddress("Redis", url.host || "localhost", url.port || "6379"),
    user: keys.user || url.user || undefined,
    password,
    database: Number(database),
    tls: encrypted ? { ca: keys.ca && readCertificate(keys.ca) } : undefined,
    prefix: keys.prefix?.replace(/:$/, ""),
  };
}

function urlOf(text: string | undefined, host: Host): DatabaseUrl {
  if (text === undefined) {
    const server = host.env("REDIS_HOST");
    if (server) return { ...parseDatabaseUrl("redis://", host)!, host: server, port: host.env("REDIS_PORT") ?? "" };
    throw new ToolError("unavailable", "Redis has no address", `Set REDIS_URL or REDIS_HOST, or "url" in the config`);
  }
  const url = parseDatabaseUrl(text.includes("://") ? text : `redis://${text.trim()}`, host);
  if (url && (/^(redis\+)?unix$/.test(url.scheme) ? url.path : /^(redis|valkey)s?$/.test(url.scheme))) return url;
  const remedy = `Write REDIS_URL, or "url", as redis://host:6379/0, rediss://… for TLS, or unix:///path/to/socket`;
  throw new ToolError("unavailable", "The address of Redis is not a redis:// URL", remedy);
}

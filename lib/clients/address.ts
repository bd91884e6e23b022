import { unescape } from "node:querystring";
import { ToolError } from "#base/errors.ts";
import type { Grant, Host } from "#sdk/toolset.ts";

/** Where a database listens: a host, without the brackets of IPv6, and a port; or else a Unix socket. */
export interface Address {
  host: string;
  port: number;
  socket?: string;
}

/** The parts of a database's URL, unescaped. Those that it lacks are empty. */
export interface DatabaseUrl {
  scheme: string;
  user: string;
  password: string;
  host: string;
  port: string;
  path: string;
  query: URLSearchParams;
}

// `URL` refuses a user with no host, which is how a socket is written, and misreads a password that holds "/" or "#".
const URL_PARTS =
  /^([a-z][\w+:]*):\/\/(?:([^:/?]*)(?::(.*))?@)?(\[[^\]]*\]|[^:/?]*)(?::(\d*))?(\/[^?]*)?(?:\?(.*))?$/is;

/** Parses a database's URL, and registers its password for masking. Returns undefined if the text is not a URL. */
export function parseDatabaseUrl(text: string, masker: Pick<Host, "secret">): DatabaseUrl | undefined {
  // An "@" among the options, as in "?user=me@example.org", does not end a login.
  const escaped = text.trim().replace(/\?\w+=.*/s, (options) => options.replaceAll("@", "%40"));
  const [, scheme, user = "", login = "", host, port = "", path = "", options] = URL_PARTS.exec(escaped) ?? [];
  if (!scheme) return undefined;
  const query = new URLSearchParams(options?.replaceAll("+", "%2B"));
  const password = unescape(login) || (query.get("password") ?? "");
  for (const form of [login, password]) masker.secret(form);
  return {
    scheme: scheme.toLowerCase(),
    user: unescape(user),
    password,
    host: unescape(host),
    port,
    path: unescape(path),
    query,
  };
}

/** Checks a host and a port, since a malformed one in a grant would stop the whole toolset. */
export function tcpAddress(service: string, host: string, port: string): Address {
  const bare = host.trim().replace(/^\[(.*)\]$/, "$1");
  const isHost = bare.includes(":") ? URL.canParse(`http://[${bare}]`) : /^\w[\w.-]*$/.test(bare);
  if (isHost && /^\d+$/.test(port.trim()) && +port > 0 && +port < 65_536) return { host: bare, port: +port };
  throw new ToolError(
    "unavailable",
    `The address of ${service} is not one host and one port`,
    "Check how it is written",
  );
}

/** Such as "db.internal:5432", "[::1]:6379" or a socket's path. */
export function formatAddress({ host, port, socket }: Address): string {
  return socket ?? `${host.includes(":") ? `[${host}]` : host}:${port}`;
}

/** The grant that allows this address, and nothing else. */
export function grantFor(address: Address): Partial<Grant> {
  const { socket } = address;
  return socket ? { read: [socket], write: [socket], net: [`unix:${socket}`] } : { net: [formatAddress(address)] };
}

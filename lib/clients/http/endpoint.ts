import { Buffer } from "node:buffer";
import { unescape } from "node:querystring";
import { messageOf, ToolError } from "#base/errors.ts";
import { readSettingsFile } from "#sdk/settings_file.ts";
import type { Host } from "#sdk/toolset.ts";

/** An HTTP service, as plain data for a sandbox. */
export interface Endpoint {
  /** What errors call it, such as "Prometheus". */
  service: string;
  /** The address with any base path, and no credentials or final slash. */
  url: string;
  headers: Record<string, string>;
  /** A private certificate authority, as PEM. */
  ca?: string;
  /** A client's certificate and its key, as PEM. */
  identity?: { cert: string; key: string };
  /** A Unix socket to talk through. `url` then only names the service in errors. */
  socket?: string;
}

/** Makes an endpoint from a source's keys, in the host. The named variables can supply the address and the token. */
export function endpointFrom(
  { service, variable, tokenVariable }: { service: string; variable: string; tokenVariable?: string },
  keys: { url?: string; user?: string; password?: string; token?: string; ca?: string },
  host: Host,
): Endpoint {
  const address = (keys.url ?? host.env(variable))?.trim();
  if (!address) {
    throw new ToolError("unavailable", `${service} has no address`, `Set ${variable}, or "url" in the config`);
  }
  host.secretsIn(withScheme(address));
  const url = URL.parse(withScheme(address));
  // With an unescaped "/", "?" or "#" in the password, the user's name would be parsed as the host.
  if (!url || !/^https?:$/.test(url.protocol) || (!url.username && /^\w+:\/\/[^/]*:.*@/.test(withScheme(address)))) {
    const remedy = `Check ${variable}, or "url"; a password is best given as "password"`;
    throw new ToolError("unavailable", `The address of ${service} is not an HTTP URL`, remedy);
  }
  const user = keys.user ?? unescape(url.username);
  const basic = Buffer.from(`${user}:${keys.password ?? unescape(url.password)}`).toString("base64");
  // A token from a variable belongs to the address from the variable. It must not be sent to another host.
  const isUsual = URL.parse(withScheme(host.env(variable)?.trim() ?? address))?.origin === url.origin;
  const token = (keys.token ?? (tokenVariable && isUsual && !user ? host.env(tokenVariable) : undefined))?.trim();
  const credentials = token || (user ? basic : undefined);
  host.secret(credentials);
  if (token && /[^ -~]/.test(token)) {
    throw new ToolError(
      "unavailable",
      `The token of ${service} contains a line break or an invalid character`,
      "Copy it again",
    );
  }
  return {
    service,
    url: url.origin + url.pathname.replace(/\/+$/, ""),
    headers: credentials ? { authorization: `${token ? "Bearer" : "Basic"} ${credentials}` } : {},
    ca: keys.ca && readCertificate(keys.ca),
  };
}

function withScheme(address: string): string {
  return address.includes("://") ? address : `http://${address}`;
}

/** Reads a PEM file, in the host. A missing file fails only its source, and not the whole program. */
export function readCertificate(file: string): string {
  try {
    return readSettingsFile(file);
  } catch (error) {
    throw new ToolError("unavailable", messageOf(error), "");
  }
}

/** The "host:port" of an HTTP address, in the form that a grant needs. */
export function hostAndPort(address: string): string {
  const { hostname, port, protocol } = new URL(address);
  return `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`;
}

/** Such as "Grafana at https://grafana.example.org". */
export function describe({ service, url }: Endpoint): string {
  return `${service} at ${url}`;
}

import { Buffer } from "node:buffer";
import { readSettingsFile } from "./config/layer.ts";
import { type ErrorCode, messageOf, ToolError } from "./errors.ts";
import { formatBytes, shorten } from "./format.ts";
import { readUpTo } from "./streams.ts";
import type { Context } from "./tool.ts";
import type { Host } from "./toolset.ts";

/** An HTTP service, as plain data for a sandbox. */
export interface Endpoint {
  /** What errors call it, such as "Prometheus". */
  service: string;
  /** The address with any base path, and no credentials or final slash. */
  url: string;
  headers: Record<string, string>;
  /** A private certificate authority, as PEM. */
  ca?: string;
}

/** One request. `path` is already encoded, and `json` becomes the body. */
export interface HttpRequest {
  path: string;
  method?: string;
  query?: Record<string, string | number | boolean | string[] | undefined>;
  headers?: Record<string, string>;
  body?: BodyInit;
  json?: unknown;
  /** How long the service may stay silent before its headers. */
  patienceMs?: number;
  /** The most that `fetchJson` reads. */
  maxBytes?: number;
}

/** The part of a tool's context that a request obeys. */
export type Deadline = Pick<Context, "signal" | "timeLeft">;

const PATIENCE_MS = 30_000;
// Leaves time to say which service was silent, before the host's own deadline says less.
const REPORTING_MS = 250;
const MAX_REPLY_BYTES = 32 * 1024 * 1024;

/** Makes an endpoint from a source's keys, in the host. `variable` is where an address can also come from. */
export function endpointFrom(
  { service, variable }: { service: string; variable: string },
  keys: { url?: string; user?: string; password?: string; token?: string; ca?: string },
  host: Host,
): Endpoint {
  const address = (keys.url ?? host.env(variable))?.trim();
  if (!address) {
    throw new ToolError("unavailable", `${service} has no address`, `Set ${variable}, or "url" in the config`);
  }
  const whole = address.includes("://") ? address : `http://${address}`;
  host.secretsIn(whole);
  const url = URL.parse(whole);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new ToolError("unavailable", `The address of ${service} is not an HTTP URL`, `Check ${variable}, or "url"`);
  }
  const user = keys.user ?? decodeURIComponent(url.username);
  const basic = Buffer.from(`${user}:${keys.password ?? decodeURIComponent(url.password)}`).toString("base64");
  const credentials = keys.token?.trim() || (user ? basic : undefined);
  host.secret(credentials);
  return {
    service,
    url: url.origin + url.pathname.replace(/\/+$/, ""),
    headers: credentials ? { authorization: `${keys.token ? "Bearer" : "Basic"} ${credentials}` } : {},
    ca: keys.ca && readCertificate(keys.ca),
  };
}

/** Reads a PEM file, in the host. A missing one fails its source, and not the program. */
export function readCertificate(file: string): string {
  try {
    return readSettingsFile(file);
  } catch (error) {
    throw new ToolError("unavailable", messageOf(error), "");
  }
}

/** The "host:port" of an HTTP address, as a grant wants it. */
export function hostAndPort(address: string): string {
  const { hostname, port, protocol } = new URL(address);
  return `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`;
}

const clients = new Map<string, Deno.HttpClient>();

function clientFor(ca = ""): Deno.HttpClient {
  // No connection is kept: one that a restart has closed would fail the next call, or have a change sent again.
  if (!clients.has(ca)) clients.set(ca, Deno.createHttpClient({ caCerts: ca ? [ca] : [], poolMaxIdlePerHost: 0 }));
  return clients.get(ca)!;
}

/** Sends a request once, and returns the reply whatever its status. */
export async function send(
  endpoint: Endpoint,
  request: HttpRequest,
  { signal, timeLeft }: Deadline,
): Promise<Response> {
  const { path, method, query = {}, json, patienceMs = PATIENCE_MS } = request;
  const url = new URL(endpoint.url + path);
  for (const [name, value] of Object.entries(query)) {
    for (const item of [value ?? []].flat()) url.searchParams.append(name, String(item));
  }
  const wait = Math.max(Math.min(patienceMs, timeLeft() - REPORTING_MS, 2 ** 31 - 1), 1);
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(), wait);
  try {
    return await fetch(url, {
      method,
      headers: {
        ...json !== undefined && { "content-type": "application/json" },
        ...endpoint.headers,
        ...request.headers,
      },
      body: json === undefined ? request.body : JSON.stringify(json),
      signal: AbortSignal.any([signal, silence.signal]),
      client: clientFor(endpoint.ca),
    });
  } catch (error) {
    if (!silence.signal.aborted) throw networkError(endpoint, error);
    const happened = `${describe(endpoint)} did not answer in ${Math.round(wait / 100) / 10} s`;
    throw new ToolError("timeout", happened, "Check that it is not stalled; a change may have been made all the same");
  } finally {
    clearTimeout(timer);
  }
}

/** Sends a request, and parses its reply. An error status, a page of HTML or an endless reply is a clear error. */
export async function fetchJson<Reply>(endpoint: Endpoint, request: HttpRequest, deadline: Deadline): Promise<Reply> {
  const response = await send(endpoint, request, deadline);
  if (!response.ok) throw await statusError(endpoint, response);
  const text = await readText(endpoint, response, request.maxBytes);
  try {
    return JSON.parse(text);
  } catch {
    const happened = `${describe(endpoint)} did not answer with JSON: ${gistOf(text)}`;
    throw new ToolError(
      "unavailable",
      happened,
      "Check the address and its base path, and any proxy or login in between",
    );
  }
}

/** The text of a reply, refused once it passes `maxBytes`. */
export async function readText(endpoint: Endpoint, response: Response, maxBytes = MAX_REPLY_BYTES): Promise<string> {
  const { bytes, truncated } = await readUpTo(response.body, maxBytes).catch((error) => {
    throw networkError(endpoint, error);
  });
  if (!truncated) return new TextDecoder().decode(bytes);
  throw new ToolError("too_large", `${describe(endpoint)} sent more than ${formatBytes(maxBytes)}`, "Ask for less");
}

/** The error for a status that is not a success, in the service's own words. */
export async function statusError(endpoint: Endpoint, response: Response): Promise<ToolError> {
  const { bytes } = await readUpTo(response.body, 64 * 1024).catch(() => ({ bytes: new Uint8Array() }));
  const words = gistOf(new TextDecoder().decode(bytes)) || response.statusText;
  const [code, remedy] = meaningOf(response.status);
  return new ToolError(code, `${describe(endpoint)} answered ${response.status}: ${words}`, remedy);
}

function meaningOf(status: number): [ErrorCode, string] {
  if (status === 401 || status === 403) return ["denied", "Check the token or password, and what it may do"];
  if (status === 404 || status === 410) return ["not_found", "Check the name, and the base path of the address"];
  if (status === 408 || status === 504) return ["timeout", "Ask for less, or try again later"];
  if (status === 413) return ["too_large", "Send less"];
  if (status === 429) return ["unavailable", "Wait a little, and call again"];
  if (status >= 400 && status < 500) return ["invalid_input", "Correct the arguments"];
  return ["unavailable", "Look at its log, and at any proxy in between"];
}

/** The message in a reply: a JSON error's, the words of a page, or the text itself. */
function gistOf(text: string): string {
  let words = text;
  try {
    const { message, error, detail } = JSON.parse(text);
    words = [message, error?.message, error, detail].find((part) => typeof part === "string") ?? text;
  } catch {
    if (/^\s*</.test(text)) words = `an HTML page, "${/<(?:title|h1)>([^<]*)/i.exec(text)?.[1] ?? "untitled"}"`;
  }
  // Cut between words: half of an echoed secret could not be masked.
  return shorten(words.replace(/\s+/g, " ").trim(), 600).replace(/\S*…$/, "…");
}

/** Says what a failed connection means. */
export function networkError(endpoint: Endpoint, error: unknown): ToolError {
  if (error instanceof ToolError) return error;
  const causes = [error, (error as Error)?.cause].filter(Boolean).map(messageOf).join(": ");
  const cause = causes.split(/\(Connect\): |\(SendRequest\): /).at(-1)!.replace(/ \(os error \d+\)/, "");
  if (/Requires net access/.test(causes)) {
    const other = /access to "([^"]+)"/.exec(causes)?.[1];
    return new ToolError(
      "denied",
      `${describe(endpoint)} redirects to ${other}`,
      "Configure the final address instead",
    );
  }
  const remedy = /certificate|UnknownIssuer/i.test(cause)
    ? `Check its certificate, or give the private authority's PEM file as "ca"`
    : "Check that it is running, and that the address is right";
  return new ToolError("unavailable", `${describe(endpoint)} cannot be reached (${cause})`, remedy);
}

function describe({ service, url }: Endpoint): string {
  return `${service} at ${url}`;
}

import { Buffer } from "node:buffer";
import { unescape } from "node:querystring";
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
  /** A client's certificate and its key, as PEM. */
  identity?: { cert: string; key: string };
  /** A Unix socket to talk through. `url` then only names the service in errors. */
  socket?: string;
}

/** One request. `path` is already encoded, and `json` becomes the body. */
export interface HttpRequest {
  path: string;
  method?: string;
  query?: Record<string, string | number | boolean | string[] | undefined>;
  headers?: Record<string, string>;
  body?: BodyInit;
  json?: unknown;
  /** Marks a POST that changes nothing. Any other that is cut off may have taken effect, and its error says so. */
  reads?: boolean;
  /** Has a redirect returned, and not followed. */
  keepsRedirect?: boolean;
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
const MAX_TIMER_MS = 2 ** 31 - 1;
const NEVER_SENT = /\(Connect\)|connect E[A-Z]+|Requires net access/;
const UNCONFIRMED = "The change may have been made all the same, so look before you repeat it";

/** Makes an endpoint from a source's keys, in the host. The variables are where an address and a token can come from. */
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
  // An unescaped "/", "?" or "#" in a password would pass the user's name off as the host.
  if (!url || !/^https?:$/.test(url.protocol) || (!url.username && /^\w+:\/\/[^/]*:.*@/.test(withScheme(address)))) {
    const remedy = `Check ${variable}, or "url"; a password is best given as "password"`;
    throw new ToolError("unavailable", `The address of ${service} is not an HTTP URL`, remedy);
  }
  const user = keys.user ?? unescape(url.username);
  const basic = Buffer.from(`${user}:${keys.password ?? unescape(url.password)}`).toString("base64");
  // A variable's token goes with the variable's address, and must not reach a source on another host.
  const isUsual = URL.parse(withScheme(host.env(variable)?.trim() ?? address))?.origin === url.origin;
  const token = (keys.token ?? (tokenVariable && isUsual && !user ? host.env(tokenVariable) : undefined))?.trim();
  const credentials = token || (user ? basic : undefined);
  host.secret(credentials);
  if (token && /[^ -~]/.test(token)) {
    throw new ToolError("unavailable", `The token of ${service} holds a line break or an odd letter`, "Copy it again");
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

/** A name as one segment of a path. Dots alone are refused, since a URL would climb by them. */
export function segment(name: string): string {
  if (/^\.{0,2}$/.test(name)) throw new ToolError("invalid_input", `"${name}" is not a name`, "Give the real one");
  return encodeURIComponent(name.toWellFormed());
}

const clients = new Map<string, Deno.HttpClient>();

function clientFor({ ca, identity }: Endpoint): Deno.HttpClient {
  const key = `${ca}${identity?.cert}`;
  // No connection is kept: one that a restart has closed would fail the next call, or have a change sent again.
  const options = { caCerts: ca ? [ca] : [], ...identity, poolMaxIdlePerHost: 0 };
  if (!clients.has(key)) clients.set(key, Deno.createHttpClient(options));
  return clients.get(key)!;
}

/** Sends a request once, and returns the reply whatever its status. */
export async function send(
  endpoint: Endpoint,
  request: HttpRequest,
  { signal, timeLeft }: Deadline,
): Promise<Response> {
  const { method = "GET", json, patienceMs = PATIENCE_MS } = request;
  const changes = !request.reads && method !== "GET" && method !== "HEAD";
  const left = Math.ceil(Math.max(Math.min(timeLeft() - REPORTING_MS, MAX_TIMER_MS), 1));
  const wait = Math.min(patienceMs, left);
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(), wait);
  const init = {
    method,
    headers: {
      ...json !== undefined && { "content-type": "application/json" },
      ...endpoint.headers,
      ...request.headers,
    },
    body: json === undefined ? request.body : JSON.stringify(json),
    // The last outlives the headers, so that a body that stalls is put down to its service too.
    signal: AbortSignal.any([signal, silence.signal, ...left < MAX_TIMER_MS ? [AbortSignal.timeout(left)] : []]),
    // Followed, a redirect would send a change again, or turn it into a GET that seems to succeed.
    redirect: changes || request.keepsRedirect ? "manual" as const : "follow" as const,
  };
  try {
    if (!endpoint.socket) {
      return await fetch(endpoint.url + targetOf(request), { ...init, client: clientFor(endpoint) });
    }
    const { fetchOverSocket } = await import("./http_socket.ts");
    return await fetchOverSocket(endpoint.socket, targetOf(request), init);
  } catch (error) {
    if (init.signal.aborted) throw silent(endpoint, `did not answer in ${Math.round(wait / 100) / 10} s`, changes);
    const { code, message } = networkError(endpoint, error);
    throw new ToolError(code, message, changes && !NEVER_SENT.test(causesOf(error)) ? UNCONFIRMED : "");
  } finally {
    clearTimeout(timer);
  }
}

function targetOf({ path, query = {} }: HttpRequest): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => [value ?? []].flat().map((item) => [name, `${item}`]));
  return pairs.length ? `${path}${path.includes("?") ? "&" : "?"}${new URLSearchParams(pairs)}` : path;
}

function silent(endpoint: Endpoint, how: string, changes = false): ToolError {
  const remedy = `Check that it is not stalled or overloaded${changes ? `. ${UNCONFIRMED}` : ""}`;
  return new ToolError("timeout", `${describe(endpoint)} ${how}`, remedy);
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

/** The body of a reply as it comes. One that breaks off or falls silent is a clear error. */
export async function* chunksOf(endpoint: Endpoint, response: Response): AsyncGenerator<Uint8Array> {
  const reader = response.body?.getReader();
  if (!reader) return;
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    while (true) {
      const silence = Promise.withResolvers<never>();
      timer = setTimeout(() => silence.reject(new DOMException("", "TimeoutError")), PATIENCE_MS);
      const { value, done } = await Promise.race([reader.read(), silence.promise]);
      clearTimeout(timer);
      if (done) return;
      yield value;
    }
  } catch (error) {
    throw networkError(endpoint, error);
  } finally {
    clearTimeout(timer);
    await reader.cancel().catch(() => {});
  }
}

/** The text of a reply, refused once it passes `maxBytes`. */
export async function readText(endpoint: Endpoint, response: Response, maxBytes = MAX_REPLY_BYTES): Promise<string> {
  const { bytes, truncated } = await readUpTo(chunksOf(endpoint, response), maxBytes);
  if (!truncated) return new TextDecoder().decode(bytes);
  throw new ToolError("too_large", `${describe(endpoint)} sent more than ${formatBytes(maxBytes)}`, "Ask for less");
}

/** The error for a status that is not a success, in the service's own words. */
export async function statusError(endpoint: Endpoint, response: Response): Promise<ToolError> {
  const { bytes } = await readUpTo(chunksOf(endpoint, response), 64 * 1024).catch(() => ({ bytes: new Uint8Array() }));
  const words = gistOf(new TextDecoder().decode(bytes)) || response.statusText;
  const [code, remedy] = meaningOf(response.status);
  const error = new ToolError(code, `${describe(endpoint)} answered ${response.status}: ${words}`, remedy);
  return Object.assign(error, { status: response.status, words });
}

/** The status and the service's words, if `statusError` made this error. */
export function refusalIn(error: unknown): { status?: number; words?: string } {
  return error instanceof ToolError ? error as { status?: number; words?: string } : {};
}

function meaningOf(status: number): [ErrorCode, string] {
  if (status >= 300 && status < 400) return ["unavailable", "Configure the address that it redirects to"];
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
  if ((error as Error)?.name === "TimeoutError") return silent(endpoint, "did not finish its answer in time");
  const causes = causesOf(error);
  const cause = causes.split(/\(Connect\): |\(SendRequest\): /).at(-1)!.replace(/ \(os error \d+\)/, "");
  if (/Requires net access/.test(causes)) {
    const other = /access to "([^"]+)"/.exec(causes)?.[1];
    return new ToolError(
      "denied",
      `${describe(endpoint)} redirects to ${other}`,
      "Configure the final address instead",
    );
  }
  return new ToolError("unavailable", `${describe(endpoint)} cannot be reached (${cause})`, remedyFor(cause));
}

function causesOf(error: unknown): string {
  return [error, (error as Error)?.cause].filter(Boolean).map(messageOf).join(": ");
}

function remedyFor(cause: string): string {
  if (/alert: (BadCertificate|CertificateRequired|UnknownCA)/.test(cause)) {
    return "It wants a client certificate from an authority that it trusts";
  }
  if (/certificate|UnknownIssuer/i.test(cause)) {
    return `Check its certificate, or give the private authority's PEM file as "ca"`;
  }
  if (/corrupt message|InvalidContentType/.test(cause)) return "It does not seem to speak TLS: try http://";
  if (/EACCES/.test(cause)) return "Join the group that owns the socket, and log in again";
  return "Check that it is running, and that the address is right";
}

/** Such as "Grafana at https://grafana.example.org". */
export function describe({ service, url }: Endpoint): string {
  return `${service} at ${url}`;
}

import { ToolError } from "#base/errors.ts";
import { type Deadline, MAX_TIMER_MS, waitBefore } from "#sdk/deadline.ts";
import { watchedBody } from "./body.ts";
import type { Endpoint } from "./endpoint.ts";
import { causesOf, networkError, silent, UNCONFIRMED } from "./network_errors.ts";

/** One request. `path` is already encoded, and `json` becomes the body. */
export interface HttpRequest {
  path: string;
  method?: string;
  query?: Record<string, string | number | boolean | string[] | undefined>;
  headers?: Record<string, string>;
  body?: BodyInit;
  json?: unknown;
  /** Marks a POST that changes nothing. If any other POST is cut off, its error says that it may have taken effect. */
  reads?: boolean;
  /** Returns a redirect instead of following it. */
  keepsRedirect?: boolean;
  /** How long the service may stay silent, before its headers or within its body. */
  idleTimeoutMs?: number;
  /** The most bytes that `fetchJson` reads. */
  maxBytes?: number;
}

/** A reply. Its body obeys the request's deadline, and must be read or cancelled. */
export interface HttpReply extends Pick<Response, "ok" | "status" | "statusText" | "headers"> {
  body: ReadableStream<Uint8Array>;
}

const IDLE_TIMEOUT_MS = 30_000;
const REPORTING_MS = 250;
const NEVER_SENT = /\(Connect\)|connect E[A-Z]+|Requires net access/;

/** Encodes a name as one segment of a URL's path. "." and ".." are refused, because they would change the path. */
export function segment(name: string): string {
  if (/^\.{0,2}$/.test(name)) throw new ToolError("invalid_input", `"${name}" is not a valid name`, "Check the name");
  return encodeURIComponent(name.toWellFormed());
}

const clients = new Map<string, Deno.HttpClient>();

function clientFor({ ca, identity }: Endpoint): Deno.HttpClient {
  const key = `${ca}${identity?.cert}`;
  // Connections are not reused. One that a restart has closed would fail the next call, or cause a change to be resent.
  const options = { caCerts: ca ? [ca] : [], ...identity, poolMaxIdlePerHost: 0 };
  if (!clients.has(key)) clients.set(key, Deno.createHttpClient(options));
  return clients.get(key)!;
}

/** Sends a request once, and returns the reply whatever its status. */
export async function send(endpoint: Endpoint, request: HttpRequest, deadline: Deadline): Promise<HttpReply> {
  const { method = "GET", json, idleTimeoutMs = IDLE_TIMEOUT_MS } = request;
  const changes = !request.reads && method !== "GET" && method !== "HEAD";
  const left = waitBefore(deadline, REPORTING_MS);
  const wait = Math.min(idleTimeoutMs, left);
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(), wait);
  // The timeout also covers reading the body.
  const timeUp = left < MAX_TIMER_MS ? [AbortSignal.timeout(left)] : [];
  const signal = AbortSignal.any([deadline.signal, silence.signal, ...timeUp]);
  const init = {
    method,
    headers: {
      ...json !== undefined && { "content-type": "application/json" },
      ...endpoint.headers,
      ...request.headers,
    },
    body: json === undefined ? request.body : JSON.stringify(json),
    signal,
    // Following a redirect would send a change again, or turn it into a GET that seems to succeed.
    redirect: changes || request.keepsRedirect ? "manual" as const : "follow" as const,
  };
  try {
    const { ok, status, statusText, headers, body } = endpoint.socket
      ? await (await import("./socket.ts")).fetchOverSocket(endpoint.socket, targetOf(request), init)
      : await fetch(endpoint.url + targetOf(request), { ...init, client: clientFor(endpoint) });
    const stream = body ?? ReadableStream.from<Uint8Array>([]);
    return { ok, status, statusText, headers, body: watchedBody(endpoint, stream, { signal, idleTimeoutMs }) };
  } catch (error) {
    if (signal.aborted) throw silent(endpoint, `did not answer in ${Math.round(wait / 100) / 10} s`, changes);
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

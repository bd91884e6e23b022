import { formatBytes } from "#base/format.ts";
import { readUpTo } from "#base/streams.ts";
import { CallRecord } from "#host/calls/call_record.ts";
import type { Catalog } from "#host/catalog/catalog.ts";
import { Tokens } from "#host/tokens.ts";
import { Allowance } from "./allowance.ts";
import { preflightResponse } from "./cors.ts";
import type { Member, Members } from "./members.ts";

/** The names, besides loopback's, under which the server may be reached and from which a browser may call it. */
export interface Admission {
  hosts: string[];
  origins: string[];
}

/** A request that may go on. `body` is undefined when it has none. */
export interface Admitted {
  member: Member;
  body: unknown;
}

/** How to make the first token. */
export const NO_TOKEN_YET = `No token has been made yet. Make one on the server with "toolbox token NAME".`;

const MAX_BODY_BYTES = 4 * 1024 * 1024;
const MAX_OPEN_REQUESTS = 64;
// Limits the records of refused requests. Otherwise anyone could flood the audit trail and rotate real calls out.
const RECORDED_REFUSALS_PER_MINUTE = 60;
const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];
const OUTCOMES = { 400: "invalid_input", 401: "denied", 403: "denied", 413: "too_large", 429: "unavailable" };

class Refusal extends Error {
  constructor(readonly status: keyof typeof OUTCOMES, message: string, readonly headers: HeadersInit = {}) {
    super(message);
  }
}

/** Decides which requests reach the MCP server: by Host, Origin, token, rate and size, in that order. */
export class Gate {
  readonly tokens: Tokens;
  #recorded = new Allowance(RECORDED_REFUSALS_PER_MINUTE);

  constructor(private server: Catalog, private members: Members, private admission: Admission) {
    this.tokens = new Tokens(server.config.places);
  }

  /** `completed` settles when the response has been sent, or the client has gone. */
  async admit(request: Request, completed: Promise<unknown>): Promise<Admitted | Response> {
    let member: Member | undefined;
    try {
      this.#checkNames(request.headers);
      if (request.method === "OPTIONS") return preflightResponse(request);
      member = this.#memberFor(request.headers);
      charge(member, 1, completed);
      const body = await readBody(request);
      // The older revisions allow a batch, each of whose messages counts.
      if (Array.isArray(body) && body.length > 1) charge(member, body.length - 1, completed);
      return { member, body };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { status, message, headers } = error;
      if (this.#recorded.take() === 0) {
        const call = { name: "http", arguments: { status }, declared: ["status"] };
        new CallRecord(member?.calls.catalog ?? this.server, call).end(OUTCOMES[status], []);
      }
      const code = status === 400 ? -32700 : -32000;
      return Response.json({ jsonrpc: "2.0", id: null, error: { code, message } }, { status, headers });
    }
  }

  /** Whether a page of this origin may call the server. */
  admitsOrigin(origin: string): boolean {
    const url = URL.parse(origin);
    const admits = (allowed: string): boolean =>
      allowed.includes("://") ? URL.parse(allowed)?.origin === url?.origin : hostnameOf(allowed) === url?.hostname;
    return Boolean(url?.hostname) && [...LOOPBACK, ...this.admission.origins].some(admits);
  }

  #checkNames(headers: Headers): void {
    const { hosts } = this.admission;
    const host = hostnameOf(headers.get("host") ?? "");
    if (!host || ![...LOOPBACK, ...hosts.map(hostnameOf)].includes(host)) {
      throw new Refusal(403, "This Host is not the server's. Start the server with --allow-host NAME to admit it.");
    }
    const origin = headers.get("origin");
    if (origin !== null && !this.admitsOrigin(origin)) {
      throw new Refusal(403, "This Origin is foreign. Start the server with --allow-origin ORIGIN to admit it.");
    }
  }

  #memberFor(headers: Headers): Member {
    const bearer = /^Bearer +(\S+)$/i.exec(headers.get("authorization") ?? "")?.[1];
    const token = this.tokens.verify(bearer ?? "");
    if (token) return this.members.of(token);
    const happened = bearer ? "The token is wrong or was revoked" : "The request has no token";
    const remedy = `Send "Authorization: Bearer TOKEN", with one that "toolbox token NAME" made on the server.`;
    throw new Refusal(401, `${happened}. ${remedy}`, { "WWW-Authenticate": `Bearer realm="toolbox"` });
  }
}

function hostnameOf(host: string): string | undefined {
  return URL.parse(host.includes("://") ? host : `http://${host}`)?.hostname;
}

function charge(member: Member, count: number, completed: Promise<unknown>): void {
  if (member.open + count > MAX_OPEN_REQUESTS) {
    const message = `A token may have ${MAX_OPEN_REQUESTS} calls under way. Let some finish, and call again.`;
    throw new Refusal(429, message, { "Retry-After": "1" });
  }
  const wait = member.allowance.take(count);
  if (wait > 0) {
    const message = `This token has passed the server's --rate-limit. Call again in ${wait} s.`;
    throw new Refusal(429, message, { "Retry-After": String(wait) });
  }
  member.open += count;
  completed.then(() => member.open -= count);
}

async function readBody(request: Request): Promise<unknown> {
  if (request.method !== "POST") return undefined;
  const message = `The body is past the limit of ${formatBytes(MAX_BODY_BYTES)}. Pass a file by its path.`;
  if (Number(request.headers.get("content-length")) > MAX_BODY_BYTES) throw new Refusal(413, message);
  try {
    const { bytes, truncated } = await readUpTo(request.body, MAX_BODY_BYTES);
    if (!truncated) return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw new Refusal(400, "The body is not whole JSON. Send one JSON-RPC message.");
  }
  throw new Refusal(413, message);
}

import { ToolError } from "#base/errors.ts";
import { formatBytes } from "#base/format.ts";
import { parseExactJson } from "#base/json.ts";
import { isSecretName } from "#base/secrets/names.ts";
import { type Endpoint, endpointFrom, hostAndPort, readText, segment, send, statusError } from "#clients/http/mod.ts";
import type { Declaration, Kind, Values } from "./declaration.ts";
import type { ToolKeys } from "./keys.ts";
import { mayBeAbsent } from "./parameters.ts";
import { pickFields } from "./pick.ts";
import { checkPlaces, fill, fillValue, placesIn } from "./template.ts";

/** A request whose host is fixed, and whose other parts are templates. */
interface Request extends Omit<NonNullable<ToolKeys["http"]>, "url" | "ca"> {
  endpoint: Endpoint;
  path: string;
  search: string;
}

const PARTS = /^(https?:\/\/[^/?#\\]+)([^?#]*)(\?[^#]*)?/i;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const MAX_REPLY_BYTES = 8 * 1024 * 1024;

function methodOf({ method, body }: Pick<Request, "method" | "body">): string {
  return method ?? (body ? "POST" : "GET");
}

/** Whether a declared request is a GET or a HEAD. */
export function isPlainRead(request: Pick<Request, "method" | "body">): boolean {
  return /^(GET|HEAD)$/.test(methodOf(request));
}

/** Checks a declared request, in the host. */
export function prepareHttp(declaration: Declaration): Request {
  const { name, keys: { params = {}, http }, host, fault } = declaration;
  const { url, ca, ...request } = http!;
  const method = methodOf(request);
  const [, origin = "", path = "", search = ""] = PARTS.exec(url.trim()) ?? [];
  const wrongUrl = (happened: string, remedy: string): Error => fault(["http", "url"], happened, remedy);
  if (placesIn(origin || url.split("/", 3).join("/")).some((place) => place in params)) {
    throw wrongUrl(`an argument would choose the host of ${name}`, "Write the host out, and put arguments after a /");
  }
  if (!URL.canParse(origin)) throw wrongUrl(`the url of ${name} is not an HTTP URL`, "Write it as https://host/path");
  checkPlaces(declaration, ["http"]);
  const optional = placesIn(path + search).find((place) => params[place] && mayBeAbsent(params[place]));
  if (optional) throw wrongUrl(`"${optional}" may be absent, so it cannot be in the url`, `Move it to "query"`);
  if (request.body && isPlainRead(request)) {
    throw fault(["http", "body"], `a ${method} request has no body`, `Set method = "POST", or use "query"`);
  }
  for (const [header, value] of Object.entries(request.headers ?? {})) {
    if (!HEADER_NAME.test(header) || (/^(x-forwarded-)?host$/i.test(header) && placesIn(value).length)) {
      throw fault(
        ["http", "headers", header],
        `${name} cannot set the header "${header}" in this way`,
        "Fix or remove it",
      );
    }
  }
  for (const [key, value] of Object.entries({ ...request.headers, ...request.query })) {
    if (isSecretName(key) && typeof value === "string") host.secret(value.replace(/^(Bearer|Basic|Token) +/i, ""));
  }
  const endpoint = endpointFrom({ service: `The service of ${name}`, variable: "http.url" }, { url: origin, ca }, host);
  return { ...request, method, endpoint, path, search };
}

/** A tool made from an HTTP request. */
export const http: Kind<Request, { status: number; body: unknown }> = {
  grant: ({ endpoint }) => ({ net: [hostAndPort(endpoint.url)] }),
  paged: "body",
  async run({ endpoint, method, path, search, query, headers, body, pick }, { values, changes }, context) {
    const response = await send(endpoint, {
      method,
      path: fill(path, values, oneSegment)! + fill(search, values, (text) => encodeURIComponent(text.toWellFormed())),
      query: fillValue(query, values) as Record<string, string>,
      headers: headersFor(headers ?? {}, values),
      json: fillValue(body, values),
      reads: !changes,
      idleTimeoutMs: Infinity,
    }, context);
    if (!response.ok) throw await statusError(endpoint, response);
    const { status } = response;
    const text = await readText(endpoint, response, MAX_REPLY_BYTES);
    if (text.includes("\0")) {
      return {
        status,
        body: `[About ${formatBytes(text.length)} of ${response.headers.get("content-type") ?? "binary data"}]`,
      };
    }
    const parsed = parseExactJson(text);
    if (parsed === undefined && pick && text) {
      const happened = `${endpoint.service} answered ${status}, but not with JSON, so no field can be picked`;
      throw new ToolError("unavailable", happened, "Check the url, and any proxy or login in between");
    }
    if (parsed === undefined) return { status, body: text };
    const picked = pick ? pickFields(parsed, pick) : parsed;
    const json = JSON.stringify(picked);
    // Only text can be paged, so long JSON is returned as text.
    return { status, body: json.length > context.maxChars ? json : picked };
  },
  render: ({ status, body }) => (typeof body === "string" ? body : JSON.stringify(body)) || `Done (HTTP ${status})`,
  check: ({ endpoint, method }) => `Sends ${method} to ${endpoint.url}; it was not tried`,
};

function oneSegment(text: string): string {
  // Some servers decode a slash before they resolve the dots.
  if (!text.split(/[/\\]/).includes("..")) return segment(text);
  throw new ToolError("invalid_input", `An argument in the path holds ".."`, "Give a plain name or id");
}

function headersFor(templates: Record<string, string>, values: Values): Record<string, string> {
  const headers = Object.entries(templates).flatMap(([name, template]) => {
    const value = fill(template, values)?.trim();
    if (value === undefined) return [];
    if (/^[\t -~]*$/.test(value)) return [[name.toLowerCase(), value]];
    throw new ToolError(
      "invalid_input",
      `The header ${name} would contain a line break or an invalid character`,
      "Use plain ASCII",
    );
  });
  return { accept: "application/json, */*;q=0.8", ...Object.fromEntries(headers) };
}

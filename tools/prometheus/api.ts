import { ToolError } from "#base/errors.ts";
import type { Context } from "#sdk";
import { describe, type Endpoint, fetchJson, type HttpRequest, refusalIn, unlessRefused } from "#clients/http/mod.ts";

/** A call to one Prometheus. */
export type Prometheus = Context<Endpoint>;

/** The envelope of every reply. */
export interface Reply<Data> {
  data: Data;
  warnings?: string[];
  infos?: string[];
}

/** The most names or label values that are fetched, where the server can be told so. */
export const MAX_VALUES = 50_000;

// Proxies refuse long URLs, but some allow only GET. So a query is sent by POST only above this length.
const MAX_GET_CHARS = 1_500;

/** Reads from the HTTP API. */
export async function get<Data>(
  prometheus: Prometheus,
  path: string,
  query: HttpRequest["query"] = {},
): Promise<Reply<Data>> {
  return unwrap(prometheus, await fetchJson(prometheus.settings, { path: `/api/v1/${path}`, query }, prometheus));
}

/** Evaluates PromQL. The server stops the query when the call's time is up. An error keeps the server's message. */
export async function evaluate<Data>(
  prometheus: Prometheus,
  path: "query" | "query_range",
  fields: { query: string } & Record<string, string | number>,
): Promise<Reply<Data>> {
  const left = prometheus.timeLeft();
  const query = { ...fields, ...Number.isFinite(left) && { timeout: Math.ceil(left / 1000) } };
  const form = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]));
  const how = fields.query.length > MAX_GET_CHARS ? { method: "POST", body: form, reads: true } : { query };
  try {
    // Nothing is sent until the query is done, and the server's own limit is two minutes.
    const request = { path: `/api/v1/${path}`, idleTimeoutMs: 125_000, ...how };
    return unwrap(prometheus, await fetchJson(prometheus.settings, request, prometheus));
  } catch (error) {
    throw queryError(error);
  }
}

function queryError(error: unknown): unknown {
  const { status, words = "" } = refusalIn(error);
  const narrow = "Ask for a shorter range or fewer series";
  if (/too many samples/.test(words)) return new ToolError("too_large", `Prometheus says: ${words}`, narrow);
  if (/query timed out/.test(words)) return new ToolError("timeout", `Prometheus says: ${words}`, narrow);
  if (status !== 400 && status !== 422 || !/parameter|pars|expression|match|vector|labelset/i.test(words)) return error;
  return new ToolError("invalid_input", `Prometheus says: ${words}`, "Correct the expression");
}

function unwrap<Data>({ settings }: Prometheus, reply: Reply<Data> & { status?: string }): Reply<Data> {
  if (reply?.status === "success") return reply;
  const happened = `${describe(settings)} did not answer as Prometheus does`;
  throw new ToolError("unavailable", happened, "Check the address and its base path");
}

/** The values of a label, in series that a selector matches since a time in Unix seconds. */
export async function labelValues(
  prometheus: Prometheus,
  label: string,
  { selector, start, limit = MAX_VALUES }: { selector?: string; start?: number; limit?: number } = {},
): Promise<string[]> {
  const query = { "match[]": selector, start, limit };
  return (await get<string[] | null>(prometheus, `label/${escapeLabel(label)}/values`, query)).data ?? [];
}

/** A label's name for a path. Prometheus 3 takes any name there, in its own escaping. */
function escapeLabel(label: string): string {
  if (/^[a-z_]\w*$/i.test(label)) return label;
  return `U__${label.replace(/[^a-z\d]/giu, (sign) => sign === "_" ? "__" : `_${sign.codePointAt(0)!.toString(16)}_`)}`;
}

/** Tries a query, for `toolbox doctor`. */
export async function checkPrometheus(prometheus: Prometheus): Promise<string> {
  await get(prometheus, "query", { query: "1" });
  // A server that implements only the query API has no build information.
  const build = await unlessRefused(get<{ version: string }>(prometheus, "status/buildinfo"));
  return `${describe(prometheus.settings)} answers queries${build ? `, version ${build.data.version}` : ""}`;
}

import { type ErrorCode, ToolError } from "#base/errors.ts";
import { formatBytes, shorten } from "#base/format.ts";
import { readUpTo } from "#base/streams.ts";
import type { Deadline } from "#sdk/deadline.ts";
import { describe, type Endpoint } from "./endpoint.ts";
import { type HttpReply, type HttpRequest, send } from "./request.ts";

const MAX_REPLY_BYTES = 32 * 1024 * 1024;
const MAX_REFUSAL_BYTES = 64 * 1024;

/**
 * Sends a request, and parses the JSON reply. An error status, an HTML page or an oversized reply throws a `ToolError`.
 */
export async function fetchJson<Reply>(endpoint: Endpoint, request: HttpRequest, deadline: Deadline): Promise<Reply> {
  const response = await send(endpoint, request, deadline);
  if (!response.ok) throw await statusError(endpoint, response);
  const text = new TextDecoder().decode(await readBytes(endpoint, response, request.maxBytes));
  try {
    return JSON.parse(text);
  } catch {
    const happened = `${describe(endpoint)} did not answer with JSON: ${messageIn(text)}`;
    throw new ToolError(
      "unavailable",
      happened,
      "Check the address and its base path, and any proxy or login in between",
    );
  }
}

/** The text of a reply, refused once it passes `maxBytes`. */
export async function readText(endpoint: Endpoint, response: HttpReply, maxBytes?: number): Promise<string> {
  return decodeReply(await readBytes(endpoint, response, maxBytes), response.headers);
}

/** The bytes of a reply as text, in the charset that its headers declare. */
export async function decodeReply(bytes: Uint8Array, headers: Headers): Promise<string> {
  const { decodeText, isCharset } = await import("#base/text.ts");
  const declared = /;\s*charset="?([^\s";,]+)/i.exec(headers.get("content-type") ?? "")?.[1];
  return decodeText(bytes, isCharset(declared) ? declared : undefined);
}

async function readBytes(endpoint: Endpoint, response: HttpReply, maxBytes = MAX_REPLY_BYTES): Promise<Uint8Array> {
  const { bytes, truncated } = await readUpTo(response.body, maxBytes);
  if (!truncated) return bytes;
  throw new ToolError("too_large", `${describe(endpoint)} sent more than ${formatBytes(maxBytes)}`, "Ask for less");
}

/** The error for a failure status, with the service's own message. Pass `text` if the body has already been read. */
export async function statusError(endpoint: Endpoint, response: HttpReply, text?: string): Promise<ToolError> {
  text ??= await readUpTo(response.body, MAX_REFUSAL_BYTES)
    .then(({ bytes }) => decodeReply(bytes, response.headers))
    .catch(() => "");
  const words = messageIn(text) || response.statusText;
  const [code, remedy] = meaningOf(response.status);
  const error = new ToolError(code, `${describe(endpoint)} answered ${response.status}: ${words}`, remedy);
  return Object.assign(error, { status: response.status, words });
}

/** The status and the service's message, if `statusError` made this error. */
export function refusalIn(error: unknown): { status?: number; words?: string } {
  return error instanceof ToolError ? error as { status?: number; words?: string } : {};
}

/** A request's result, or undefined if the service answers with an error. Use it for optional parts of a result. */
export async function unlessRefused<Reply>(request: Promise<Reply>): Promise<Reply | undefined> {
  try {
    return await request;
  } catch (error) {
    if (refusalIn(error).status === undefined) throw error;
  }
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

/** The message in a reply: that of a JSON error, the text of an HTML page, or the body itself. */
function messageIn(text: string): string {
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

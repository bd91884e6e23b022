import { Ollama } from "ollama/browser";
import { messageOf, ToolError } from "#base/errors.ts";
import { formatBytes, shorten } from "#base/format.ts";
import { type Deadline, waitBefore } from "#sdk/deadline.ts";
import { type Endpoint, type HttpReply, readText, send, statusError } from "../http/mod.ts";
import type { OllamaSettings } from "./config.ts";

const MAX_REPLY_BYTES = 64 * 1024 * 1024;
const REPORTING_MS = 400;

/** An error that Ollama itself returned. `words` is its message, such as "unsupported value: NaN". */
export class OllamaError extends ToolError {
  constructor(readonly status: number, readonly words: string) {
    const remedy = /memory/i.test(words) ? "Choose a smaller model, or free some memory" : "Look at Ollama's log";
    super(status === 400 ? "invalid_input" : "unavailable", `Ollama failed: ${shorten(words, 400)}`, remedy);
  }
}

/**
 * Runs `work` with a client whose requests stop on a cancel, at the deadline and when `work` ends.
 * Whatever goes wrong is a `ToolError`, and an `OllamaError` if Ollama said so itself. Load this with `import()`.
 */
export async function withOllama<Result>(
  settings: OllamaSettings,
  deadline: Deadline,
  work: (ollama: Ollama) => Promise<Result>,
): Promise<Result> {
  if ("problem" in settings) throw ToolError.from(settings.problem);
  const { endpoint } = settings;
  const wait = waitBefore(deadline, REPORTING_MS);
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), wait);
  const signal = AbortSignal.any([deadline.signal, stop.signal]);
  const fetch = (url: unknown, init?: RequestInit): Promise<Response> =>
    exchange(endpoint, { ...init, signal }, String(url).replace(/^.*(?=\/api\/)/, ""));
  try {
    return await work(new Ollama({ host: endpoint.url, fetch }));
  } catch (error) {
    if (!stop.signal.aborted) throw explain(error, endpoint);
    const happened = `Ollama at ${endpoint.url} did not finish in ${Math.ceil(wait / 1000)} s`;
    throw new ToolError("timeout", happened, `Run "ollama ps" to see whether it is busy, or on the CPU`);
  } finally {
    clearTimeout(timer);
    stop.abort();
  }
}

async function exchange(
  endpoint: Endpoint,
  init: RequestInit & { signal: AbortSignal },
  path: string,
): Promise<Response> {
  const { method, body, signal } = init;
  const request = { path, method, body: body ?? undefined, headers: { "content-type": "application/json" } };
  // A model that is loading sends no headers for minutes, so only the deadline counts.
  const response = await send(endpoint, { ...request, idleTimeoutMs: Infinity }, { signal, timeLeft: () => Infinity })
    .catch((error) => Promise.reject(withStartAdvice(error)));
  if (!response.ok) throw await refusal(endpoint, response);
  if (/html/i.test(response.headers.get("content-type") ?? "")) throw notOllama(endpoint, "an HTML page");
  return new Response(response.body.pipeThrough(sizeLimit(endpoint)));
}

function withStartAdvice(error: ToolError): ToolError {
  const advice = `Start it with "ollama serve" (see https://ollama.com/download), or set OLLAMA_URL to where it runs.`;
  return ToolError.from({ code: error.code, message: error.message.replace(/Check that it is running.*/, advice) });
}

async function refusal(endpoint: Endpoint, response: HttpReply): Promise<ToolError> {
  const { status } = response;
  const text = await readText(endpoint, response);
  const words = await Promise.try(() => JSON.parse(text).error).catch(() => undefined);
  const isAboutAccess = status === 401 || status === 403;
  if (typeof words === "string" && !isAboutAccess) return new OllamaError(status, words);
  const error = await statusError(endpoint, response, text);
  // A proxy's 404 or 400 says nothing about the call's arguments.
  return isAboutAccess ? error : ToolError.from({ code: "unavailable", message: error.message });
}

/** Limits the size of a reply, because Ollama's client would buffer a line of any length. */
function sizeLimit(endpoint: Endpoint): TransformStream<Uint8Array, Uint8Array> {
  let size = 0;
  return new TransformStream({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MAX_REPLY_BYTES) throw notOllama(endpoint, `more than ${formatBytes(MAX_REPLY_BYTES)}`);
      output.enqueue(chunk);
    },
  });
}

function explain(error: unknown, endpoint: Endpoint): unknown {
  if (error instanceof SyntaxError) return notOllama(endpoint, "something that is not JSON");
  // The client throws a plain Error when Ollama reports one in the middle of a stream.
  return error instanceof Error && error.constructor === Error ? new OllamaError(500, messageOf(error)) : error;
}

function notOllama({ url }: Endpoint, answer: string): ToolError {
  const remedy = "Check that OLLAMA_URL names Ollama itself, and not a proxy's login page or a web interface";
  return new ToolError("unavailable", `${url} answered with ${answer}, which is not what Ollama sends`, remedy);
}

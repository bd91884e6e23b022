// Deno's fetch can use a Unix socket too, but only with a grant for some host, which the sandbox should not have.
import { Agent, type IncomingMessage, request } from "node:http";
import { Readable } from "node:stream";

/** The options of a request over a Unix socket. */
export interface SocketRequest {
  method: string;
  headers: Record<string, string>;
  body?: BodyInit;
  signal: AbortSignal;
}

const BODILESS = [204, 205, 304];

// The socket may lead to an ssh login, which is slow to repeat, so connections are kept. A closed one is dropped.
const kept = new Agent({ keepAlive: true, maxSockets: 1 });

/** Sends one HTTP request through a Unix socket. */
export async function fetchOverSocket(socketPath: string, path: string, init: SocketRequest): Promise<Response> {
  const { method, headers, signal } = init;
  const body = init.body === undefined ? undefined : await new Response(init.body).bytes();
  signal.throwIfAborted();
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    let incoming: IncomingMessage | undefined;
    const outgoing = request({ socketPath, path, method, headers, agent: kept }, (reply) => resolve(incoming = reply));
    const abort = (): void => {
      (incoming ?? outgoing).destroy(signal.reason);
      reject(signal.reason);
    };
    signal.addEventListener("abort", abort);
    outgoing.on("close", () => signal.removeEventListener("abort", abort)).on("error", reject).end(body);
  });
  const status = reply.statusCode!;
  if (BODILESS.includes(status)) reply.resume();
  const stream = BODILESS.includes(status) ? null : Readable.toWeb(reply) as ReadableStream<Uint8Array>;
  return new Response(stream, { status, statusText: reply.statusMessage });
}

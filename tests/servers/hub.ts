// A model hub on loopback.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { OCR_MODEL } from "../models.ts";

/** The content of one of the OCR model's files. */
export const bytesOf = ({ name }) => readFileSync(join(OCR_MODEL, name));

/** Serves files by name, with ranges. `fault` may answer in its place. */
export function startHub(contentOf, fault = (_) => undefined) {
  const requests = [];
  const stop = new AbortController();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, signal: stop.signal, onListen() {} }, (request) => {
    const { pathname } = new URL(request.url);
    const start = Number(/\d+/.exec(request.headers.get("range") ?? "0")[0]);
    const whole = contentOf({ name: basename(pathname) });
    const range = { "content-range": `bytes ${start}-${whole.length - 1}/${whole.length}` };
    const send = (body) => new Response(body, start ? { status: 206, headers: range } : {});
    requests.push([pathname, start]);
    return fault({ whole, start, send, count: requests.length }) ?? send(whole.subarray(start));
  });
  return { url: `http://127.0.0.1:${server.addr.port}`, requests, [Symbol.dispose]: () => stop.abort() };
}

/** A body that sends some bytes, and then ends or hangs. */
export const partOf = (bytes, { hangs = false } = {}) =>
  new ReadableStream({ start: (body) => (body.enqueue(bytes), hangs || body.close()) });

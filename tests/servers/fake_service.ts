// An HTTP service that cannot be installed, played in the test's own process. It stops and stalls as a ServerProcess does.
import { freePort } from "../harness.ts";

/** Answers with JSON, a Response, or undefined for a 404. */
type Handler = (request: { method: string; path: string; query: Record<string, string>; body?: unknown }) => unknown;

export class FakeService {
  port = freePort();
  url = `http://127.0.0.1:${this.port}`;
  token = "service-token-6f02b9";
  #server?: Deno.HttpServer;
  #awake: Promise<unknown> = Promise.resolve();

  constructor(private handle: Handler) {
    this.start();
  }

  start() {
    this.#server = Deno.serve({ hostname: "127.0.0.1", port: this.port, onListen() {} }, async (request) => {
      const text = await request.text();
      await this.#awake;
      if (request.headers.get("authorization") !== `Bearer ${this.token}`) {
        return Response.json({ message: "request was not authenticated" }, { status: 401 });
      }
      const { pathname: path, searchParams } = new URL(request.url);
      const query = Object.fromEntries(searchParams);
      const reply = await this.handle({
        method: request.method,
        path,
        query,
        body: text ? JSON.parse(text) : undefined,
      });
      if (reply instanceof Response) return reply;
      return Response.json(reply ?? { message: "Not found" }, { status: reply ? 200 : 404 });
    });
  }

  stop() {
    return this.#server!.shutdown();
  }

  async restart() {
    await this.stop();
    this.start();
  }

  stall() {
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#awake = promise;
    return { [Symbol.dispose]: resolve };
  }

  [Symbol.asyncDispose]() {
    return this.stop();
  }
}

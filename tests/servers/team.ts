// `toolbox serve --http` on a test's machine.
import assert from "node:assert/strict";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { type Machine, Session, until } from "../harness.ts";

export class TeamServer {
  url: URL;
  log = "";
  #sessions: Session[] = [];
  #read: Promise<void>;
  /** Deno no longer aborts a fetch once its Response is garbage-collected, and the SDK keeps only the body. */
  #responses: Response[] = [];

  private constructor(public child: Deno.ChildProcess) {
    const write = (text: string) => void (this.log += text);
    this.#read = child.stderr.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
  }

  /** Starts one on a free port. Use `await using`. */
  static async start(machine: Machine, flags: string[] = []) {
    const server = new TeamServer(
      machine.spawn(["serve", "--structured", "--http", "0", ...flags], { stdout: "null" }),
    );
    server.url = new URL(await until(() => /http:\S+\/mcp/.exec(server.log)?.[0], "the server's address"));
    return server;
  }

  async connect(token: string, options = {}) {
    const requestInit = { headers: { Authorization: `Bearer ${token}` } };
    const fetchAndKeep = async (url, init) => {
      const response = await fetch(url, init);
      this.#responses.push(response);
      return response;
    };
    const transport = new StreamableHTTPClientTransport(this.url, { requestInit, fetch: fetchAndKeep });
    const session = new Session(transport, options);
    this.#sessions.push(session);
    await session.client.connect(session.transport);
    return session;
  }

  /** Posts one message, by default a ping, and reads the whole reply. */
  async post(token?: string, { body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" }), headers = {} } = {}) {
    const usual = { "Content-Type": "application/json", Accept: "application/json, text/event-stream" };
    const all = { ...usual, ...token && { Authorization: `Bearer ${token}` }, ...headers };
    const response = await fetch(this.url, { method: "POST", body, headers: all });
    return { status: response.status, headers: response.headers, text: await response.text() };
  }

  async [Symbol.asyncDispose]() {
    await Promise.all(this.#sessions.map(({ client }) => client.close()));
    await Promise.try(() => this.child.kill()).catch(() => {});
    await Promise.all([this.child.status, this.#read]);
  }
}

/** Makes a token, and returns it. */
export async function makeToken(machine: Machine, name: string, ...flags: string[]) {
  const { code, stdout, stderr } = await machine.run(["token", name, ...flags]);
  assert.equal(code, 0, stderr);
  return stdout.trimEnd();
}

/** A loopback server that answers nothing until `release` is called, for the probe's `wait`. */
export function holdingServer() {
  const { promise, resolve } = Promise.withResolvers<void>();
  const held = { asked: 0, release: resolve };
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => {
    held.asked++;
    return promise.then(() => new Response("released"));
  });
  return Object.assign(held, { port: server.addr.port, [Symbol.asyncDispose]: () => (resolve(), server.shutdown()) });
}

import { setTimeout as sleep } from "node:timers/promises";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { messageOf, ToolError, UsageError } from "#base/errors.ts";
import type { Catalog } from "#host/catalog/catalog.ts";
import { createServer, type ServerOptions } from "../mcp/server.ts";
import { readableBy } from "./cors.ts";
import { type Admission, Gate, NO_TOKEN_YET } from "./gate.ts";
import { type Member, Members } from "./members.ts";

/** Where to listen, as `[HOST:]PORT`, and whom to admit. `rateLimit` is each token's requests a minute. */
export interface HttpOptions extends ServerOptions, Admission {
  address: string;
  rateLimit: number;
}

const LAST_REPLIES_MS = 1_000;

/** Serves stateless streamable HTTP until a signal, and then until the running calls have been answered. */
export async function serveOverHttp(catalog: Catalog, options: HttpOptions): Promise<void> {
  const { host, port } = parseAddress(options.address);
  const log = (text: string): void => console.error(`toolbox: ${catalog.config.masker.text(text)}`);
  const members = new Members(catalog, options.rateLimit);
  const gate = new Gate(catalog, members, { ...options, hosts: [host, ...options.hosts] });
  const mcp = createMcpHandler(({ authInfo }) => {
    const { calls, cancellations } = authInfo!.extra!.member as Member;
    return createServer(calls, { ...options, watchCancel: (id) => cancellations.watch(id) });
  }, { onerror: (error) => log(error.message) });

  const answer = async (request: Request, { completed }: Deno.ServeHandlerInfo): Promise<Response> => {
    const path = URL.parse(request.url)?.pathname;
    if (path === "/healthz") return new Response("ok\n");
    if (path !== "/mcp") return new Response("Not found. MCP is served at /mcp.\n", { status: 404 });
    const admitted = await gate.admit(request, completed.catch(() => {}));
    if (admitted instanceof Response) return admitted;
    const authInfo = { token: "", clientId: "", scopes: [], extra: { member: admitted.member } };
    admitted.member.cancellations.notice(admitted.body);
    return await mcp.fetch(request, { authInfo, parsedBody: admitted.body });
  };
  const server = listen(host, port, async (request, info) => {
    const origin = request.headers.get("origin");
    const response = await answer(request, info);
    return origin !== null && gate.admitsOrigin(origin) ? readableBy(origin, response) : response;
  });
  const signalled = new Promise<void>((stop) => {
    for (const signal of ["SIGINT", "SIGTERM"] as const) Deno.addSignalListener(signal, stop);
  });
  log(`serving MCP at http://${host}:${server.addr.port}/mcp`);
  if (gate.tokens.list().length === 0) log(NO_TOKEN_YET);

  await signalled;
  await Promise.race([server.shutdown(), untilQuiet(members)]);
  await mcp.close();
  await members.close();
}

function parseAddress(address: string): { host: string; port: number } {
  const [, host = "127.0.0.1", port] = /^(?:(\[[\da-f:.]+\]|[\w.-]+):)?(\d{1,5})$/i.exec(address) ?? [];
  if (Number(port) <= 65_535) return { host, port: Number(port) };
  throw new UsageError(
    `--http cannot be "${address}"`,
    "Give a port, or an address such as 0.0.0.0:8080 or [::1]:8080",
  );
}

function listen(host: string, port: number, answer: Deno.ServeHandler): Deno.HttpServer<Deno.NetAddr> {
  try {
    return Deno.serve({ hostname: host.replace(/^\[|\]$/g, ""), port, onListen() {} }, answer);
  } catch (error) {
    const happened = `toolbox cannot listen on ${host}:${port} (${messageOf(error)})`;
    throw new ToolError("unavailable", happened, "Give --http another port, or an address of this machine");
  }
}

/** A client that only holds a stream open must not keep the server from stopping. */
async function untilQuiet(members: Members): Promise<void> {
  for (let quiet = 0; quiet < 2; quiet = members.busy ? 0 : quiet + 1) await sleep(LAST_REPLIES_MS);
}

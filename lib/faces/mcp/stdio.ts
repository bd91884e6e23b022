import process from "node:process";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { formatBytes } from "#base/format.ts";
import { findProject } from "#base/places.ts";
import { Calls } from "#host/calls/call.ts";
import type { Catalog } from "#host/catalog/catalog.ts";
import { ClientProject } from "./client_project.ts";
import { MAX_MESSAGE_BYTES, withoutLongLines } from "./long_lines.ts";
import { createServer, type ServerOptions } from "./server.ts";

const INVALID_REQUEST = -32600;

/** Serves one client, of any protocol revision, until it closes stdin or the process is told to stop. */
export async function serveOverStdio(
  catalogIn: (clientRoots: string[]) => Promise<Catalog>,
  options: ServerOptions,
): Promise<void> {
  const catalog = await catalogIn([]);
  const calls = new Calls(catalog);
  const onerror = (error: Error): void => console.error(`toolbox: ${catalog.config.masker.text(error.message)}`);
  const message = `ERROR: The message is past the limit of ${
    formatBytes(MAX_MESSAGE_BYTES)
  }. Pass long content as a file.`;
  const lines = withoutLongLines((id) =>
    transport.send({ jsonrpc: "2.0", id, error: { code: INVALID_REQUEST, message } }).catch(onerror)
  );
  const transport = new StdioServerTransport(process.stdin.pipe(lines), process.stdout, {
    maxBufferSize: MAX_MESSAGE_BYTES,
  });
  const hasProject = catalog.options.project !== undefined || findProject() !== undefined;
  const client = hasProject ? undefined : new ClientProject(calls, catalogIn, onerror);
  const follow = client?.follow.bind(client);
  const connection = serveStdio(() => createServer(calls, { ...options, follow }), { onerror, transport });
  await new Promise<void>((stop) => {
    process.stdin.once("close", stop).once("end", stop);
    for (const signal of ["SIGINT", "SIGTERM"] as const) Deno.addSignalListener(signal, stop);
  });
  await connection.close();
  await (client ?? calls).close();
}

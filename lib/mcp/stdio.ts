import process from "node:process";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { Calls } from "../call.ts";
import type { Catalog } from "../catalog.ts";
import { createServer, type ServerOptions } from "./server.ts";

/** Serves one client, of any protocol revision, until it closes stdin or the process is told to stop. */
export async function serveOverStdio(catalog: Catalog, options: ServerOptions): Promise<void> {
  const calls = new Calls(catalog);
  const onerror = (error: Error): void => console.error(`toolbox: ${catalog.config.masker.text(error.message)}`);
  const connection = serveStdio(() => createServer(calls, options), { onerror });
  await new Promise<void>((stop) => {
    process.stdin.once("close", stop).once("end", stop);
    for (const signal of ["SIGINT", "SIGTERM"] as const) Deno.addSignalListener(signal, stop);
  });
  await connection.close();
  await calls.close();
}

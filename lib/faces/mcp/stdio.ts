import process from "node:process";
import type { Readable } from "node:stream";
import type { JSONRPCMessage, Server } from "@modelcontextprotocol/server";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { formatBytes } from "#base/format.ts";
import { findProject } from "#base/places.ts";
import { Calls } from "#host/calls/call.ts";
import type { Catalog } from "#host/catalog/catalog.ts";
import { ClientProject } from "./client_project.ts";
import { MAX_MESSAGE_BYTES, withoutLongLines } from "./long_lines.ts";
import { inputsOf, Recorder } from "./opening/recorder.ts";
import type { Replayed } from "./opening/replay.ts";
import { createServer, type ServerOptions } from "./server.ts";

const INVALID_REQUEST = -32600;

/** Serves one client, of any protocol revision, until it closes stdin or the process is told to stop. */
export async function serveOverStdio(
  catalogIn: (clientRoots: string[]) => Promise<Catalog>,
  { replayed, ...options }: ServerOptions & { replayed?: Replayed },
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
  if (replayed) lines.write(replayed.received);
  const hasProject = catalog.options.project !== undefined || findProject() !== undefined;
  const client = hasProject ? undefined : new ClientProject(calls, catalogIn, onerror);
  const follow = client?.follow.bind(client);
  let server: Server | undefined;
  // The tools of a server that follows its client's roots depend on more than a recording can check.
  const inputs = hasProject ? inputsOf(catalog) : undefined;
  const recorder = new Recorder(inputs, replayed, () => server?.sendToolListChanged().catch(onerror));
  const transport = new RecordedTransport(process.stdin.pipe(lines), recorder);
  const connection = serveStdio(() => server = createServer(calls, { ...options, follow, listMayChange: true }), {
    onerror,
    transport,
  });
  await new Promise<void>((stop) => {
    process.stdin.once("close", stop).once("end", stop);
    for (const signal of ["SIGINT", "SIGTERM"] as const) Deno.addSignalListener(signal, stop);
  });
  await connection.close();
  await Promise.all([(client ?? calls).close(), recorder.saved]);
}

/** The SDK's transport, with each message shown to a recorder. */
class RecordedTransport extends StdioServerTransport {
  constructor(input: Readable, private recorder: Recorder) {
    super(input, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES });
  }

  override start(): Promise<void> {
    const handle = this.onmessage;
    this.onmessage = (message) => {
      this.recorder.received(message);
      handle?.(message);
    };
    return super.start();
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    if (this.recorder.shouldSend(message)) await super.send(message);
  }
}

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { messageOf } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import { VERSION } from "#base/version.ts";
import { pickVariables } from "#host/config/find_program.ts";

/** How a client reaches a server. */
export type Launch = { command: string; args: string[]; cwd: string } | { url: URL; token: string };

// These are added to the SDK's few default variables. Some clients pass a server little more than that.
const VARIABLES = ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "TMPDIR"];
const TIMEOUT_MS = 30_000;

/** Connects as a client would, and counts the tools on offer. A failure carries what the server complained of. */
export async function countTools(launch: Launch): Promise<number> {
  const client = new Client({ name: "toolbox install", version: VERSION });
  const transport = "url" in launch
    ? new StreamableHTTPClientTransport(launch.url, {
      requestInit: { headers: { Authorization: `Bearer ${launch.token}` } },
    })
    : new StdioClientTransport({ ...launch, env: pickVariables(VARIABLES), stderr: "pipe" });
  let complaint = "";
  if ("stderr" in transport) transport.stderr?.on("data", (chunk: unknown) => complaint += chunk);
  try {
    await client.connect(transport, { timeout: TIMEOUT_MS });
    return (await client.listTools(undefined, { timeout: TIMEOUT_MS })).tools.length;
  } catch (error) {
    const message = complaint.trim() || messageOf(error);
    throw new Error(shorten("token" in launch ? message.replaceAll(launch.token, "***") : message, 500));
  } finally {
    await client.close();
  }
}

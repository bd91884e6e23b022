import { ToolError } from "#base/errors.ts";
import type { Context } from "#sdk";
import {
  describe,
  fetchJson,
  type HttpReply,
  type HttpRequest,
  refusalIn,
  send,
  statusError,
} from "#clients/http/mod.ts";
import type { Engine } from "./source.ts";
import { SSH_FAILED } from "./ssh_bridge.ts";

/** A call to one daemon. */
export type Docker = Context<Engine>;

const SSH_REMEDIES: [RegExp, string][] = [
  [/host key/i, "Connect once with ssh to check the host's key, and keep it in known_hosts"],
  [/Permission denied \(|authentication fail/i, "Check the user, and add a key with ssh-add: no password can be typed"],
  [/docker: (command )?not found/, "Install Docker's client there, on the PATH of a login without a terminal"],
  [/permission denied/, "Add that user to the group docker there"],
  [/dial unix|Docker daemon/, "Check that Docker is running there"],
];

// Paths have no API version, so each daemon uses its own. No single version works for both old and new daemons.

/** Reads from the Engine API. */
export function get<Reply>(docker: Docker, path: string, query?: HttpRequest["query"]): Promise<Reply> {
  return reaching(docker, () => fetchJson(docker.settings, { path, query }, docker));
}

/** Sends a request, and returns its reply if that is a success or "not modified". */
export function open(docker: Docker, request: HttpRequest): Promise<HttpReply> {
  return reaching(docker, async () => {
    const response = await send(docker.settings, request, docker);
    if (!response.ok && response.status !== 304) throw await statusError(docker.settings, response);
    return response;
  });
}

async function reaching<Reply>({ settings, ask }: Docker, request: () => Promise<Reply>): Promise<Reply> {
  if (settings.ssh) await ask(settings.socket);
  try {
    return await request();
  } catch (error) {
    const { status, words = "" } = refusalIn(error);
    if (status === 400 && /HTTP request to an HTTPS/.test(words)) {
      throw new ToolError("unavailable", `${describe(settings)} wants TLS`, `Give "ca", "cert" and "key"`);
    }
    if (status !== SSH_FAILED) throw error;
    const remedy = SSH_REMEDIES.find(([sign]) => sign.test(words))?.[1] ?? "Check that ssh can log in there unaided";
    const code = /permission denied|host key/i.test(words) ? "denied" : "unavailable";
    throw new ToolError(code, `${describe(settings)} cannot be reached (ssh: ${words.replace(/^ssh: /, "")})`, remedy);
  }
}

/** Asks the daemon's version, for `toolbox doctor`. */
export async function checkDocker(docker: Docker): Promise<string> {
  const { Version, ApiVersion } = await get<{ Version: string; ApiVersion: string }>(docker, "/version");
  return `${describe(docker.settings)} is version ${Version}, with API ${ApiVersion}`;
}

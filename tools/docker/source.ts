import { tmpdir } from "node:os";
import { join } from "node:path";
import { unescape } from "node:querystring";
import { ToolError } from "#base/errors.ts";
import { absolutePath, realPath } from "#base/paths.ts";
import { configPath, type Host, type InputOf, sourceKeys } from "#sdk";
import type { Program } from "#sdk/programs.ts";
import { type Endpoint, endpointFrom, readCertificate } from "#clients/http/mod.ts";
import { certificatesIn, currentContext, localSocket } from "./contexts.ts";

/** A Docker daemon. With `ssh`, its socket is one that the host bridges to that command. */
export interface Engine extends Endpoint {
  ssh?: { program: Program; args: string[] };
}

/** The keys of a `[docker.NAME]` table. */
export const dockerKeys = {
  ...sourceKeys,
  cert: configPath.optional().describe("A PEM file with the client's certificate"),
  key: configPath.optional().describe("A PEM file with the client's key"),
};

type Keys = InputOf<typeof dockerKeys>;

const SERVICE = "Docker";
// No user can answer a prompt for a password or a host key, and a dead connection must not hang for ever.
const SSH_OPTIONS = ["BatchMode=yes", "ConnectTimeout=20", "ServerAliveInterval=15", "ClearAllForwardings=yes"];

/** Reads a source's address, in the forms that Docker's own client takes. */
export function resolveEngine(given: Keys, host: Host): Engine {
  // As in Docker's client, DOCKER_HOST wins over a context.
  const keys = { ...!given.url && !host.env("DOCKER_HOST") && currentContext(host), ...given };
  const address = (keys.url ?? host.env("DOCKER_HOST"))?.trim() || localSocket(host);
  const scheme = /^(\w+):\/\//.exec(address)?.[1].toLowerCase() ?? (/^[/~]/.test(address) ? "unix" : "tcp");
  const rest = address.replace(/^\w+:\/\//, "");
  if (scheme === "ssh") return overSsh(`ssh://${rest}`, host);
  if (/^(tcp|https?)$/.test(scheme)) return overTcp({ scheme, rest }, keys, host);
  if (scheme !== "unix") throw wrongAddress("is of a kind that is not supported");
  return { service: SERVICE, url: `unix://${rest}`, headers: {}, socket: realPath(absolutePath(rest)) };
}

function overTcp({ scheme, rest }: { scheme: string; rest: string }, keys: Keys, host: Host): Engine {
  const { ca, cert, key } = { ...keys.url === undefined && usualCertificates(host), ...keys };
  if (!cert !== !key) throw new ToolError("unavailable", `Docker's "cert" and "key" go together`, "Give both");
  const isSecure = Boolean(ca ?? cert) || (keys.url === undefined && host.env("DOCKER_TLS_VERIFY") !== undefined);
  const [, authority, path] = /^([^/]*)(.*)$/s.exec(rest)!;
  const port = /:\d+$/.test(authority) ? "" : isSecure ? ":2376" : ":2375";
  const url = scheme === "tcp" ? `${isSecure ? "https" : "http"}://${authority}${port}${path}` : `${scheme}://${rest}`;
  return {
    ...endpointFrom({ service: SERVICE, variable: "DOCKER_HOST" }, { ...keys, url, ca }, host),
    identity: cert && key ? { cert: readCertificate(cert), key: readCertificate(key) } : undefined,
  };
}

/** The files that Docker's client would use. They go with DOCKER_HOST, and with no other address. */
function usualCertificates(host: Host): Pick<Keys, "ca" | "cert" | "key"> {
  if (!host.env("DOCKER_TLS_VERIFY") && !host.env("DOCKER_TLS")) return {};
  return certificatesIn(absolutePath(host.env("DOCKER_CERT_PATH") ?? "~/.docker"));
}

function overSsh(address: string, host: Host): Engine {
  host.secretsIn(address);
  const url = URL.parse(address);
  if (url?.password) throw wrongAddress("has a password, which ssh does not take that way");
  const [user, name] = [unescape(url?.username ?? ""), url?.hostname.replace(/^\[|\]$/g, "") ?? ""];
  const path = url?.pathname.replace(/\/$/, "") ?? "";
  // ssh hands the path to a shell, and may put the names into a ProxyCommand.
  if (!url || !/^[\w:][\w.:-]*$/.test(name) || !/^(\w[\w.@-]*)?$/.test(user) || !/^[\w./-]*$/.test(path)) {
    throw wrongAddress("is not a plain ssh address");
  }
  const program = host.program("ssh", ["SSH_AUTH_SOCK", "KRB5CCNAME", "XDG_RUNTIME_DIR"]);
  if (!program) throw new ToolError("unavailable", `${address} needs ssh, which is not on PATH`, "Install OpenSSH");
  const args = [
    "-T",
    ...SSH_OPTIONS.flatMap((option) => ["-o", option]),
    ...user ? ["-l", user] : [],
    ...url.port ? ["-p", url.port] : [],
    ...["--", name, "docker", ...path ? ["--host", `unix://${path}`] : [], "system", "dial-stdio"],
  ];
  // A socket's path has about 100 bytes at most, which rules out the cache.
  const socket = join(realPath(tmpdir()), `toolbox-ssh-${crypto.randomUUID().slice(0, 13)}`, "socket");
  return { service: SERVICE, url: address, headers: {}, socket, ssh: { program, args } };
}

function wrongAddress(how: string): ToolError {
  const remedy = `Give DOCKER_HOST, or "url", as unix:///PATH, tcp://HOST:PORT or ssh://USER@HOST:PORT`;
  return new ToolError("unavailable", `The address of Docker ${how}`, remedy);
}

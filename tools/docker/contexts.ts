// Which daemon `docker ps` would show when no address is given.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { messageOf, ToolError } from "#base/errors.ts";
import { absolutePath } from "#base/paths.ts";
import type { Host } from "#sdk";
import { readSettingsFile } from "#sdk/settings_file.ts";

/** A daemon's address, and the files for TLS that go with it. */
export interface DockerContext {
  url: string;
  ca?: string;
  cert?: string;
  key?: string;
}

const SYSTEM_SOCKET = "/var/run/docker.sock";

/** The context that DOCKER_CONTEXT or `docker context use` has chosen; undefined for the default one. */
export function currentContext(host: Pick<Host, "env">): DockerContext | undefined {
  const folder = absolutePath(host.env("DOCKER_CONFIG") ?? "~/.docker");
  const name = host.env("DOCKER_CONTEXT") ??
    readJson<{ currentContext?: string }>(join(folder, "config.json"))?.currentContext;
  if (!name || name === "default") return undefined;
  const id = process.getBuiltinModule("node:crypto").hash("sha256", name);
  const meta = readJson<{ Endpoints?: { docker?: { Host?: string } } }>(join(folder, "contexts/meta", id, "meta.json"));
  const url = meta?.Endpoints?.docker?.Host;
  // Falling back to another daemon could make a change in the wrong place.
  if (!url) {
    throw new ToolError("unavailable", `Docker has no context "${name}"`, `Choose one from "docker context ls"`);
  }
  return { url, ...certificatesIn(join(folder, "contexts/tls", id, "docker")) };
}

/** Those of Docker's three PEM files that a folder has. */
export function certificatesIn(folder: string): Omit<DockerContext, "url"> {
  const files = ["ca", "cert", "key"].map((name) => [name, join(folder, `${name}.pem`)]);
  return Object.fromEntries(files.filter(([, file]) => existsSync(file)));
}

/** The system's socket, or else that of rootless Docker, Docker Desktop, Colima, OrbStack, Rancher Desktop or Podman. */
export function localSocket(host: Pick<Host, "env">, exists: (path: string) => boolean = existsSync): string {
  const under = (folder: string | undefined, ...names: string[]): string[] =>
    folder ? names.map((name) => join(folder, name)) : [];
  const [home, runtime] = [host.env("HOME") ?? homedir(), host.env("XDG_RUNTIME_DIR")];
  const sockets = [
    SYSTEM_SOCKET,
    ...under(runtime, "docker.sock"),
    ...under(home, ".docker/run/docker.sock", ".docker/desktop/docker.sock"),
    ...under(host.env("COLIMA_HOME"), "default/docker.sock"),
    ...under(home, ".colima/default/docker.sock", ".config/colima/default/docker.sock"),
    ...under(home, ".orbstack/run/docker.sock", ".rd/docker.sock"),
    ...under(runtime, "podman/podman.sock"),
    ...under(host.env("TMPDIR"), "podman/podman-machine-default-api.sock"),
    ...under(home, ".local/share/containers/podman/machine/podman.sock"),
    "/run/podman/podman.sock",
  ];
  return sockets.find((path) => exists(path)) ?? SYSTEM_SOCKET;
}

function readJson<Value>(file: string): Value | undefined {
  if (!existsSync(file)) return undefined;
  try {
    return JSON.parse(readSettingsFile(file).trim() || "{}");
  } catch (error) {
    // A parser's message would quote the file, which holds the logins of registries.
    const cause = error instanceof SyntaxError ? `${file} is not JSON` : messageOf(error);
    throw new ToolError("unavailable", `Docker's context cannot be read: ${cause}`, "Fix it, or set DOCKER_HOST");
  }
}

// A private Docker daemon, with its own socket and data, and no network. It runs real containers of BusyBox.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { INSTALLED, needing, runProgram } from "../harness.ts";
import type { Certificates } from "./certificates.ts";
import { ServerProcess } from "./process.ts";

const ROOT = join(INSTALLED, "docker");
const PATH = `${ROOT}/usr/sbin:${ROOT}/usr/bin:/usr/sbin:/usr/bin:/sbin:/bin`;
const APPLETS = ["sh", "sleep", "echo", "printf", "seq", "yes", "head", "tail", "tr", "cat"];

/** Docker's own client. */
export const DOCKER_CLIENT = join(ROOT, "usr/bin/docker");

// A daemon needs root, and a kernel that gives it namespaces, which a container often does not.
const isAllowed = Deno.build.os === "linux" && Deno.uid() === 0 &&
  (await runProgram("unshare", ["--mount", "--pid", "--net", "--fork", "true"]).catch(() => undefined))?.code === 0;

/** The options of a test that starts Docker. Its name must end in "(needs root)", for `.ci/run` to let it be skipped. */
export const NEEDS_DOCKER = { ignore: !isAllowed || needing(DOCKER_CLIENT, "openssl", "ssh", "/usr/sbin/sshd").ignore };

/**
 * Starts a daemon, which with `tls` also listens on its port and wants a client's certificate. Use `await using`.
 * It has `socket` and `url`; `cli(...args)` runs Docker's client on it; `run(name, script, ...flags)` starts a
 * container with a shell script, and `finish(name, script, ...flags)` also waits for its end.
 */
export async function startDocker({ tls }: { tls?: Certificates } = {}) {
  const server = await ServerProcess.start({
    program: join(ROOT, "usr/sbin/dockerd"),
    env: { PATH },
    // Without a key file of its own, the daemon would write one into /etc/docker.
    prepare: ({ folder }) =>
      writeFileSync(join(folder, "daemon.json"), JSON.stringify({ "deprecated-key-path": join(folder, "key.json") })),
    args: ({ folder, port }) => [
      ...[`--config-file=${folder}/daemon.json`, `--host=unix://${folder}/docker.sock`, `--pidfile=${folder}/pid`],
      ...[`--data-root=${folder}/data`, `--exec-root=${folder}/run`, "--storage-driver=vfs", "--shutdown-timeout=1"],
      ...["--bridge=none", "--iptables=false", "--ip-forward=false", "--ip-masq=false"],
      // A daemon that finds the machine's containerd uses it, and must then keep apart from the machine's containers.
      ...[`--containerd-namespace=toolbox${port}`, `--containerd-plugins-namespace=toolbox${port}-plugins`],
      ...tls ? [`--host=tcp://127.0.0.1:${port}`, "--tlsverify"] : [],
      ...tls ? [`--tlscacert=${tls.ca}`, `--tlscert=${tls.cert}`, `--tlskey=${tls.key}`] : [],
    ],
    ready: async ({ folder }) => (await client(folder, ["version"])).code === 0,
  });
  const cli = async (...args: string[]) => {
    const { code, stdout, stderr } = await client(server.folder, args);
    assert.equal(code, 0, stderr);
    return stdout.trim();
  };
  const run = (name: string, script: string, ...flags: string[]) =>
    cli(
      "run",
      "--detach",
      "--network=none",
      "--stop-timeout=1",
      `--name=${name}`,
      ...flags,
      "busybox",
      "sh",
      "-c",
      script,
    );
  const finish = async (name: string, script: string, ...flags: string[]) => {
    await run(name, script, ...flags);
    await cli("wait", name);
  };
  const stopAndRemove = server[Symbol.asyncDispose].bind(server);
  const socket = join(server.folder, "docker.sock");
  const docker = Object.assign(server, { socket, url: `unix://${socket}`, cli, run, finish }, {
    async [Symbol.asyncDispose]() {
      await server.stop();
      // The daemon leaves this mounted.
      await runProgram("umount", [join(server.folder, "run/netns/default")]);
      await stopAndRemove();
    },
  });
  await cli("import", await packImage(server.folder), "busybox").catch(async (error) => {
    await docker[Symbol.asyncDispose]();
    throw error;
  });
  return docker;
}

function client(folder: string, args: string[]) {
  return runProgram(DOCKER_CLIENT, [`--host=unix://${folder}/docker.sock`, ...args], {
    clearEnv: true,
    env: { HOME: folder },
  });
}

async function packImage(folder: string) {
  const bin = join(folder, "image/bin");
  mkdirSync(bin, { recursive: true });
  copyFileSync(join(ROOT, "bin/busybox"), join(bin, "busybox"));
  for (const applet of APPLETS) symlinkSync("busybox", join(bin, applet));
  await runProgram("tar", ["-cf", "image.tar", "-C", "image", "."], { cwd: folder });
  return join(folder, "image.tar");
}

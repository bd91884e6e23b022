// A real systemd, as PID 1 of namespaces of its own, on a root in memory. It touches nothing of the machine's own init.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "#host/config/find_program.ts";
import { processTree } from "../bench/bench.ts";
import { type Machine, needing, runProgram, until } from "../harness.ts";
import { ServerProcess } from "./process.ts";

const SYSTEMD = "/lib/systemd/systemd";
const NAMESPACES = ["--mount", "--pid", "--net", "--uts", "--ipc", "--cgroup", "--fork", "--kill-child"];
const CGROUPS = existsSync("/proc/self/mounts")
  ? / (\S+) cgroup2 rw/.exec(readFileSync("/proc/self/mounts", "utf8"))?.[1]
  : undefined;

const BOOT = `set -e
PATH=$PATH:/usr/sbin:/sbin
root=$PWD/root
mount -t tmpfs -o mode=755 tmpfs $root
cd $root
mkdir -p usr etc/systemd proc sys/fs/cgroup dev run tmp var/log units old
for name in bin sbin lib lib64; do ln -s usr/$name $name; done
mount --bind -o ro /usr usr
mount --bind ../units units
mount -t proc proc proc
mount --bind -o ro proc/sys proc/sys
mount -t tmpfs tmpfs sys
mkdir -p sys/fs/cgroup
mount -t cgroup2 cgroup2 sys/fs/cgroup
mount -t tmpfs -o mode=755 tmpfs dev
for name in null zero random urandom; do touch dev/$name; mount --bind /dev/$name dev/$name; done
echo root:x:0:0::/:/bin/sh > etc/passwd
echo root:x:0: > etc/group
echo 0123456789abcdef0123456789abcdef > etc/machine-id
printf '[Journal]\\nReadKMsg=no\\nAudit=\\n' > etc/systemd/journald.conf
pivot_root . old
umount -l /old
export container=toolbox-test SYSTEMD_UNIT_PATH=/units SYSTEMD_GENERATOR_PATH=/none SYSTEMD_ENVIRONMENT_GENERATOR_PATH=/none
exec setpriv --bounding-set=-sys_module,-sys_time,-sys_rawio,-sys_boot,-syslog,-audit_control,-mknod ${SYSTEMD} --unit=test.target
`;

const BASE_UNITS = {
  "test.target": "[Unit]\nWants=systemd-journald.service",
  ...Object.fromEntries(
    ["sysinit", "basic", "shutdown", "timers", "sockets"].map((name) => [`${name}.target`, "[Unit]"]),
  ),
  "systemd-journald.socket": "[Unit]\nDefaultDependencies=no\n[Socket]\nListenDatagram=/run/systemd/journal/socket\n" +
    "ListenStream=/run/systemd/journal/stdout\nPassCredentials=yes",
  "systemd-journald.service": "[Unit]\nDefaultDependencies=no\nRequires=systemd-journald.socket\n" +
    "After=systemd-journald.socket\n[Service]\nType=notify\nStandardOutput=null\nExecStart=/lib/systemd/systemd-journald",
};

async function mayMakeNamespaces() {
  if (Deno.uid() !== 0 || !CGROUPS || !findProgram("unshare")) return false;
  try {
    rmdirSync(Deno.makeTempDirSync({ dir: CGROUPS, prefix: "toolbox-test-" }));
  } catch {
    return false;
  }
  return (await runProgram("unshare", [...NAMESPACES, "--mount-proc", "true"])).code === 0;
}

/** The options of a test that starts systemd. Its name must end in "(needs root)". */
export const NEEDS_SYSTEMD = {
  ignore: needing(SYSTEMD, "journalctl", "systemctl", "nsenter", "setpriv").ignore || !await mayMakeNamespaces(),
};

/** Boots systemd with these unit files. A unit whose text is null is masked. Use `await using`. */
export async function startSystemd(units: Record<string, string | null>) {
  const cgroup = Deno.makeTempDirSync({ dir: CGROUPS, prefix: "toolbox-test-" });
  const server = await ServerProcess.start({
    program: "/bin/sh",
    prepare({ folder }) {
      for (const name of ["root", "units"]) mkdirSync(join(folder, name));
      writeFileSync(join(folder, "boot"), BOOT);
      for (const [name, text] of Object.entries({ ...BASE_UNITS, ...units })) {
        if (text === null) symlinkSync("/dev/null", join(folder, "units", name));
        else writeFileSync(join(folder, "units", name), `${text}\n`);
      }
    },
    args: () => ["-c", `echo $$ > ${cgroup}/cgroup.procs && exec unshare ${NAMESPACES.join(" ")} sh boot`],
    ready: async ({ pid }) => (await runInside(pid, "systemctl", "is-active", "systemd-journald")).code === 0,
    stopSignal: "SIGKILL",
  }).catch(async (error) => {
    await removeCgroup(cgroup);
    throw error;
  });
  return {
    run: (...command: string[]) => runInside(server.pid, ...command),
    /** Makes this systemd the one that a machine's systemctl and journalctl talk to. */
    attach(machine: Machine) {
      for (const name of ["systemctl", "journalctl"]) {
        const command = [findProgram("nsenter")!.path, ...enter(server.pid), `/usr/bin/${name}`].join(" ");
        machine.write(join(machine.env.PATH, name), `#!/bin/sh\nexec ${command} "$@"\n`, 0o755);
      }
    },
    async [Symbol.asyncDispose]() {
      await server[Symbol.asyncDispose]();
      await removeCgroup(cgroup);
    },
  };
}

/** The arguments of nsenter. Until the child of unshare has become systemd, it still sees the machine's own /run. */
function enter(unshare) {
  const [, init] = processTree(unshare);
  if (readFileSync(`/proc/${init}/comm`, "utf8") !== "systemd\n") throw new Error("systemd has not started");
  return ["--target", String(init), "--mount", "--pid", "--net"];
}

function runInside(unshare, ...command: string[]) {
  return runProgram("nsenter", [...enter(unshare), ...command]);
}

function removeCgroup(folder: string) {
  const remove = (path: string) => {
    for (const entry of readdirSync(path, { withFileTypes: true })) {
      if (entry.isDirectory()) remove(join(path, entry.name));
    }
    rmdirSync(path);
    return true;
  };
  return until(() => remove(folder), "the control group to empty");
}

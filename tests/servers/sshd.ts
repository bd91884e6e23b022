// A real ssh server on loopback.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname, join } from "node:path";
import { findProgram } from "#host/config/find_program.ts";
import { type Machine, runProgram } from "../harness.ts";
import { DOCKER_CLIENT } from "./docker.ts";
import { ServerProcess } from "./process.ts";

/** Starts sshd, whose logins find Docker's client pointed at one private daemon. */
export function startSshd(dockerUrl: string) {
  return startSshdWith(`PATH=${dirname(DOCKER_CLIENT)} DOCKER_HOST=${dockerUrl}`);
}

/** Starts sshd with these variables for its logins. It has `user`, `logins()`, and `trust(machine)` to make it that machine's host "box". */
export async function startSshdWith(variables: string) {
  const server = await ServerProcess.start({
    program: "/usr/sbin/sshd",
    async prepare({ folder, port }) {
      for (const name of ["host", "user", "stranger"]) {
        await runProgram("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", join(folder, name)]);
      }
      // sshd will not start as root without this empty folder, which the system's own service would make.
      mkdirSync("/run/sshd", { recursive: true });
      writeFileSync(
        join(folder, "sshd_config"),
        `ListenAddress 127.0.0.1:${port}
        HostKey ${folder}/host
        AuthorizedKeysFile ${folder}/user.pub
        PidFile none
        StrictModes no
        PermitUserRC no
        AllowStreamLocalForwarding no
        SetEnv HOME=${folder}
        ForceCommand ${variables} exec /bin/sh -c "$SSH_ORIGINAL_COMMAND"`,
      );
    },
    args: ({ folder }) => ["-D", "-e", "-f", join(folder, "sshd_config")],
  });
  const { folder, port } = server;
  const user = userInfo().username;
  const trust = (machine: Machine, { identity = "user", hostKey = "host" } = {}) => {
    const key = readFileSync(join(folder, `${hostKey}.pub`), "utf8");
    const known = machine.write(join(machine.home, ".ssh/known_hosts"), `[127.0.0.1]:${port} ${key}`);
    const config = machine.write(
      join(machine.home, ".ssh/config"),
      `Host box
        HostName 127.0.0.1
        Port ${port}
      Host *
        IdentityFile ${join(folder, identity)}
        IdentitiesOnly yes
        UserKnownHostsFile ${known}
        GlobalKnownHostsFile none`,
    );
    // ssh finds its config by the account and not by HOME.
    machine.write(
      join(machine.env.PATH, "ssh"),
      `#!/bin/sh\nexec ${findProgram("ssh")!.path} -F ${config} "$@"\n`,
      0o755,
    );
  };
  return Object.assign(server, { user, trust, logins: () => server.log.match(/Accepted publickey/g)?.length ?? 0 });
}

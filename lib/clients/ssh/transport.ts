// The two ways to open a shell: on this machine, and over the user's own ssh.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ToolError } from "#base/errors.ts";
import type { Program } from "#sdk/programs.ts";
import { Shell, type ShellCommand } from "./shell.ts";

/** Opens shells on one machine. `close` frees what they share, and a later `open` starts afresh. */
export interface Transport {
  open(): Promise<Shell>;
  close(): void;
}

// An MCP client may start toolbox with a short PATH, or none.
const SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin:/usr/local/bin:/opt/homebrew/bin";

const SSH_OPTIONS = [
  // No user can answer a prompt. A new or changed host key is refused, whatever the user's config says.
  ...["BatchMode=yes", "StrictHostKeyChecking=yes"],
  // A host that has frozen is given up after about nine seconds.
  ...["ServerAliveInterval=3", "ServerAliveCountMax=2"],
  ...["ClearAllForwardings=yes", "ForwardAgent=no", "ForwardX11=no", "RemoteCommand=none", "ControlPersist=no"],
];

/** Shells on this machine. */
export class LocalTransport implements Transport {
  #closing = new AbortController();

  constructor(private sh: Program) {}

  open(): Promise<Shell> {
    const folders = (this.sh.env.PATH ?? "").split(":").filter((folder) => folder.startsWith("/"));
    const program = { ...this.sh, env: { ...this.sh.env, PATH: [...folders, SYSTEM_PATH].join(":") } };
    const lost = (errorOutput: string): ToolError =>
      new ToolError("unavailable", `${program.path} failed: ${errorOutput || "it ended"}`, "Call again");
    return Shell.start({ program, args: [], lost }, this.#closing.signal);
  }

  close(): void {
    this.#closing.abort(closed());
    this.#closing = new AbortController();
  }
}

/** Shells on another host, each a channel of one ssh connection. */
export class SshTransport implements Transport {
  #closing = new AbortController();
  /** The shell whose ssh process owns the connection. It runs no scripts, so a cancel never has to close it. */
  #master?: Promise<Shell>;
  /** Holds the control socket, whose path may have about 100 bytes at most. */
  #folder?: string;

  constructor(private ssh: Program, private host: { name: string; destination: string }) {}

  async open(): Promise<Shell> {
    const { signal } = this.#closing;
    const known = this.#master;
    if (known && !(await known).alive && this.#master === known) this.#master = undefined;
    await (this.#master ??= this.#connect(signal));
    return Shell.start(this.#command("no"), signal);
  }

  close(): void {
    this.#closing.abort(closed());
    this.#closing = new AbortController();
    this.#master?.then((master) => master.close(), () => {});
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true });
    this.#master = this.#folder = undefined;
  }

  async #connect(signal: AbortSignal): Promise<Shell> {
    if (!this.#folder || !existsSync(this.#folder)) this.#folder = mkdtempSync(join(tmpdir(), "toolbox-ssh-"));
    rmSync(join(this.#folder, "control"), { force: true });
    try {
      return await Shell.start(this.#command("yes"), signal);
    } catch (error) {
      this.#master = undefined;
      throw error;
    }
  }

  #command(isMaster: "yes" | "no"): ShellCommand {
    const options = [...SSH_OPTIONS, `ControlMaster=${isMaster}`].flatMap((option) => ["-o", option]);
    const args = ["-T", "-S", join(this.#folder!, "control"), ...options, "--", this.host.destination, "exec sh"];
    return { program: this.ssh, args, lost: (errorOutput) => this.#explain(errorOutput) };
  }

  #explain(errorOutput: string): ToolError {
    const { name, destination } = this.host;
    const tryIt = `Check that "ssh ${destination}" logs in without asking anything`;
    if (/Host key verification failed/.test(errorOutput)) {
      const how = /HAS CHANGED|has changed/.test(errorOutput) ? "has changed" : "is not known";
      const remedy = `Run "ssh ${destination}" yourself, and compare the fingerprint`;
      return new ToolError("denied", `The host key of ${name} ${how}`, remedy);
    }
    const cause = errorOutput.split(/\r?\n/).at(-1) || "the connection was lost";
    if (/Permission denied/.test(cause)) return new ToolError("denied", `${name} refused the login: ${cause}`, tryIt);
    return new ToolError("unavailable", `${name} cannot be reached: ${cause}`, tryIt);
  }
}

function closed(): ToolError {
  return new ToolError("unavailable", "The connection was closed", "Call again");
}

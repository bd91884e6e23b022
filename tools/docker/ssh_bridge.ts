// Runs in the host, so that the sandbox gets one socket and neither ssh nor the user's keys.
import { existsSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, ToolError } from "#base/errors.ts";
import type { HostService } from "#sdk";
import { stopProgram } from "#sdk/programs.ts";
import type { Engine } from "./source.ts";

/** The HTTP status with which the bridge reports that ssh failed. The body has ssh's message. */
export const SSH_FAILED = 599;

const KEPT_ERROR_CHARS = 2_000;

/** Opens the socket of an ssh source when the sandbox asks for it. Each connection to it is one run of ssh. */
export class SshBridges implements HostService {
  #listeners = new Map<string, Deno.Listener>();
  #children = new Set<Deno.ChildProcess>();

  constructor(private engines: Engine[]) {}

  answer(request: unknown): void {
    const { socket, ssh } = this.engines.find(({ socket }) => socket === request) ?? {};
    if (!socket || !ssh) throw new ToolError("denied", "That source does not use ssh", "Check the config");
    if (!this.#listeners.has(socket) || !existsSync(socket)) this.#listen(socket, ssh);
  }

  close(): void {
    for (const socket of this.#listeners.keys()) this.#stopListening(socket);
    for (const child of this.#children) stopProgram(child);
  }

  #listen(socket: string, ssh: NonNullable<Engine["ssh"]>): void {
    // The system's cleaner of temporary files may have taken the last one.
    this.#stopListening(socket);
    try {
      // This fails if somebody else has made the folder.
      Deno.mkdirSync(dirname(socket), { mode: 0o700 });
      this.#listeners.set(socket, Deno.listen({ transport: "unix", path: socket }));
    } catch (error) {
      const remedy = "Point TMPDIR at a writable folder with a short path";
      throw new ToolError("unavailable", `The socket for ssh cannot be made (${messageOf(error)})`, remedy);
    }
    this.#accept(this.#listeners.get(socket)!, ssh).catch(() => this.#stopListening(socket));
  }

  #stopListening(socket: string): void {
    const listener = this.#listeners.get(socket);
    if (!this.#listeners.delete(socket)) return;
    listener!.close();
    rmSync(dirname(socket), { recursive: true, force: true });
  }

  async #accept(listener: Deno.Listener, ssh: NonNullable<Engine["ssh"]>): Promise<void> {
    for await (const connection of listener) {
      this.#relay(connection, ssh).catch(() => {}).finally(() => connection[Symbol.dispose]());
    }
  }

  async #relay(connection: Deno.Conn, { program, args }: NonNullable<Engine["ssh"]>): Promise<void> {
    const streams = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    const child = new Deno.Command(program.path, { args, env: program.env, clearEnv: true, ...streams }).spawn();
    this.#children.add(child);
    // A ControlMaster that ssh has started keeps stderr open, so its end is not waited for.
    const ended = new AbortController();
    let errorOutput = "";
    const write = (text: string): void => void (errorOutput = (errorOutput + text).slice(-KEPT_ERROR_CHARS));
    const stderrRead = child.stderr.pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write }), { signal: ended.signal }).catch(() => {});
    connection.readable.pipeTo(child.stdin, { preventCancel: true }).catch(() => {}).finally(() => stopProgram(child));
    const writer = connection.writable.getWriter();
    try {
      let hasAnswered = false;
      for await (const chunk of child.stdout) {
        hasAnswered = true;
        await writer.write(chunk);
      }
      if (hasAnswered) return;
      await Promise.race([stderrRead, new Promise((wake) => setTimeout(wake, 200))]);
      await writer.write(refusal(errorOutput));
    } finally {
      ended.abort();
      stopProgram(child);
      this.#children.delete(child);
    }
  }
}

function refusal(errorOutput: string): Uint8Array {
  // The cause comes last, after any banner.
  const message = errorOutput.trim().split("\n").slice(-2).join(" ") || "it ended without a word";
  return new TextEncoder().encode(`HTTP/1.1 ${SSH_FAILED} \r\nconnection: close\r\n\r\n${JSON.stringify({ message })}`);
}

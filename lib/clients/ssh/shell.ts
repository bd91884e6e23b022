// A POSIX shell that stays open, locally or over ssh, so that each script costs only one round trip.
import { Buffer } from "node:buffer";
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { ToolError } from "#base/errors.ts";
import type { Program } from "#sdk/programs.ts";

/** What a script has printed. `code` is undefined while it runs, and if it was stopped. */
export interface Output {
  code?: number;
  stdout: Uint8Array;
  stderr: string;
}

/** How to start a shell that reads commands from its standard input, and how to report that it has died. */
export interface ShellCommand {
  program: Program;
  args: string[];
  /** Makes the error for a shell that ended or never answered, from what it wrote to stderr. */
  lost(errorOutput: string): ToolError;
}

const START_TIMEOUT_MS = 8_000;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const MAX_COMPLAINT_CHARS = 2_000;
// When its input closes, the shell ends its own process group, so nothing runs on after a cancel or a lost connection.
const PREAMBLE = `trap 'trap "" TERM; kill -TERM -$$' EXIT; LC_ALL=C; export LC_ALL\n`;

/** Quotes any text as one word of a POSIX shell. */
export function shellWord(text: string): string {
  if (text.includes("\0")) throw new ToolError("invalid_input", "An argument holds a NUL character", "Remove it");
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** One shell, which runs one script at a time. */
export class Shell {
  alive = true;
  #process: ChildProcessWithoutNullStreams;
  /** Ends each reply. It is random, so no file or program can print it. */
  #marker = crypto.randomUUID();
  #chunks: Buffer[] = [];
  #bytes = 0;
  #lastChars = "";
  #errorOutput = "";
  #reply?: PromiseWithResolvers<Output>;

  private constructor(private command: ShellCommand) {
    // Detached, so that it has its own process group and no terminal to prompt on.
    this.#process = spawn(command.program.path, command.args, { env: command.program.env, detached: true });
    this.#process.stdout.on("data", (chunk: Buffer) => this.#receive(chunk));
    this.#process.stderr.on("data", (chunk) => {
      this.#errorOutput = (this.#errorOutput + chunk).slice(-MAX_COMPLAINT_CHARS);
    });
    // A write fails only when the process has ended, which "close" reports.
    this.#process.stdin.on("error", () => {});
    this.#process.on("error", (error) => this.close(command.lost(error.message)));
    this.#process.on("close", () => this.close(command.lost(this.#errorOutput.trim())));
    this.#process.stdin.write(PREAMBLE);
  }

  /** Starts a shell and waits for its first answer. Whatever a login prints before that is dropped. */
  static async start(command: ShellCommand, signal: AbortSignal): Promise<Shell> {
    signal.throwIfAborted();
    const shell = new Shell(command);
    const silence = `no answer in ${START_TIMEOUT_MS / 1000} s`;
    const timer = setTimeout(() => shell.close(command.lost(silence)), START_TIMEOUT_MS);
    try {
      await shell.run(":", [], signal);
      return shell;
    } finally {
      clearTimeout(timer);
    }
  }

  /** Runs a script with arguments. An abort closes the shell, and rejects with the signal's reason. */
  async run(script: string, args: string[], signal: AbortSignal): Promise<Output> {
    signal.throwIfAborted();
    if (!this.alive) throw this.command.lost(this.#errorOutput.trim());
    const words = [script, "sh", ...args].map(shellWord).join(" ");
    const trailer = `printf '%s%s %.${MAX_COMPLAINT_CHARS}s%s.' ${this.#marker} "$?" "$errors" ${this.#marker}`;
    const abort = (): void => this.close(signal.reason);
    this.#reply = Promise.withResolvers();
    signal.addEventListener("abort", abort);
    // In the background, so that the shell continues reading and notices when its input closes.
    this.#process.stdin.write(`{ errors=$(sh -c ${words} 2>&1 >&3 3>&-); ${trailer}; } 3>&1 </dev/null &\n`);
    try {
      return await this.#reply.promise;
    } finally {
      this.#reply = undefined;
      signal.removeEventListener("abort", abort);
    }
  }

  /** What the running script has printed so far. */
  get printed(): Uint8Array {
    return Buffer.concat(this.#chunks);
  }

  /** Ends the shell and all that it runs. */
  close(reason: unknown = this.command.lost("it was closed")): void {
    this.#reply?.reject(reason);
    if (!this.alive) return;
    this.alive = false;
    const { pid, stdin, stdout, stderr, exitCode, signalCode } = this.#process;
    for (const stream of [stdin, stdout, stderr]) stream.destroy();
    try {
      if (pid && exitCode === null && signalCode === null) Deno.kill(-pid, "SIGKILL");
    } catch { /* It has just ended. */ }
  }

  #receive(chunk: Buffer): void {
    const end = `${this.#marker}.`;
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    this.#lastChars = (this.#lastChars + chunk.subarray(-end.length).toString("latin1")).slice(-end.length);
    if (this.#bytes > MAX_OUTPUT_BYTES) {
      return this.close(new ToolError("too_large", "A command printed more than 64 MB", "Ask for less at once"));
    }
    if (this.#lastChars !== end) return;
    const reply = Buffer.concat(this.#chunks.splice(0));
    this.#bytes = 0;
    const split = reply.indexOf(this.#marker);
    const [code, ...words] = reply.subarray(split + this.#marker.length, -end.length).toString().split(" ");
    this.#reply?.resolve({ code: Number(code), stdout: reply.subarray(0, split), stderr: words.join(" ") });
  }
}

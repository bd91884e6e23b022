import type { Output, Shell } from "./shell.ts";
import type { Transport } from "./transport.ts";

// sshd allows ten sessions on a connection by default, and one of them is used to keep the connection open.
const MAX_SHELLS = 9;
const IDLE_MS = 10 * 60_000;

/** A script that has been handed to a pool. */
export interface Run {
  /** Rejects if the shell is lost, or with the reason of an abort. */
  ended: Promise<Output>;
  /** What it has printed so far, or undefined if it has yet to start. */
  printed(): Uint8Array | undefined;
}

/** The shells of one machine. They are opened as scripts need them, and closed together after ten idle minutes. */
export class ShellPool {
  #shells = new Set<Shell>();
  #idle: Shell[] = [];
  #running = 0;
  #waiting: (() => void)[] = [];
  #idleTimer?: ReturnType<typeof setTimeout>;
  #closed = false;

  constructor(private transport: Transport) {}

  run(script: string, args: string[], signal: AbortSignal): Run {
    let shell: Shell | undefined;
    const runInTurn = async (): Promise<Output> => {
      await this.#takeTurn();
      try {
        signal.throwIfAborted();
        shell = await this.#takeShell();
        return await shell.run(script, args, signal);
      } finally {
        if (shell) this.#idle.push(shell);
        this.#endTurn();
      }
    };
    return { ended: runInTurn(), printed: () => shell?.printed };
  }

  close(): void {
    this.#closed = true;
    this.#disconnect();
  }

  #disconnect(): void {
    clearTimeout(this.#idleTimer);
    for (const shell of this.#shells) shell.close();
    this.transport.close();
  }

  async #takeTurn(): Promise<void> {
    clearTimeout(this.#idleTimer);
    if (this.#running < MAX_SHELLS) this.#running++;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  #endTurn(): void {
    const next = this.#waiting.shift();
    if (next) return next();
    if (--this.#running === 0 && !this.#closed) this.#idleTimer = setTimeout(() => this.#disconnect(), IDLE_MS);
  }

  async #takeShell(): Promise<Shell> {
    for (const shell of this.#shells) if (!shell.alive) this.#shells.delete(shell);
    this.#idle = this.#idle.filter(({ alive }) => alive);
    const shell = this.#idle.pop() ?? await this.transport.open();
    this.#shells.add(shell);
    return shell;
  }
}

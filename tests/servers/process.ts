// A server that a test starts for itself, and signals by its process id alone.
import { chmodSync, chownSync, rmSync } from "node:fs";
import { processTree } from "../bench/bench.ts";
import { freePort, until } from "../harness.ts";

const GRACE_MS = 10_000;
const LOG_CHARS = 20_000;

/** The options of Deno.Command that make a program run as "nobody" under root, for servers that refuse root. */
export const UNPRIVILEGED = Deno.uid() === 0 ? { uid: 65534, gid: 65534 } : {};

interface Recipe {
  program: string;
  /** Called before every start, with the server, for its `port` and `folder`. */
  args(server: ServerProcess): string[];
  /** Added to an environment that holds only PATH, and a HOME that is the server's folder. */
  env?: Record<string, string>;
  /** Called once, before the first start, to fill the server's folder. */
  prepare?(server: ServerProcess): unknown;
  /** Polled until it gives something true. By default, until the port takes a connection. */
  ready?(server: ServerProcess): unknown;
  /** What asks it to end. SIGTERM by default. */
  stopSignal?: Deno.Signal;
  /** Runs it, and gives it its folder, as `UNPRIVILEGED`. */
  unprivileged?: boolean;
}

/** A server with a free loopback port and a folder of its own, both kept across restarts. Use `await using`. */
export class ServerProcess {
  port = freePort();
  folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "toolbox-server-" }));
  /** The end of what it has printed. */
  log = "";
  #running?: { child: Deno.ChildProcess; ended: Promise<unknown> };
  #stalled: number[] = [];

  private constructor(private recipe: Recipe) {}

  /** Starts a server and waits until it answers. If it does not, the error holds its log and nothing is left behind. */
  static async start(recipe: Recipe) {
    const server = new ServerProcess(recipe);
    try {
      if (recipe.unprivileged && UNPRIVILEGED.uid) chownSync(server.folder, UNPRIVILEGED.uid, UNPRIVILEGED.gid);
      chmodSync(server.folder, 0o700);
      await recipe.prepare?.(server);
      await server.start();
      return server;
    } catch (error) {
      await server[Symbol.asyncDispose]();
      throw error;
    }
  }

  get pid() {
    return this.#running?.child.pid;
  }

  /** Starts it again after `stop`. */
  async start() {
    if (this.#running) return;
    const { program, args, env, unprivileged, ready = acceptsConnections } = this.recipe;
    const child = new Deno.Command(program, {
      args: args(this),
      cwd: this.folder,
      clearEnv: true,
      env: { PATH: Deno.env.get("PATH") ?? "", HOME: this.folder, ...env },
      stdin: "null",
      stdout: "piped",
      stderr: "piped",
      ...unprivileged && UNPRIVILEGED,
    }).spawn();
    // What it started may outlive it and hold its pipes open, so they are closed from this end.
    const reading = new AbortController();
    const logs = [child.stdout, child.stderr].map((stream) => this.#keepLog(stream, reading.signal));
    const ended = child.status.then(async () => {
      this.#running = undefined;
      const timer = setTimeout(() => reading.abort(), 200);
      await Promise.all(logs);
      clearTimeout(timer);
    });
    this.#running = { child, ended };
    await until(() => !this.#running || ready(this), `${program} to start`, 120).catch((error) => {
      throw new Error(`${error.message}:\n${this.log}`);
    });
    if (!this.#running) throw await ended.then(() => new Error(`${program} ended as it started:\n${this.log}`));
  }

  /** Ends it, by force if it takes too long. */
  async stop(signal = this.recipe.stopSignal ?? "SIGTERM") {
    this.resume();
    if (!this.#running) return;
    const { child, ended } = this.#running;
    send(child.pid, signal);
    const timer = setTimeout(() => send(child.pid, "SIGKILL"), GRACE_MS);
    await ended;
    clearTimeout(timer);
  }

  async restart() {
    await this.stop();
    await this.start();
  }

  /** Freezes it and its children: connections are taken and never answered. With `using`, until the block ends. */
  stall() {
    send(this.pid!, "SIGSTOP");
    // The list is known before the walk, so that a walk that fails still leaves something to resume.
    this.#stalled = [this.pid!];
    if (Deno.build.os === "linux") this.#stalled = processTree(this.pid!);
    for (const pid of this.#stalled) send(pid, "SIGSTOP");
    return { [Symbol.dispose]: () => this.resume() };
  }

  resume() {
    for (const pid of this.#stalled.splice(0)) send(pid, "SIGCONT");
  }

  async [Symbol.asyncDispose]() {
    await this.stop();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  #keepLog(stream: ReadableStream<Uint8Array>, signal: AbortSignal) {
    const write = (text: string) => void (this.log = (this.log + text).slice(-LOG_CHARS));
    return stream.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }), { signal })
      .catch(() => {});
  }
}

async function acceptsConnections({ port }: ServerProcess) {
  (await Deno.connect({ hostname: "127.0.0.1", port })).close();
  return true;
}

function send(pid: number, signal: Deno.Signal) {
  try {
    Deno.kill(pid, signal);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}

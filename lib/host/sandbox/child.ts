import type { ChildProcess } from "node:child_process";
import process from "node:process";
import { ERROR_CODES, toFailure, ToolError } from "#base/errors.ts";
import { formatBytes } from "#base/format.ts";
import { LAUNCH_VARIABLE, SANDBOX_ARGUMENT } from "#base/roles.ts";
import { launcherPath, selfCommand } from "#base/self.ts";
import { pickVariables } from "../config/find_program.ts";
import { proxyVariables } from "../config/proxy.ts";
import type { FromSandbox, Job, JobResult, Launch, Method, Progress, Setup, ToSandbox } from "./messages.ts";
import { lowerPriority } from "./priority.ts";

/** The host's side of one running call. The signal's reason is the error that the call ends with. */
export interface Handlers {
  signal: AbortSignal;
  answer(method: Method, args: unknown[]): unknown;
  progress(progress: Progress): void;
}

const INHERITED_VARIABLES = ["TZ", "LANG", "DENO_CERT", "DENO_TLS_CA_STORE"];
const FIXED_VARIABLES = {
  DENO_DISABLE_NODE_SHIM: "1",
  DENO_NO_UPDATE_CHECK: "1",
  DENO_NO_PACKAGE_JSON: "1",
  NO_COLOR: "1",
  // glibc keeps a pool of freed memory for each thread.
  MALLOC_ARENA_MAX: "2",
};
const V8_FLAGS = {
  // Left to itself, V8 grows its young generation further than pays, and puts short-lived objects, such as a page's
  // glyphs, straight into the old one.
  usual: "--max-semi-space-size=16,--no-allocation-site-pretenuring",
  // By default V8 lets garbage grow to several times the live data before it collects.
  small: "--max-semi-space-size=4,--heap-growing-percent=30",
};
const CANCEL_GRACE_MS = 1_000;

/** One sandbox process, which runs one call at a time. Nothing that it sends is trusted. */
export class Child {
  /** Settles when the process has gone. */
  readonly ended: Promise<void>;
  alive = true;
  /** Whether its Worker has loaded the toolset. */
  isReady = false;
  #process: ChildProcess;
  #call: (Handlers & PromiseWithResolvers<JobResult> & { tool: string }) | undefined;
  #maxMemory = 0;
  #outOfMemory = false;

  constructor(launch: Launch) {
    // Loaded here, since a server that has had no call does not need it.
    const { spawn } = process.getBuiltinModule("node:child_process");
    const [program, ...args] = selfCommand();
    this.#process = spawn(program, [...args, SANDBOX_ARGUMENT, String(Deno.pid)], {
      cwd: launch.workingFolder,
      env: {
        ...pickVariables(INHERITED_VARIABLES),
        ...launch.grant.net.length > 0 && proxyVariables(),
        ...FIXED_VARIABLES,
        ...heapVariables(launch.smallHeap ? "small" : "usual"),
        [LAUNCH_VARIABLE]: JSON.stringify(launch),
      },
      // Its own process group, so that one kill also ends the programs that it started.
      detached: true,
      stdio: ["ignore", "pipe", "pipe", "ipc"],
      serialization: "advanced",
    });
    this.#process.on("message", (message) => this.#receive(message as FromSandbox));
    this.ended = new Promise((resolve) => {
      const end = (reason: string): void => {
        this.#crashed(reason);
        resolve();
      };
      this.#process.once("exit", (code, signal) => end(`its process ended with ${signal ?? `code ${code}`}`));
      this.#process.on("error", (error) => end(error.message));
    });
  }

  /** Gives the sandbox its settings, before its first call. `log` gets each line that it prints. */
  setUp(setup: Setup, log: (line: string) => void): void {
    const { createInterface } = process.getBuiltinModule("node:readline");
    this.#maxMemory = setup.maxMemory;
    if (setup.isBackground && this.#process.pid) lowerPriority(this.#process.pid);
    for (const stream of [this.#process.stdout, this.#process.stderr]) {
      if (!stream) continue;
      createInterface({ input: stream }).on("line", (line) => {
        this.#outOfMemory ||= /out of memory/i.test(line);
        log(line);
      });
    }
    this.#send({ type: "setup", setup });
  }

  async run(job: Job, handlers: Handlers): Promise<JobResult> {
    const { signal } = handlers;
    let grace: ReturnType<typeof setTimeout> | undefined;
    const cancel = (): void => {
      this.#send({ type: "cancel" });
      grace = setTimeout(() => this.kill(signal.reason), CANCEL_GRACE_MS);
    };
    signal.throwIfAborted();
    signal.addEventListener("abort", cancel);
    this.#call = { ...handlers, ...Promise.withResolvers<JobResult>(), tool: job.tool };
    this.#send({ type: "job", job });
    try {
      return await this.#call.promise;
    } catch (error) {
      throw signal.aborted ? signal.reason : error;
    } finally {
      this.#call = undefined;
      signal.removeEventListener("abort", cancel);
      clearTimeout(grace);
    }
  }

  /** Ends the process and all that it started, and fails its call, if it has one, with `error`. */
  kill(error: unknown = new ToolError("unavailable", "toolbox is shutting down", "Call again once it is back")): void {
    this.#call?.reject(error);
    if (!this.alive) return;
    this.alive = false;
    try {
      if (this.#process.pid) process.kill(-this.#process.pid, "SIGKILL");
    } catch { /* The group has gone already. */ }
  }

  #send(message: ToSandbox): void {
    // A write fails only when the process has died, which "exit" reports.
    if (this.alive && this.#process.connected) this.#process.send(message, () => {});
  }

  #receive(message: FromSandbox): void {
    switch (message?.type) {
      case "ready":
        return void (this.isReady = true);
      case "request":
        return void this.#answer(message);
      case "progress":
        return this.#call?.progress({ ...message.progress });
      case "done":
        return this.#call?.resolve(message.result);
      case "failed": {
        const code = ERROR_CODES.find((known) => known === message.failure?.code) ?? "internal";
        const error = ToolError.from({ code, message: String(message.failure?.message) });
        // After an unexpected error, an engine's memory may be corrupt, so the process is ended.
        return code === "internal" && !this.#call?.signal.aborted ? this.kill(error) : this.#call?.reject(error);
      }
      case "memory":
        this.#outOfMemory = true;
        return this.#crashed("");
      case "crashed":
        return this.#crashed(String(message.reason));
    }
  }

  async #answer({ id, method, args }: { id: number; method: Method; args: unknown[] }): Promise<void> {
    try {
      if (!this.#call) throw new ToolError("denied", "The call has ended", "Ask while it runs");
      this.#send({ type: "reply", id, value: await this.#call.answer(method, args) });
    } catch (error) {
      this.#send({ type: "reply", id, failure: toFailure(error) });
    }
  }

  #crashed(reason: string): void {
    const tool = this.#call?.tool;
    if (this.#outOfMemory || /out of memory|heap limit/i.test(reason)) {
      const happened = `${tool} passed the memory cap of ${formatBytes(this.#maxMemory)} and was stopped`;
      return this.kill(new ToolError("too_large", happened, "Give it less at once, or raise max_memory in the config"));
    }
    this.kill(new ToolError("internal", `${tool} stopped: ${reason}`, "The next call starts a new sandbox"));
  }
}

/** V8 rejects code that was cached under other flags, and compiles it again. So each set of flags has its own cache. */
function heapVariables(heap: keyof typeof V8_FLAGS): Record<string, string> {
  const cache = Deno.env.get("DENO_DIR");
  return { DENO_V8_FLAGS: V8_FLAGS[heap], ...cache && { DENO_DIR: launcherPath() ? `${cache}/${heap}-heap` : cache } };
}

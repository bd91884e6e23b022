import { type Failure, toFailure, ToolError } from "#base/errors.ts";
import type { AnyToolset } from "./toolset.ts";

interface Task {
  id: number;
  request: unknown;
}

interface Outcome {
  id: number;
  value?: unknown;
  failure?: Failure;
}

/** The id that the thread answers, unasked, once it listens. */
const READY = 0;
/** A sandbox's Worker has the name of its toolset, and a Worker that helps it has that and this ending. */
const THREAD_ENDING = " thread";

let kept: Promise<Thread> | undefined;

/** The toolset of the Worker that this runs in, and whether that is a second thread. */
export function thisWorker(): { toolset: string; isThread: boolean } {
  return { toolset: self.name.replace(THREAD_ENDING, ""), isThread: self.name.endsWith(THREAD_ENDING) };
}

/** Whether a thread can be had: this is a sandbox's own Worker, on a machine with another core. */
export function hasSpareCore(): boolean {
  return "WorkerGlobalScope" in globalThis && !thisWorker().isThread && navigator.hardwareConcurrency > 1;
}

/** The thread that lasts as long as the sandbox, so that its engines stay warm. */
export function keptThread(): Promise<Thread> {
  return kept ??= Thread.start();
}

/** Slots that two threads share, so that each of some pieces of work is done by only one of them. */
export function newClaims(pieces: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4 * pieces));
}

/** Takes a piece of work for this thread; false if it has been taken. */
export function claim(claims: Int32Array, piece: number): boolean {
  return Atomics.exchange(claims, piece, 1) === 0;
}

/** Another core for a running tool. It has the sandbox's grant, and runs the toolset's `threadWork`, a task at a time. */
export class Thread {
  #worker = new Worker(location.href, { type: "module", name: self.name + THREAD_ENDING });
  #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #lastId = READY;

  private constructor() {
    // Its errors are left unhandled, so that they end the sandbox as those of the tool's own thread do.
    this.#worker.onmessage = ({ data: { id, value, failure } }: MessageEvent<Outcome>) => {
      const { resolve, reject } = this.#waiting.get(id)!;
      this.#waiting.delete(id);
      if (failure) reject(ToolError.from(failure));
      else resolve(value);
    };
  }

  /** Starts a thread, which lasts as long as the sandbox unless it is disposed of. */
  static async start(): Promise<Thread> {
    const thread = new Thread();
    await thread.#outcome(READY);
    return thread;
  }

  get isIdle(): boolean {
    return this.#waiting.size === 0;
  }

  run<Reply>(request: unknown): Promise<Reply> {
    this.#worker.postMessage({ id: ++this.#lastId, request } satisfies Task);
    return this.#outcome(this.#lastId) as Promise<Reply>;
  }

  [Symbol.dispose](): void {
    this.#worker.terminate();
  }

  #outcome(id: number): Promise<unknown> {
    this.#waiting.set(id, Promise.withResolvers());
    return this.#waiting.get(id)!.promise;
  }
}

/** The thread's own side. */
export function serveThread(toolset: AnyToolset): void {
  const port = globalThis as unknown as { postMessage(outcome: Outcome): void; onmessage(event: MessageEvent): void };
  let queue = Promise.resolve();
  port.onmessage = ({ data: { id, request } }: MessageEvent<Task>) => {
    queue = queue.then(() => toolset.threadWork!(request)).then(
      (value) => port.postMessage({ id, value }),
      (error) => port.postMessage({ id, failure: toFailure(error) }),
    );
  };
  port.postMessage({ id: READY });
}

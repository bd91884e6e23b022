import { type Failure, toFailure, ToolError } from "#base/errors.ts";

/** The kinds of work that a toolset's second thread can do, by name. Each should load its engine with `import()`. */
export type ThreadWork = Record<string, (request: never) => Promise<unknown>>;

interface Task {
  id: number;
  kind: string;
  request: unknown;
}

interface Outcome {
  id: number;
  value?: unknown;
  failure?: Failure;
}

/** The id of the message that a thread sends when it is ready. */
const READY = 0;
/** A sandbox's Worker is named after its toolset. Its second thread has the same name with this suffix. */
const THREAD_ENDING = " thread";

let kept: Promise<Thread> | undefined;
let isOneCore = false;

/** The toolset of the Worker that this runs in, and whether that is a second thread. */
export function thisWorker(): { toolset: string; isThread: boolean } {
  return { toolset: self.name.replace(THREAD_ENDING, ""), isThread: self.name.endsWith(THREAD_ENDING) };
}

/** Stops this sandbox from using a second thread. Background work must use only one core. */
export function keepToOneCore(): void {
  isOneCore = true;
}

/** Whether a second thread can be started: this is a sandbox's main Worker, and the machine has another core. */
export function hasSpareCore(): boolean {
  if (isOneCore) return false;
  return "WorkerGlobalScope" in globalThis && !thisWorker().isThread && navigator.hardwareConcurrency > 1;
}

/** The thread that lasts as long as the sandbox, so that its engines stay warm. */
export function keptThread(): Promise<Thread> {
  return kept ??= Thread.start();
}

/** Shared flags, one for each piece of work, so that only one of two threads does each piece. */
export function newClaims(pieces: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4 * pieces));
}

/** Takes a piece of work for this thread; false if it has been taken. */
export function claim(claims: Int32Array, piece: number): boolean {
  return Atomics.exchange(claims, piece, 1) === 0;
}

/** A second thread for a running tool. It has the sandbox's grant, and runs one task of `threadWork` at a time. */
export class Thread {
  #worker = new Worker(location.href, { type: "module", name: self.name + THREAD_ENDING });
  #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #lastId = READY;

  private constructor() {
    // The thread's errors are left unhandled, so that they end the sandbox, like errors in the main Worker.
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

  /** How many tasks it has been given and has not finished. */
  get pendingTasks(): number {
    return this.#waiting.size;
  }

  /** Has the thread do one of the kinds of work that the toolset names. */
  run<Reply>(kind: string, request: unknown): Promise<Reply> {
    this.#worker.postMessage({ id: ++this.#lastId, kind, request } satisfies Task);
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

/** Runs inside the second thread, and answers its requests. */
export function serveThread(work: ThreadWork): void {
  const port = globalThis as unknown as { postMessage(outcome: Outcome): void; onmessage(event: MessageEvent): void };
  let queue = Promise.resolve();
  port.onmessage = ({ data: { id, kind, request } }: MessageEvent<Task>) => {
    queue = queue.then(() => work[kind](request as never)).then(
      (value) => port.postMessage({ id, value }),
      (error) => port.postMessage({ id, failure: toFailure(error) }),
    );
  };
  port.postMessage({ id: READY });
}

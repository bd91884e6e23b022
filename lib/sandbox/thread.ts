import { type Failure, toFailure, ToolError } from "../errors.ts";
import type { AnyToolset } from "../toolset.ts";

/** The name of a Worker that helps a sandbox's own. */
export const THREAD_NAME = "second-thread";

interface Task {
  id: number;
  toolset: string;
  request: unknown;
}

interface Outcome {
  id: number;
  value?: unknown;
  failure?: Failure;
}

/** The id that the thread answers, unasked, once it listens. */
const READY = 0;

/** Another core for a running tool. It has the sandbox's grant, and runs the toolset's `threadWork`, a task at a time. */
export class Thread {
  #worker = new Worker(location.href, { type: "module", name: THREAD_NAME });
  #waiting = new Map<number, PromiseWithResolvers<unknown>>();
  #lastId = READY;

  private constructor(private toolset: string) {
    // Its errors are left unhandled, so that they end the sandbox as those of the tool's own thread do.
    this.#worker.onmessage = ({ data: { id, value, failure } }: MessageEvent<Outcome>) => {
      const { resolve, reject } = this.#waiting.get(id)!;
      this.#waiting.delete(id);
      if (failure) reject(ToolError.from(failure));
      else resolve(value);
    };
  }

  /** Starts a thread, which lasts as long as the sandbox unless it is disposed of. */
  static async start(toolset: string): Promise<Thread> {
    const thread = new Thread(toolset);
    await thread.#outcome(READY);
    return thread;
  }

  run<Reply>(request: unknown): Promise<Reply> {
    this.#worker.postMessage({ id: ++this.#lastId, toolset: this.toolset, request } satisfies Task);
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
export function serveThread(toolsets: AnyToolset[]): void {
  const port = globalThis as unknown as { postMessage(outcome: Outcome): void; onmessage(event: MessageEvent): void };
  let queue = Promise.resolve();
  port.onmessage = ({ data: { id, toolset, request } }: MessageEvent<Task>) => {
    queue = queue.then(() => toolsets.find(({ name }) => name === toolset)!.threadWork!(request)).then(
      (value) => port.postMessage({ id, value }),
      (error) => port.postMessage({ id, failure: toFailure(error) }),
    );
  };
  port.postMessage({ id: READY });
}

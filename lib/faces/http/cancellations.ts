import type { RequestId } from "@modelcontextprotocol/server";
import { isRecord } from "#base/json.ts";

/** One token's running calls. The server is stateless, so a cancel comes in another request than its call. */
export class Cancellations {
  #running = new Set<{ id: RequestId; controller: AbortController }>();

  /** A signal that aborts when this request is cancelled. Hold it with `using` while the call runs. */
  watch(id: RequestId): Disposable & { signal: AbortSignal } {
    const call = { id, controller: new AbortController() };
    this.#running.add(call);
    return { signal: call.controller.signal, [Symbol.dispose]: () => void this.#running.delete(call) };
  }

  /** Acts on each `notifications/cancelled` in the body of a request. */
  notice(body: unknown): void {
    for (const message of [body].flat()) {
      if (!isRecord(message) || message.method !== "notifications/cancelled" || !isRecord(message.params)) continue;
      const { requestId } = message.params;
      const calls = [...this.#running].filter(({ id }) => id === requestId);
      // Clients that share a token can use the same ids, and one must not cancel another's call.
      if (calls.length === 1) calls[0].controller.abort();
    }
  }
}

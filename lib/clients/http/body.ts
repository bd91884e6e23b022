import { MAX_TIMER_MS } from "#sdk/deadline.ts";
import type { Endpoint } from "./endpoint.ts";
import { networkError } from "./network_errors.ts";

/**
 * Wraps the body of a reply. The stream fails with a `ToolError` on an abort, after `idleTimeoutMs` of silence, or if the
 * connection breaks. The signal is watched here because Deno's fetch loses it at a garbage collection.
 */
export function watchedBody(
  endpoint: Endpoint,
  body: ReadableStream<Uint8Array>,
  { signal, idleTimeoutMs }: { signal: AbortSignal; idleTimeoutMs: number },
): ReadableStream<Uint8Array> {
  const reader = body.getReader();
  let output: ReadableStreamDefaultController<Uint8Array>;
  let silence: ReturnType<typeof setTimeout> | undefined;
  let isOpen = true;

  function release(): Promise<void> {
    isOpen = false;
    clearTimeout(silence);
    signal.removeEventListener("abort", abort);
    return reader.cancel().catch(() => {});
  }
  function fail(error: unknown): void {
    output.error(networkError(endpoint, error));
    release();
  }
  function abort(): void {
    fail(signal.reason);
  }

  return new ReadableStream({
    start(controller) {
      output = controller;
      if (signal.aborted) abort();
      else signal.addEventListener("abort", abort);
    },
    async pull() {
      silence = setTimeout(() => fail(new DOMException("", "TimeoutError")), Math.min(idleTimeoutMs, MAX_TIMER_MS));
      const next = await reader.read().catch(fail);
      clearTimeout(silence);
      if (!next || !isOpen) return;
      if (!next.done) return output.enqueue(next.value);
      output.close();
      await release();
    },
    cancel: release,
    // Nothing is read ahead, so that a slow reader is not mistaken for a silent service.
  }, { highWaterMark: 0 });
}

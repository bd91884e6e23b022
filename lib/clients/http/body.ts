import { MAX_TIMER_MS } from "#sdk/deadline.ts";
import type { Endpoint } from "./endpoint.ts";
import { networkError } from "./network_errors.ts";

/**
 * The body of a reply, which ends with a `ToolError` on an abort, after a silence of `patienceMs`, or when it breaks
 * off. The signal is watched here because Deno's fetch forgets it once garbage is collected.
 */
export function watchedBody(
  endpoint: Endpoint,
  body: ReadableStream<Uint8Array>,
  { signal, patienceMs }: { signal: AbortSignal; patienceMs: number },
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
      silence = setTimeout(() => fail(new DOMException("", "TimeoutError")), Math.min(patienceMs, MAX_TIMER_MS));
      const next = await reader.read().catch(fail);
      clearTimeout(silence);
      if (!next || !isOpen) return;
      if (!next.done) return output.enqueue(next.value);
      output.close();
      await release();
    },
    cancel: release,
    // Nothing is read ahead, so a reader that is slow is not taken for a service that is silent.
  }, { highWaterMark: 0 });
}

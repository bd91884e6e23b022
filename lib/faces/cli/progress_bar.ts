import type { Progress } from "#host/sandbox/messages.ts";

const WIDTH = 24;
const CLEAR_LINE = "\r\x1b[2K";

/** Draws progress on stderr, if that is a terminal, and wipes it when disposed. */
export function progressBar(): Disposable & { draw(progress: Progress): void } {
  let drawn = false;
  const write = (text: string): void => void Deno.stderr.writeSync(new TextEncoder().encode(text));
  return {
    draw({ done, total, message = "" }) {
      if (!Deno.stderr.isTerminal()) return;
      const filled = total ? Math.round(Math.min(Math.max(done / total, 0), 1) * WIDTH) : 0;
      const bar = total ? `${"█".repeat(filled)}${"░".repeat(WIDTH - filled)} ${done}/${total}` : done;
      write(CLEAR_LINE + `${bar} ${message}`.replace(/\p{Cc}/gu, " ").slice(0, 78));
      drawn = true;
    },
    [Symbol.dispose]() {
      if (drawn) write(CLEAR_LINE);
    },
  };
}

import { createHash } from "node:crypto";
import { join } from "node:path";
import { ToolError } from "#base/errors.ts";
import type { PdfContext } from "../../settings.ts";

/** The milliseconds that are kept for the step that is under way. */
const RESERVE = 12_000;

/** The slow steps of a redaction. A call that runs out of time leaves their results, which hold no text, for the next. */
export class Checkpoint {
  #hasAdvanced = false;

  private constructor(private file: string, private done: Map<string, unknown>, private context: PdfContext) {}

  /** Takes up the steps of an earlier call with this file and these arguments. */
  static async open(bytes: Uint8Array, request: unknown, context: PdfContext): Promise<Checkpoint> {
    const key = createHash("sha256").update(bytes).update(JSON.stringify(request)).digest("hex");
    const file = join(context.cache, `redaction-${key}.json`);
    return new Checkpoint(file, new Map(await Deno.readTextFile(file).then(JSON.parse).catch(() => [])), context);
  }

  /** Does one kind of step for each of some pages, counted from 0. `doing` names it in progress reports. */
  async each<Result>(
    doing: string,
    pages: number[],
    step: (index: number) => Promise<Result>,
  ): Promise<Map<number, Result>> {
    const results = new Map<number, Result>();
    for (const index of pages) {
      const name = `${doing} page ${index + 1}`;
      if (!this.done.has(name)) {
        this.context.signal.throwIfAborted();
        await this.requireTime(0, `${doing.toLowerCase()} ${results.size} of ${pages.length} pages`);
        this.context.progress(results.size, pages.length, name);
        this.done.set(name, await step(index));
        this.#hasAdvanced = true;
      }
      results.set(index, this.done.get(name) as Result);
    }
    return results;
  }

  /** Ends the call if what comes next, taking this many milliseconds, would have more time in a call of its own. */
  async requireTime(milliseconds: number, after: string): Promise<void> {
    if (!this.#hasAdvanced || this.context.timeLeft() > RESERVE + milliseconds) return;
    await Deno.writeTextFile(this.file, JSON.stringify([...this.done]));
    const happened = `Time ran out after ${after}, and nothing is written yet`;
    throw new ToolError("timeout", happened, "Call again with the same arguments to go on");
  }

  /** Forgets the steps, once the file is made. */
  async finish(): Promise<void> {
    await Deno.remove(this.file).catch(() => {});
  }
}

import type { Context } from "#sdk";
import type { StepOutcome } from "#sdk/toolset.ts";
import { embedInBackground } from "#engines/search/meaning.ts";
import { collectionOf } from "./documents/format.ts";
import { Library } from "./documents/library.ts";
import type { Settings } from "./settings.ts";

/** One step of a `ReadingTask` or an `EmbeddingTask`. What has been read is embedded next, with no call to ask for it. */
export async function step(task: object, context: Context<Settings>): Promise<StepOutcome> {
  const collection = collectionOf(context);
  const outcome = "read" in task ? await new Library(collection, context).step() : "done";
  return outcome === "done" && context.settings.meaning ? embedInBackground(collection, context) : outcome;
}

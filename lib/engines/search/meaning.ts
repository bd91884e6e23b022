// Search by meaning as a toolset sees it. Nothing is loaded unless the settings turn it on.

import type { Check, StepOutcome } from "#sdk/toolset.ts";
import type { Collection } from "./collection.ts";
import type { Condition } from "./keywords.ts";
import type { Coverage, EmbeddingTask, Patience } from "./meaning/coverage.ts";
import type { Found, Near } from "./meaning/near.ts";
import type { Call } from "./meaning/open.ts";

export { builtInMeaning, configureMeaning, meaningGrant, meaningSections } from "./meaning/config.ts";
export type { MeaningSettings } from "./meaning/config.ts";
export type { EmbeddingTask, Found, Near };

/** The passages nearest to a text, best first. Whatever is down, this gives none and says why. */
export async function searchByMeaning(
  collection: Collection,
  query: { text: string; conditions: Condition[] },
  context: Call,
): Promise<Found> {
  if (!context.settings.meaning) return { near: [] };
  return (await import("./meaning/near.ts")).findNear(collection, query, context);
}

/** Embeds what is missing, as far as the call's patience goes, and leaves the rest to the background. */
export async function embed(collection: Collection, context: Call, patience: Patience): Promise<Coverage> {
  if (!context.settings.meaning) return { embedded: 0 };
  return (await import("./meaning/coverage.ts")).embedAll(collection, context, patience);
}

/** What a toolset's `backgroundStep` does with an `EmbeddingTask`, given the collection of the task's folders. */
export async function embedInBackground(collection: Collection, context: Call): Promise<StepOutcome> {
  return (await import("./meaning/coverage.ts")).embedStep(collection, context);
}

/** The lines of `toolbox doctor` for the model and Qdrant. */
export async function checkMeaning(context: Call): Promise<Check[]> {
  return context.settings.meaning ? (await import("./meaning/checks.ts")).checkServices(context) : [];
}

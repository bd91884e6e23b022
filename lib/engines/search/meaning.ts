// Search by meaning as a toolset sees it. Nothing is loaded unless the config turns it on.

import type { Check } from "#sdk/toolset.ts";
import type { Collection } from "./collection.ts";
import type { Condition } from "./keywords.ts";

import type { Call, Coverage, Near } from "./meaning/vectors.ts";

export { configureMeaning, meaningAddresses, meaningSections, type MeaningSettings } from "./meaning/config.ts";
export type { Near };

/** The passages nearest to a text, best first. Whatever is down, this gives none and says why. */
export async function searchByMeaning(
  collection: Collection,
  query: { text: string; conditions: Condition[] },
  context: Call,
): Promise<{ near: Near[]; notice?: string }> {
  return context.settings.meaning
    ? (await import("./meaning/vectors.ts")).findNear(collection, query, context)
    : { near: [] };
}

/** Embeds what is missing: for as long as a search would wait, or until the call's time is nearly up. */
export async function embed(collection: Collection, context: Call, patience: "brief" | "whole"): Promise<Coverage> {
  return context.settings.meaning
    ? (await import("./meaning/vectors.ts")).embedAll(collection, context, patience)
    : { embedded: 0 };
}

/** The lines of `toolbox doctor` for the model and Qdrant. */
export async function checkMeaning(context: Call): Promise<Check[]> {
  return context.settings.meaning ? (await import("./meaning/vectors.ts")).checkServices(context) : [];
}

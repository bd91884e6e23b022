// Who embeds what is missing, and when: the call itself, or the server in the background.

import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, ToolError } from "#base/errors.ts";
import { plural } from "#base/format.ts";
import { loadTokenRules } from "#base/secrets/tokens.ts";
import { getModelCommand } from "#sdk/models.ts";
import type { StepOutcome } from "#sdk/toolset.ts";
import type { Collection } from "../collection.ts";
import { type Embedding, isFinished, passageCount, type Survey } from "./embedding.ts";
import { type Call, openEmbedding } from "./open.ts";

/** How much is embedded. `notice` says why that is not everything, or why nothing can be used. */
export interface Coverage {
  embedded: number;
  passages?: number;
  /** How many passages the built-in model leaves to keywords. */
  not_english?: number;
  notice?: string;
}

/** Whether a call embeds for as long as a search would, or until its time is nearly up. */
export type Patience = "brief" | "whole";

/** The task that a toolset's `backgroundStep` gets when passages are waiting. */
export interface EmbeddingTask {
  embed: string[];
  model: string;
}

/** How long a search embeds through Ollama before it answers. It never does so with the built-in model. */
const SEARCH_WAIT_MS = 4_000;
const CALL_TIME_FRACTION = 0.8;
const OTHER_PROCESS_POLL_MS = 100;

/** Embeds what is missing, as far as the call's patience goes, and leaves the rest to the background. */
export async function embedAll(collection: Collection, context: Call, patience: Patience): Promise<Coverage> {
  try {
    const embedding = await openEmbedding(collection, context);
    if (!embedding) {
      const remedy = `Run "${getModelCommand("embeddings")}"`;
      return unusable(new ToolError("unavailable", "This build has no embedding model", remedy));
    }
    embedding.doubt();
    return await advance(embedding, context, patience);
  } catch (error) {
    return unusable(error);
  }
}

/** One step of the work that `advance` has left. It trusts the index as the last call left it. */
export function embedStep(collection: Collection, context: Call): Promise<StepOutcome> {
  return collection.database.mending(async () => {
    await loadTokenRules();
    // A step's time is no deadline for its requests. On a busy machine it can pass while the sandbox starts.
    const embedding = await openEmbedding(collection, { ...context, timeLeft: () => Infinity });
    return await embedding?.work(() => context.timeLeft() > 0) ?? "done";
  });
}

/** Like `embedAll`, for an embedding that is open. It throws if there is nothing to search with. */
export async function advance(embedding: Embedding, context: Call, patience: Patience): Promise<Coverage> {
  const isWaitedFor = patience === "whole" || context.settings.meaning!.embedder.kind === "ollama";
  let failure: unknown;
  if (isWaitedFor && !isFinished(await embedding.survey())) {
    await workInCall(embedding, context, patience).catch((error) => failure = error);
  }
  await embedding.prune();
  const survey = await embedding.survey();
  const [embedded, refused] = [survey.embedded.size, survey.refused.size];
  if (failure && embedded === 0) throw failure;
  const passages = survey.hasUncutFiles ? undefined : passageCount(survey);
  const { isEnglishOnly } = embedding.model;
  const counts = { embedded, passages, ...isEnglishOnly && refused > 0 && { not_english: refused } };
  const howMany = passages === undefined
    ? `${plural(embedded, "passage")} so far`
    : `${embedded} of ${passages} passages`;
  const partial = (reason: string): Coverage => (
    { ...counts, notice: `Embedded: ${howMany}; keywords cover all. ${reason}` }
  );
  if (failure) return partial(messageOf(failure));
  if (!isFinished(survey)) return partial(await leaveToBackground(embedding, context));
  return refused > 0 && !isEnglishOnly ? partial(`The model fails on ${refused}.`) : counts;
}

/** The coverage when search by meaning has failed for a reason that the user can mend. */
export function unusable(error: unknown): Coverage {
  if (!(error instanceof ToolError)) throw error;
  return { embedded: 0, notice: `Keywords only, since search by meaning is unavailable: ${error.message}` };
}

async function workInCall(embedding: Embedding, context: Call, patience: Patience): Promise<void> {
  const waitMs = Math.min(patience === "whole" ? Infinity : SEARCH_WAIT_MS, context.timeLeft() * CALL_TIME_FRACTION);
  const end = Date.now() + waitMs;
  // A command's process ends with it, so it stays for one batch at least.
  const isCommand = context.timeLeft() === Infinity;
  let hasEmbedded = false;
  const hasTime = (): boolean => !context.signal.aborted && (Date.now() < end || isCommand && !hasEmbedded);
  const report = (survey: Survey): void => {
    hasEmbedded = true;
    if (hasTime()) context.progress(passageCount(survey) - survey.missing.size, passageCount(survey), "Embedding");
  };
  const work = async (): Promise<void> => {
    while (hasTime()) {
      const outcome = await embedding.work(hasTime, report);
      if (outcome === "done" || outcome === "blocked" && patience === "brief") return;
      if (outcome === "more") continue;
      report(await embedding.survey());
      await sleep(OTHER_PROCESS_POLL_MS);
    }
  };
  if (isCommand) return work();
  // Batches that are under way at the end are saved after the call has answered.
  const timer = new AbortController();
  await Promise.race([work(), sleep(waitMs, undefined, { signal: timer.signal })]).finally(() => timer.abort());
}

/** Returns a sentence on what becomes of the rest. */
async function leaveToBackground({ collection, model }: Embedding, context: Call): Promise<string> {
  const state = await context.inBackground({ embed: collection.folders, model: model.id } satisfies EmbeddingTask);
  if (state === "running") return "The rest follows.";
  if (state === "paused") return "The rest waits for mains power.";
  const { embedder } = context.settings.meaning!;
  return embedder.kind === "built-in" ? `"${embedder.command}" embeds the rest.` : "The next call goes on.";
}

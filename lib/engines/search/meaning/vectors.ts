import { join } from "node:path";
import { messageOf, ToolError } from "#base/errors.ts";
import { checkThat } from "#sdk/checks.ts";
import type { Context } from "#sdk/tool.ts";
import type { Check } from "#sdk/toolset.ts";
import type { Deadline } from "#clients/http/mod.ts";
import type { Collection } from "../collection.ts";
import { allOf, type Condition } from "../keywords.ts";
import { contentKey } from "../reading.ts";
import { keepInUse } from "../unused.ts";
import type { MeaningSettings } from "./config.ts";
import { Embedding } from "./embedding.ts";
import { Model } from "./model.ts";
import { keysIn } from "./passages.ts";
import { QdrantStore } from "./qdrant_store.ts";
import { SqliteStore } from "./sqlite_store.ts";
import type { Match } from "./store.ts";

/** A passage that means much the same as a query. */
export interface Near {
  id: number;
  start: number;
  end: number;
  /** From 1 for the nearest down to 0, and less while only a part of the collection is embedded. */
  closeness: number;
}

/** How much is embedded. `notice` says why that is not everything, or why nothing can be used. */
export interface Coverage {
  embedded: number;
  passages?: number;
  notice?: string;
}

/** The context of a toolset that searches by meaning. */
export type Call = Context<{ meaning?: MeaningSettings }>;

const MAX_MATCHES = 150;
// Enough to load a model from disk.
const ANSWER_MS = 15_000;
const SEARCH_WAIT_MS = 4_000;
const REPORT_MS = 200;
// A change of model may be a trial, and two configs may use two models on the same folders.
const KEEP_UNUSED_DAYS = 7;

const embeddings = new Map<Collection, Embedding>();

/** The passages nearest to a text, best first. Whatever is down, this gives none and says why. */
export async function findNear(
  collection: Collection,
  { text, conditions }: { text: string; conditions: Condition[] },
  context: Call,
): Promise<Coverage & { near: Near[] }> {
  try {
    const embedding = await embeddingOf(collection, context);
    const vector = await embedding.model.embedQuery(text, briefly(context));
    const coverage = await advance(embedding, context, SEARCH_WAIT_MS);
    const [where, ...values] = allOf(conditions);
    const allowed = `id IN (SELECT id FROM documents WHERE ${where})`;
    const among = conditions.length ? [...keysIn(collection, `passages WHERE ${allowed}`, ...values)] : undefined;
    if (coverage.embedded === 0 || among?.length === 0) return { ...coverage, near: [] };
    const matches = await embedding.store.nearest(vector, { most: MAX_MATCHES, among }, briefly(context));
    // The store has been emptied behind our back.
    if (matches.length < Math.min(coverage.embedded, MAX_MATCHES) && !among) embedding.doubt();
    const sql = `SELECT id, start, end, key FROM passages
      WHERE key IN (SELECT value FROM json_each(?)) ${among ? `AND +${allowed}` : ""}`;
    const rows = collection.database.all<Near & { key: number }>(
      sql,
      JSON.stringify(matches.map(([key]) => key)),
      ...values,
    );
    const used = new Set(rows.map(({ key }) => key));
    const closeness = scaled(matches.filter(([key]) => used.has(key)), coverage.embedded / coverage.passages!);
    const near = rows.map(({ key, ...place }) => ({ ...place, closeness: closeness.get(key)! }));
    return { ...coverage, near: near.sort((a, b) => b.closeness - a.closeness) };
  } catch (error) {
    embeddings.get(collection)?.doubt();
    return { ...unusable(error), near: [] };
  }
}

/** Embeds what is missing, for as long as a search would or else until the call's time is nearly up. */
export async function embedAll(collection: Collection, context: Call, patience: "brief" | "whole"): Promise<Coverage> {
  try {
    const embedding = await embeddingOf(collection, context);
    if (!embedding.isRunning) embedding.doubt();
    return await advance(embedding, context, patience === "brief" ? SEARCH_WAIT_MS : Infinity);
  } catch (error) {
    return unusable(error);
  }
}

/** Tries the model, with a passage of real length, and then Qdrant. */
export async function checkServices(context: Call): Promise<Check[]> {
  const settings = context.settings.meaning!;
  const model = await checkThat("embeddings", async () => {
    const found = await Model.find(settings, context.cache, briefly(context));
    const vector = await found.embedQuery("Short texts hide the faults of some GPUs. ".repeat(45), context);
    return `${settings.model} makes vectors of ${vector.length}`;
  });
  const { endpoint } = settings.qdrant ?? {};
  if (!endpoint) return [model];
  const reach = (): Promise<string> =>
    new QdrantStore(endpoint, "toolbox-doctor").keys(briefly(context)).then(() => endpoint.url);
  return [model, await checkThat("qdrant", reach)];
}

async function embeddingOf(collection: Collection, context: Call): Promise<Embedding> {
  const { cache, settings: { meaning } } = context;
  const { qdrant } = meaning!;
  const model = await Model.find(meaning!, cache, briefly(context));
  // A store is named apart from the index, so that it outlives a rebuild of that.
  const prefix = `vectors-${
    contentKey(JSON.stringify([collection.folders, qdrant && [qdrant.owner, cache]])).toString(16)
  }-`;
  const name = prefix + model.id;
  const inQdrant = qdrant && ((name: string) => new QdrantStore(qdrant.endpoint, name.replace("vectors", "toolbox")));
  const removeRest = inQdrant && ((name: string) => inQdrant(name).drop(briefly(context)));
  await keepInUse(name, { cache, prefix, keptDays: KEEP_UNUSED_DAYS, removeRest });
  if (embeddings.get(collection)?.model.id !== model.id) {
    const store = inQdrant?.(name) ?? new SqliteStore(join(cache, `${name}.db`));
    embeddings.set(collection, new Embedding(collection, model, store));
  }
  return embeddings.get(collection)!;
}

async function advance(embedding: Embedding, context: Call, waitMs: number): Promise<Coverage> {
  // A call that finds the work under way need not wait for it again.
  const wait = embedding.isRunning && waitMs < Infinity ? REPORT_MS : waitMs;
  const end = Date.now() + Math.min(wait, context.timeLeft() * 0.8);
  const stopped = embedding.start();
  let before: number | undefined;
  // A command's process ends with it, so it stays for one batch at least.
  const isOwed = (): boolean => context.timeLeft() === Infinity && embedding.embedded <= (before ?? Infinity);
  while (embedding.isRunning && !context.signal.aborted && (Date.now() < end || isOwed())) {
    await new Promise((wake) => {
      const timer = setTimeout(wake, REPORT_MS);
      stopped.then(() => wake(clearTimeout(timer)));
    });
    if (embedding.passages === undefined) continue;
    before ??= embedding.embedded;
    if (embedding.isRunning) context.progress(embedding.embedded, embedding.passages, "Embedding");
  }
  const { embedded, passages, refused, failure } = embedding;
  if (failure && embedded === 0) throw failure;
  const reason = failure
    ? messageOf(failure)
    : embedding.isRunning
    ? "The rest follows."
    : refused
    ? `The model fails on ${refused}.`
    : "";
  const notice = `Embedded: ${embedded} of ${passages ?? "the"} passages; keywords cover all. ${reason}`;
  return { embedded, passages, notice: embedded === passages && !failure ? undefined : notice.trim() };
}

/** Each model has its own range of cosines, so only their spread among the matches tells anything. */
function scaled(matches: Match[], share: number): Map<number, number> {
  const [best, worst] = [matches[0]?.[1], matches.at(-1)?.[1] ?? 0];
  // A few passages that are all alike have no spread to speak of.
  const floor = matches.length < MAX_MATCHES / 2 ? Math.min(worst, best - 0.15) : worst;
  return new Map(matches.map(([key, similarity]) => [key, share * (similarity - floor) / (best - floor || 1)]));
}

function unusable(error: unknown): Coverage {
  if (!(error instanceof ToolError)) throw error;
  return { embedded: 0, notice: `Keywords only, since search by meaning is unavailable: ${error.message}` };
}

function briefly({ signal, timeLeft }: Deadline): Deadline {
  const end = Date.now() + Math.min(ANSWER_MS, timeLeft() / 3);
  return { signal, timeLeft: () => end - Date.now() };
}

import { join } from "node:path";
import { ToolError } from "#base/errors.ts";
import { findModel } from "#sdk/models.ts";
import type { Context } from "#sdk/tool.ts";
import type { Deadline } from "#clients/http/mod.ts";
import type { Embedder } from "#engines/embedding/embedder.ts";
import type { MiniLm } from "#engines/embedding/minilm.ts";
import type { Collection } from "../collection.ts";
import { contentKey } from "../reading.ts";
import { keepInUse } from "../unused.ts";
import type { MeaningSettings } from "./config.ts";
import { Embedding } from "./embedding.ts";
import { QdrantStore } from "./qdrant_store.ts";
import { SqliteStore } from "./sqlite_store.ts";

/** The context of a toolset that searches by meaning. */
export type Call = Context<{ meaning?: MeaningSettings }>;

// Enough to load a model from disk.
const ANSWER_MS = 15_000;
// A change of model may be a trial, and two configs may use two models on the same folders.
const KEEP_UNUSED_DAYS = 7;

const embeddings = new Map<Collection, Embedding>();
let builtIn: MiniLm | undefined;

/** The configured model. There is none if that is the built-in one, and neither the build nor the user has added it. */
export async function findEmbedder(context: Call): Promise<Embedder | undefined> {
  const { embedder, problem } = context.settings.meaning!;
  if (problem) throw ToolError.from(problem);
  if (embedder.kind === "ollama") {
    return (await import("#engines/embedding/ollama.ts")).OllamaEmbedder.find(
      embedder,
      context.cache,
      briefly(context),
    );
  }
  const folder = findModel(embedder.model);
  if (!folder) return undefined;
  if (builtIn?.folder !== folder) builtIn = new (await import("#engines/embedding/minilm.ts")).MiniLm(folder);
  return builtIn;
}

/** A collection with the configured model and its store, if there is a model. They stay open between calls. */
export async function openEmbedding(collection: Collection, context: Call): Promise<Embedding | undefined> {
  const { cache, settings: { meaning } } = context;
  const { qdrant } = meaning!;
  const model = await findEmbedder(context);
  if (!model) return undefined;
  // A store is named apart from the index, so that it outlives a rebuild of that.
  const owner = contentKey(JSON.stringify([collection.folders, qdrant && [qdrant.owner, cache]]));
  const prefix = `vectors-${owner.toString(16)}-`;
  const name = prefix + model.id;
  const inQdrant = qdrant && ((name: string) => new QdrantStore(qdrant.endpoint, name.replace("vectors", "toolbox")));
  const removeRest = inQdrant && ((name: string) => inQdrant(name).drop(briefly(context)));
  await keepInUse(name, { cache, prefix, keptDays: KEEP_UNUSED_DAYS, removeRest });
  const open = embeddings.get(collection)?.model;
  if (open?.id !== model.id || model === builtIn && open !== builtIn) {
    const store = inQdrant?.(name) ?? new SqliteStore(join(cache, `${name}.db`));
    embeddings.set(collection, new Embedding(collection, model, store));
  }
  return embeddings.get(collection);
}

/** A deadline for one request, which leaves the call time to answer by keywords. */
export function briefly({ signal, timeLeft }: Deadline): Deadline {
  const end = Date.now() + Math.min(ANSWER_MS, timeLeft() / 3);
  return { signal, timeLeft: () => end - Date.now() };
}

import { checkThat } from "#sdk/checks.ts";
import { findModel } from "#sdk/models.ts";
import type { Check } from "#sdk/toolset.ts";
import { briefly, type Call, findEmbedder } from "./open.ts";
import { QdrantStore } from "./qdrant_store.ts";

/** Tries the model, with a passage of real length, and then Qdrant. */
export async function checkServices(context: Call): Promise<Check[]> {
  const { embedder, qdrant } = context.settings.meaning!;
  // The host reports a model that is missing.
  if (embedder.kind === "built-in" && !findModel(embedder.model)) return [];
  const model = await checkThat("embeddings", async () => {
    const found = await findEmbedder(context);
    const vector = await found!.embedQuery("Short texts hide the faults of some GPUs. ".repeat(45), context);
    return `${embedder.kind === "ollama" ? embedder.model : "The built-in model"} makes vectors of ${vector!.length}`;
  });
  if (!qdrant) return [model];
  const reach = (): Promise<string> =>
    new QdrantStore(qdrant.endpoint, "toolbox-doctor").keys(briefly(context)).then(() => qdrant.endpoint.url);
  return [model, await checkThat("qdrant", reach)];
}

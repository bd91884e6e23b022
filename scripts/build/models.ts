import { homedir } from "node:os";
import { join } from "node:path";
import { messageOf } from "#base/errors.ts";
import { getModelCommand } from "#sdk/models.ts";
import { MODELS, packedFolder, storedFolder } from "#host/models/manifest.ts";
import { addModel } from "#host/models/store.ts";

/** The model is downloaded once, for every build and every checkout. */
const BUILD_CACHE: string = join(Deno.env.get("XDG_CACHE_HOME") || join(homedir(), ".cache"), "toolbox-build");

/** A hub that does not answer should not hold a build up for long. */
const STALL_MS = 20_000;

/** Adds the embedding model to a bundle. Without the hub, it says so and adds nothing. */
export async function packEmbeddingModel(app: string): Promise<void> {
  const model = MODELS.embeddings;
  const kept = storedFolder(model, BUILD_CACHE);
  try {
    await addModel(model, kept, { stallMs: STALL_MS });
  } catch (error) {
    const [cause] = messageOf(error).split(/(?<=\.) /);
    console.log(`This build has no embedding model: ${cause} "${getModelCommand(model.name)}" adds it later.`);
    return;
  }
  const folder = packedFolder(model, app);
  await Deno.mkdir(folder, { recursive: true });
  for (const { name } of model.files) await Deno.copyFile(join(kept, name), join(folder, name));
}

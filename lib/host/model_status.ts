import { existsSync } from "node:fs";
import { formatBytes } from "#base/format.ts";
import { getModelCommand } from "#sdk/models.ts";
import type { Check } from "#sdk/toolset.ts";
import type { Catalog } from "./catalog/catalog.ts";
import { type Model, MODELS, packedFolder, storedFolder } from "./models/manifest.ts";
import { holdsModel, sizeOf } from "./models/store.ts";
import { isInBuild } from "./sandbox/packed_files.ts";

export type ModelStatus = "installed" | "built in" | "damaged" | "not installed";

/** Whether a model can be used, given toolbox's data folder. It checks the sums of one that the user has added. */
export async function statusOf(model: Model, data: string): Promise<ModelStatus> {
  const folder = storedFolder(model, data);
  if (existsSync(folder)) return await holdsModel(folder, model) ? "installed" : "damaged";
  return isInBuild(packedFolder(model)) ? "built in" : "not installed";
}

/** A check for each model that an enabled toolset lacks. Each one names the command that adds the model. */
export async function lackingModels(catalog: Catalog): Promise<Check[]> {
  const { data } = catalog.config.places;
  const granted = catalog.specs.filter(({ problem }) => !problem)
    .flatMap(({ toolset, settings }) => toolset.grant(settings).read ?? []);
  const checks: Check[] = [];
  for (const model of Object.values(MODELS).filter((model) => granted.includes(storedFolder(model, data)))) {
    const status = await statusOf(model, data);
    const [name, command] = [`${model.name} model`, `"${getModelCommand(model.name)}"`];
    if (status === "damaged") {
      checks.push({ name, status: "failed", detail: `${model.title} is damaged. Run ${command} again.` });
    } else if (status === "not installed") {
      const detail = `${model.title} ${model.purpose}. Add it with ${command} (${formatBytes(sizeOf(model))}).`;
      checks.push({ name, status: "warning", detail });
    }
  }
  return checks;
}

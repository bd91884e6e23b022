import * as z from "zod";
import { UsageError } from "#base/errors.ts";
import { formatBytes } from "#base/format.ts";
import { findPlaces } from "#base/places.ts";
import { MODEL_NAMES } from "#sdk/models.ts";
import { folderOf } from "#host/config/workspace.ts";
import { type Model, MODELS, storedFolder } from "#host/models/manifest.ts";
import { defineCommand, type Invocation } from "../command.ts";
import { progressBar } from "../progress_bar.ts";

const MEGABYTE = 1024 * 1024;

/** Loaded on first use, so that other commands do not load the hashing code. */
const load = async () => ({ ...await import("#host/models/store.ts"), ...await import("#host/model_status.ts") });

export const models = defineCommand({
  name: "models",
  description: "List the models for OCR and search by meaning, get one from its hub or a folder, or remove one.",
  input: {
    action: z.enum(["list", "get", "remove"]).default("list"),
    name: z.enum(MODEL_NAMES).optional(),
    from: z.string().optional().describe("A folder that holds the model's files, at any depth and under any names"),
    mirror: z.string().optional().describe("An address to download from in place of the hub's host"),
  },
  positional: ["action", "name"],
  run({ action, name, from, mirror }, invocation) {
    if (action !== "get" && (from ?? mirror) !== undefined) {
      throw new UsageError(`--from and --mirror go with "models get"`, `Run "toolbox models get NAME --from FOLDER"`);
    }
    if (from !== undefined && mirror !== undefined) {
      throw new UsageError("--from needs no --mirror", "Give one of them");
    }
    if (action === "list") return list(name ? [MODELS[name]] : Object.values(MODELS), invocation);
    if (!name) throw new UsageError(`"models ${action}" needs a name`, `Give ${MODEL_NAMES.join(" or ")}`);
    if (action === "remove") return remove(MODELS[name], invocation);
    return get(MODELS[name], { from: from === undefined ? undefined : folderOf(from, "--from"), mirror }, invocation);
  },
});

async function list(chosen: Model[], { print }: Invocation): Promise<void> {
  const { sizeOf, statusOf } = await load();
  const models = await Promise.all(chosen.map(async (model) => {
    const { name, title, purpose, licence, files } = model;
    return {
      name,
      status: await statusOf(model, findPlaces().data),
      title,
      purpose,
      licence,
      bytes: sizeOf(model),
      files,
    };
  }));
  const lines = models.map(({ name, status, title, purpose, licence, bytes }) =>
    `${name}: ${status}. ${title} ${purpose} (${formatBytes(bytes)}, ${licence})`
  );
  print({ models }, lines.join("\n"));
}

async function get(model: Model, source: { from?: string; mirror?: string }, { print }: Invocation): Promise<void> {
  const { addModel, sizeOf, statusOf } = await load();
  const { name, title, licence } = model;
  const { data } = findPlaces();
  if (source.from === undefined && source.mirror === undefined && await statusOf(model, data) === "built in") {
    return print({ name, status: "built in", added: false }, `${title} is built in already.`);
  }
  const folder = storedFolder(model, data);
  let added: boolean;
  {
    using bar = progressBar();
    const total = Math.round(sizeOf(model) / MEGABYTE);
    const onProgress = (bytes: number): void =>
      bar.draw({ done: Math.round(bytes / MEGABYTE), total, message: `MB of ${title}` });
    added = await addModel(model, folder, { ...source, onProgress });
  }
  const text = added
    ? `Added ${title} (${licence}). Running servers use it from their next call.`
    : `${title} is installed already.`;
  print({ name, status: "installed", added, folder }, text);
}

async function remove(model: Model, { print }: Invocation): Promise<void> {
  const { removeModel, statusOf } = await load();
  const { name, title } = model;
  const { data } = findPlaces();
  const removed = await removeModel(storedFolder(model, data));
  const status = await statusOf(model, data);
  const lines = [
    removed && `Removed ${title}.`,
    status === "built in" && `This build holds ${title}. To leave it unused, set "meaning = false" under [recall].`,
  ];
  print({ name, status, removed }, lines.filter(Boolean).join(" ") || `${title} is not installed.`);
}

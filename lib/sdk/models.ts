import { join } from "node:path";

/** The models that `toolbox models` manages. */
export const MODEL_NAMES = ["ocr", "embeddings"] as const;
export type ModelName = typeof MODEL_NAMES[number];

/** Where a model's files may be. Keep it in the settings, and add `folders` to the grant's `read`. */
export interface ModelLocation {
  name: ModelName;
  /** In order of preference. They need not exist yet. */
  folders: string[];
  files: { name: string; bytes: number }[];
}

/**
 * The folder that has the complete model, if any. Call it each time, because a model can be added while a server runs.
 */
export function findModel({ folders, files }: ModelLocation): string | undefined {
  return folders.find((folder) => files.every(({ name, bytes }) => sizeOf(join(folder, name)) === bytes));
}

/** The command that adds a model, for messages. */
export function getModelCommand(name: ModelName): string {
  return `toolbox models get ${name}`;
}

function sizeOf(path: string): number | undefined {
  try {
    return Deno.statSync(path).size;
  } catch {
    return undefined;
  }
}

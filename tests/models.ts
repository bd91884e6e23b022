// Models for tests: the OCR model that scripts/install/ocr_model.sh fetches, and the one that the build packs.
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { MODELS, packedFolder, storedFolder } from "#host/models/manifest.ts";
import { INSTALLED, type Machine, needingFiles, PROJECT } from "./harness.ts";

/** The folder with the OCR model's files. */
export const OCR_MODEL = join(INSTALLED, "ocr-model");

/** Options for a test that needs the OCR model. */
export const needingOcrModel = () => needingFiles(...MODELS.ocr.files.map(({ name }) => join(OCR_MODEL, name)));

/** Options for a test that needs the embedding model, which a build without the network lacks. */
export const needingEmbeddingModel = () => needingFiles(packedFolder(MODELS.embeddings, join(PROJECT, "dist/app")));

/** Leaves a machine as `toolbox models get ocr` would. */
export function addOcrModel(machine: Machine) {
  const folder = storedFolder(MODELS.ocr, join(machine.home, ".local/share/toolbox"));
  mkdirSync(folder, { recursive: true });
  for (const { name } of MODELS.ocr.files) copyFileSync(join(OCR_MODEL, name), join(folder, name));
}

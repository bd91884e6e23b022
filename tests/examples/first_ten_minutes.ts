import type { Machine } from "../harness.ts";
import { needingEmbeddingModel } from "../models.ts";

export const needs = needingEmbeddingModel();

export function prepare(machine: Machine) {
  delete machine.env.TOOLBOX_BUILT_IN_EMBEDDINGS;
  machine.install("mkdir");
}

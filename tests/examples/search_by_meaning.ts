import type { Machine } from "../harness.ts";
import { needingEmbeddingModel } from "../models.ts";

export const needs = needingEmbeddingModel();

export function prepare(machine: Machine) {
  delete machine.env.TOOLBOX_BUILT_IN_EMBEDDINGS;
  machine.write("../home/notes/Saturday.md", "Took our puppy to the vet for vaccinations.\n");
  machine.write("../home/notes/House.md", "The boiler is serviced every May.\n");
  machine.write("../home/notes/Work.md", "The quarterly report is due on Friday.\n");
}

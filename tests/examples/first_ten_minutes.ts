import type { Machine } from "../harness.ts";

export function prepare(machine: Machine) {
  delete machine.env.TOOLBOX_BUILT_IN_EMBEDDINGS;
  machine.install("mkdir");
}

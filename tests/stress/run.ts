// The size and the seed of a stress run. `deno task test` makes a short one, and `deno task stress` a full one.
import { globSync } from "node:fs";
import { join } from "node:path";
import type { Machine } from "../harness.ts";

export const IS_FULL = Deno.env.get("TOOLBOX_STRESS") === "full";
export const ON_LINUX = { ignore: Deno.build.os !== "linux" };

/** Whole numbers below a bound, the same in every run with one TOOLBOX_STRESS_SEED. */
export function seededRandom() {
  let state = Number(Deno.env.get("TOOLBOX_STRESS_SEED") ?? 9);
  return (bound: number) => Math.floor((state = state * 48_271 % 2_147_483_647) / 2_147_483_647 * bound);
}

/** The partial files and scratch folders on a machine. */
export function leftoversOn({ project, home }: Machine) {
  return globSync([join(project, "**/.toolbox-*.part"), join(home, ".cache/toolbox/toolsets/*/.toolbox-*")]);
}

import { existsSync, globSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { RUNTIME_FLAGS } from "#base/self.ts";
import { bundle } from "../../scripts/build/bundle.ts";
import { Machine, PROJECT, TOOLBOX } from "../harness.ts";

/** A machine whose program is the real core with the test toolsets, bundled once for each build. */
export async function probeMachine() {
  const sources = [TOOLBOX, ...globSync(join(import.meta.dirname!, "*.ts"))];
  const folder = join(PROJECT, "dist/probe", String(Math.max(...sources.map((file) => statSync(file).mtimeMs))));
  using lock = await Deno.open(join(PROJECT, "dist/probe.lock"), { create: true, write: true });
  await lock.lock(true);
  if (!existsSync(join(folder, "main.js"))) {
    rmSync(join(PROJECT, "dist/probe"), { recursive: true, force: true });
    await bundle(join(import.meta.dirname!, "main.ts"), folder);
  }
  return new Machine([Deno.execPath(), "run", "--no-config", ...RUNTIME_FLAGS, join(folder, "main.js")]);
}

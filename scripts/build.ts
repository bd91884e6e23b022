// Writes dist/toolbox: compiled where `deno compile` can get its runtime, and self-extracting where it cannot.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { formatBytes } from "#base/format.ts";
import { RUNTIME_FLAGS } from "#base/self.ts";
import { toolsetsByAsset } from "./build/assets.ts";
import { bundle } from "./build/bundle.ts";
import { packEmbeddingModel } from "./build/models.ts";
import { packSelfExtracting } from "./build/self_extracting.ts";
import { DIST, PROJECT, run } from "./build/shell.ts";
import { tryProgram } from "./build/trial_run.ts";

const app = join(DIST, "app");
const [draft, program] = [join(DIST, "toolbox.part"), join(DIST, "toolbox")];

// deno compile will not replace what a failed build has left.
rmSync(draft, { force: true });
const imports = await bundle(join(PROJECT, "main.ts"), app);
await packEmbeddingModel(app);
const flags = [...RUNTIME_FLAGS, "--no-config", "--no-check", "--include", app, "--output", draft];
try {
  await run(Deno.execPath(), ["compile", ...flags, join(app, "main.js")]);
} catch (error) {
  if (!/denort|download/i.test(String(error))) throw error;
  console.log("deno compile cannot download its runtime here, so the bundle is packed with the installed deno.");
  await packSelfExtracting(app, draft, toolsetsByAsset(imports));
}
// Before the rename, so that a build that does not work replaces nothing.
await tryProgram(draft);
await Deno.rename(draft, program);
console.log(`Wrote dist/toolbox (${formatBytes((await Deno.stat(program)).size)}) and ran it`);

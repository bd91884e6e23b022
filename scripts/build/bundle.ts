import { globSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { PROJECT, run } from "./shell.ts";

/** Bundles a program into a folder, split so that an engine loads only when it is used, with its assets beside it. */
export async function bundle(entry: string, folder: string): Promise<void> {
  rmSync(folder, { recursive: true, force: true });
  await run(Deno.execPath(), ["install", "--quiet"]);
  // Not minified: the minifier inlines a `using` that is read once, and its value is then never disposed of.
  await run(Deno.execPath(), ["bundle", "--quiet", "--code-splitting", "--outdir", folder, entry]);
  for (const asset of assetsInUse()) {
    const target = join(folder, "assets", asset);
    await Deno.mkdir(dirname(target), { recursive: true });
    await Deno.copyFile(join(PROJECT, "node_modules", asset), target);
  }
}

/** The files that the source names in calls to `readAsset` and `assetPath`. */
export function assetsInUse(): Set<string> {
  const sources = globSync(["lib/**/*.ts", "tools/**/*.ts"], { cwd: PROJECT });
  const calls = sources.flatMap((
    file,
  ) => [...Deno.readTextFileSync(join(PROJECT, file)).matchAll(/(?:readAsset|assetPath)\(\s*"(.+?)"/g)]);
  return new Set(calls.map(([, asset]) => asset));
}

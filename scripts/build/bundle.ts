import { globSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { build, type Metafile, stop } from "esbuild";
import { assetsInUse } from "./assets.ts";
import {
  builtInsOnDemand,
  commanderWithoutPrograms,
  layerNames,
  pgQueryWithoutAutoload,
  sdkWithoutValidator,
} from "./plugins.ts";
import { PROJECT, run } from "./shell.ts";

/** Bundles a program into a folder, split so that an engine loads only when it is used, with its assets beside it. */
export async function bundle(entry: string, folder: string): Promise<Metafile> {
  rmSync(folder, { recursive: true, force: true });
  await run(Deno.execPath(), ["install", "--quiet"]);
  const { metafile } = await build({
    absWorkingDir: PROJECT,
    metafile: true,
    entryPoints: [entry],
    outdir: folder,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    mainFields: ["module", "main"],
    // Only whitespace: libraries read the names of classes, and minifySyntax has dropped a `using` that was read once.
    minifyWhitespace: true,
    plugins: [layerNames, commanderWithoutPrograms, builtInsOnDemand, pgQueryWithoutAutoload, sdkWithoutValidator],
    tsconfigRaw: {},
    logLevel: "error",
  }).finally(stop);
  for (const file of globSync(join(folder, "*.js"))) {
    await Deno.writeTextFile(file, withImportsHidden(await Deno.readTextFile(file)));
  }
  for (const asset of assetsInUse()) {
    const target = join(folder, "assets", asset);
    await Deno.mkdir(dirname(target), { recursive: true });
    await Deno.copyFile(join(PROJECT, "node_modules", asset), target);
  }
  return metafile;
}

/** At its start, Deno reads every file that an `import("…")` names, used or not. It cannot follow an expression. */
function withImportsHidden(chunk: string): string {
  return chunk.replace(/\bimport\(("\.\/[\w.-]+-[A-Z0-9]{8}\.js")\)/g, "import(String($1))");
}

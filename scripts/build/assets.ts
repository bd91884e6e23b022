// The wasm and data files of npm packages that the source names, and which toolset needs which.
import { globSync } from "node:fs";
import { join } from "node:path";
import type { Metafile } from "esbuild";
import { PROJECT } from "./shell.ts";

const HOST_ENTRY = "lib/faces/start.ts";

/** The files that the source names in calls to `readAsset` and `assetPath`. */
export function assetsInUse(): Set<string> {
  return new Set(globSync(["lib/**/*.ts", "tools/**/*.ts"], { cwd: PROJECT }).flatMap(assetsNamedIn));
}

/** For each asset that only toolsets use, the names of those whose imports lead to it. */
export function toolsetsByAsset({ inputs }: Metafile): Map<string, string[]> {
  const assetsFrom = (entry: string): Set<string> => {
    const sources = new Set([entry]);
    for (const source of sources) {
      for (const { path } of inputs[source]?.imports ?? []) if (/^(lib|tools)\//.test(path)) sources.add(path);
    }
    return new Set([...sources].flatMap(assetsNamedIn));
  };
  const ofHost = assetsFrom(HOST_ENTRY);
  const toolsets = new Map<string, string[]>();
  for (const entry of globSync("tools/*/mod.ts", { cwd: PROJECT }).sort()) {
    for (const asset of assetsFrom(entry).difference(ofHost)) {
      toolsets.set(asset, [...toolsets.get(asset) ?? [], entry.split("/")[1]]);
    }
  }
  return toolsets;
}

function assetsNamedIn(source: string): string[] {
  const calls = Deno.readTextFileSync(join(PROJECT, source)).matchAll(/(?:readAsset|assetPath)\(\s*"(.+?)"/g);
  return [...calls].map(([, asset]) => asset);
}

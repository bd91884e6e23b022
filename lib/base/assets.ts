import { join } from "node:path";
import { assetFolder } from "./self.ts";

/**
 * Reads a file of an npm package in the import map, named as `package/folder/file`.
 * The build packs the files that it finds as string literals in calls to this function.
 */
export function readAsset(name: string): Promise<Uint8Array<ArrayBuffer>> {
  return Deno.readFile(assetPath(name));
}

/** The path of a package's file, for a library that opens the file itself. The build packs these too. */
export function assetPath(name: string): string {
  return join(assetFolder, name);
}

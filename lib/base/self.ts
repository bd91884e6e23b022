import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** The argument that makes a self-extracting build unpack what is missing, and stop. */
export const UNPACK_ARGUMENT = "--unpack-only";

/** The flags that the host runs with. A Worker can only narrow them. */
export const RUNTIME_FLAGS = ["--allow-all", "--no-prompt", "--unstable-worker-options"];

/** The bundle needs nothing else, and Deno asks no permission before it downloads what an `npm:` import names. */
const BUNDLE_FLAGS = ["--no-config", "--no-npm", "--no-remote"];

// A Worker has a location in place of a main module.
const entry = fileURLToPath(Deno.mainModule ?? location.href);
const bundled = !import.meta.url.endsWith(".ts");

/** The folder with the program's code and assets. */
export const programFolder: string = bundled ? dirname(entry) : resolve(import.meta.dirname!, "../..");

/** Where the wasm and data files of npm packages are: beside the bundle, or installed in a checkout. */
export const assetFolder: string = join(programFolder, bundled ? "assets" : "node_modules");

/** The self-extracting file that the user ran, if this program was started by one. */
export function launcherPath(): string | undefined {
  const launcher = Deno.build.standalone ? undefined : Deno.env.get("TOOLBOX_LAUNCHER");
  return launcher ? resolve(launcher) : undefined;
}

/** The command that a client should start: the file that the user ran, which outlives anything unpacked from it. */
export function installedCommand(): string[] {
  const launcher = launcherPath();
  return launcher ? [launcher] : selfCommand();
}

/** The command that starts this program again. */
export function selfCommand(): string[] {
  if (Deno.build.standalone) return [Deno.execPath()];
  // Once the cache has been deleted, `execPath` names the deleted file and not the restored one.
  const deno = launcherPath() ? join(dirname(programFolder), "deno") : Deno.execPath();
  return [deno, "run", ...RUNTIME_FLAGS, ...bundled ? BUNDLE_FLAGS : [], entry];
}

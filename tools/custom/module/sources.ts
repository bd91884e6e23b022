// The source files of a module. Its folder may contain anything, so the sandbox has no grant for that folder. The host
// passes it only the code.
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import process from "node:process";
import { ToolError } from "#base/errors.ts";
import { formatBytes } from "#base/format.ts";
import { fileError, isInside, realPath } from "#base/paths.ts";
import { isSecretPath } from "#base/secrets/files.ts";
import { requireKind } from "#sdk/file_info.ts";

/** A module, and all that it may reach. */
export interface Module {
  /** The real path of its file. */
  file: string;
  /** The folder of the config that declares it. */
  workingFolder: string;
  net: string[];
  read: string[];
  env: Record<string, string>;
}

/** A file of a module. */
export interface SourceFile {
  text: string;
  hash: string;
}

const SOURCE_NAME = /\.(m?[jt]s|json)$/;
const MAX_SOURCE_BYTES = 4 * 1024 * 1024;

/** Reads the module's own file, or code in its folder or in one that it may read. Runs in the host. */
export function readSource(path: string, { file, read }: Module): SourceFile {
  const real = realPath(resolve(path));
  const isNear = [dirname(file), ...read].some((folder) => isInside(real, folder));
  if (!isNear || !SOURCE_NAME.test(real) || real !== file && isSecretPath(real, [])) {
    const remedy = `A module imports .ts, .js and .json files from its own folder, or from one in "allow.read"`;
    throw new ToolError("denied", `${path} cannot be imported`, remedy);
  }
  if (requireKind({ path, real }, "file").bytes > MAX_SOURCE_BYTES) {
    throw new ToolError("too_large", `${path} is larger than ${formatBytes(MAX_SOURCE_BYTES)}`, "Split it");
  }
  try {
    const text = new TextDecoder().decode(readFileSync(real));
    return { text, hash: hashOf(text) };
  } catch (error) {
    throw fileError(error, path);
  }
}

/** A hash that is short enough for a file's name. */
export function hashOf(text: string): string {
  return process.getBuiltinModule("node:crypto").hash("sha256", text).slice(0, 32);
}

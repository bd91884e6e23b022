import { dirname } from "node:path";
import { parse, TomlError } from "smol-toml";
import { UsageError } from "#base/errors.ts";
import { absolutePath } from "#base/paths.ts";
import { readSettingsFile } from "#sdk/settings_file.ts";
import type { KeyPath } from "#sdk/toolset.ts";

/** One config file. */
export interface Layer {
  file: string;
  text: string;
  values: Record<string, unknown>;
}

/** Reads and parses a config file. */
export function readLayer(file: string): Layer {
  const text = readSettingsFile(file);
  try {
    return { file, text, values: parse(text) };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file, which may contain secrets.
    const cause = error.message.split("\n")[0].replace("Invalid TOML document: ", "");
    throw new UsageError(
      `${file}:${error.line}: this is not valid TOML (${cause})`,
      "Fix that line, and save as UTF-8",
    );
  }
}

/** The `env_files` of a config file. They are read before the rest, whose variables they fill. */
export function envFilesOf({ file, values }: Layer): string[] {
  return [values.env_files].flat().flatMap((name) => typeof name === "string" ? absolutePath(name, dirname(file)) : []);
}

/** How many leading parts of a key these values have. */
export function depthIn(values: unknown, key: KeyPath): number {
  const has = typeof values === "object" && values !== null && key.length > 0 && Object.hasOwn(values, key[0]);
  return has ? 1 + depthIn((values as Record<string, unknown>)[key[0]], key.slice(1)) : 0;
}

/**
 * The line on which a file sets a key. The parser gives no positions, so this bisects for the shortest prefix of the
 * file that has the key.
 */
export function lineOf({ text }: Layer, key: KeyPath): number {
  const lines = text.split("\n");
  const hasKeyBy = (count: number): boolean => {
    // A prefix that ends inside a multi-line value does not parse, so extend it to the end of that value.
    for (let end = count; end <= lines.length; end++) {
      try {
        return depthIn(parse(`${lines.slice(0, end).join("\n")}\n`), key) === key.length;
      } catch { /* Take another line. */ }
    }
    return true;
  };
  let [low, high] = [1, lines.length];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (hasKeyBy(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

import { UsageError } from "#base/errors.ts";
import { fileError } from "#base/paths.ts";
import { requireKind } from "./file_info.ts";

const MAX_CONFIG_BYTES = 1024 * 1024;

/** Reads a small settings file. Any failure is a `UsageError`. */
export function readSettingsFile(file: string): string {
  try {
    if (requireKind({ path: file, real: file }, "file").bytes > MAX_CONFIG_BYTES) {
      throw new UsageError(`${file} is larger than 1 MB`, "Check that it is the file that you meant");
    }
    const text = new TextDecoder().decode(Deno.readFileSync(file));
    if (text.includes("\0")) throw new UsageError(`${file} is not UTF-8 text`, "Save it as UTF-8");
    return text.replace(/\r\n?/g, "\n");
  } catch (error) {
    throw new UsageError(fileError(error, file).message, "");
  }
}

import { ToolError } from "#base/errors.ts";
import { formatBytes } from "#base/format.ts";
import { readUpTo } from "#base/streams.ts";
import type { HostService } from "#sdk";
import { pin } from "./project_id.ts";
import type { Settings } from "./settings.ts";

/** The largest export that is imported. */
export const MAX_IMPORT_BYTES = 128 * 1024 * 1024;

/** Does what the sandbox cannot: it writes the project's id file, and reads an export from the standard input. */
export function hostService({ project, commandLine }: Settings): HostService {
  return { answer: (request) => request === "stdin" ? readStandardInput(commandLine) : pin(project) };
}

async function readStandardInput(commandLine: boolean): Promise<Uint8Array> {
  if (!commandLine || Deno.stdin.isTerminal()) {
    throw new ToolError("invalid_input", "There is nothing to import", "Name the file, or pipe it in");
  }
  const { bytes, truncated } = await readUpTo(Deno.stdin.readable, MAX_IMPORT_BYTES);
  if (!truncated) return bytes;
  throw new ToolError(
    "too_large",
    `The standard input is past the limit of ${formatBytes(MAX_IMPORT_BYTES)}`,
    "Split it",
  );
}

import { messageOf, ToolError } from "#base/errors.ts";
import { readUpTo } from "#base/streams.ts";

/** A program that the host has found, and the whole environment that it gets. */
export interface Program {
  path: string;
  env: Record<string, string>;
}

/** How a program ended. `truncated` means that it was stopped for exceeding the limit on its output. */
export interface ProgramResult {
  code: number;
  stdout: string;
  stderr: string;
  truncated: boolean;
}

const MAX_OUTPUT_BYTES = 8 * 1024 * 1024;

/** Runs a granted program with no shell and no input, and keeps at most `maxBytes` of each stream. */
export async function runProgram(
  program: Program,
  args: string[],
  { signal, cwd, maxBytes = MAX_OUTPUT_BYTES }: { signal: AbortSignal; cwd?: string; maxBytes?: number },
): Promise<ProgramResult> {
  const child = startProgram(program, args, { signal, cwd });
  const drain = async (stream: ReadableStream<Uint8Array>): Promise<{ text: string; truncated: boolean }> => {
    const { bytes, truncated } = await readUpTo(stream, maxBytes);
    if (truncated) stopProgram(child);
    return { text: new TextDecoder().decode(bytes), truncated };
  };
  const [out, err, { code }] = await Promise.all([drain(child.stdout), drain(child.stderr), child.status]);
  signal.throwIfAborted();
  return { code, stdout: out.text, stderr: err.text, truncated: out.truncated || err.truncated };
}

/** Starts a granted program whose output the caller reads as it comes. */
export function startProgram(
  { path, env }: Program,
  args: string[],
  { signal, cwd }: { signal: AbortSignal; cwd?: string },
): Deno.ChildProcess {
  if (args.some((argument) => argument.includes("\0"))) {
    throw new ToolError("invalid_input", "An argument holds a NUL character", "Remove it");
  }
  try {
    const streams = { stdin: "null", stdout: "piped", stderr: "piped" } as const;
    return new Deno.Command(path, { args, env, clearEnv: true, cwd, signal, ...streams }).spawn();
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) throw error;
    throw new ToolError("unavailable", `${path} did not start: ${messageOf(error)}`, "Check that it is installed");
  }
}

/** Kills a program that may have ended already. */
export function stopProgram(child: Deno.ChildProcess): void {
  try {
    child.kill("SIGKILL");
  } catch { /* It has. */ }
}

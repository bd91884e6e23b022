import { join } from "node:path";

/** The root of the checkout. */
export const PROJECT: string = join(import.meta.dirname!, "../..");
export const DIST: string = join(PROJECT, "dist");

/** Runs a program to its end, and returns what it printed, or throws with what it complained of. */
export async function run(program: string, args: string[], cwd: string = PROJECT): Promise<Uint8Array> {
  const { success, stdout, stderr } = await new Deno.Command(program, { args, cwd, env: { NO_COLOR: "1" } }).output();
  if (success) return stdout;
  throw new Error(`${program} ${args[0]} failed:\n${new TextDecoder().decode(stderr)}`);
}

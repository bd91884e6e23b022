import { dirname, join } from "node:path";
import { VERSION } from "#base/version.ts";

const SENTENCE = "The build works.";
const TIMEOUT_MS = 120_000;

/** Runs a built program in an empty home, and throws unless its host, a sandbox and a wasm engine all work. */
export async function tryProgram(program: string): Promise<void> {
  // Not in the temporary folder, which may be mounted noexec.
  const home = join(dirname(program), "trial");
  const expect = async (args: string[], expected: string): Promise<void> => {
    const options = { args, cwd: home, clearEnv: true, env: { HOME: home }, signal: AbortSignal.timeout(TIMEOUT_MS) };
    const { success, stdout, stderr } = await new Deno.Command(program, options).output();
    const [printed, complaint] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
    if (success && printed.includes(expected)) return;
    throw new Error(`The built program does not work: "${args[0]}" printed\n${printed}${complaint}`);
  };
  await Deno.remove(home, { recursive: true }).catch(() => {});
  await Deno.mkdir(home, { recursive: true });
  try {
    await Deno.writeTextFile(join(home, "trial.md"), SENTENCE);
    await expect(["--version"], `toolbox ${VERSION}`);
    await expect(["create_pdf", "trial.md", "--output", "trial.pdf"], "trial.pdf");
    await expect(["extract_pdf", "trial.pdf"], SENTENCE);
  } finally {
    await Deno.remove(home, { recursive: true });
  }
}

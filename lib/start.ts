import { SANDBOX_ARGUMENT } from "./self.ts";
import type { AnyToolset } from "./toolset.ts";

/** Runs the program in whichever of its three roles it was started: host, sandbox child, or that child's Worker. */
export async function start(loadToolsets: () => Promise<AnyToolset[]>): Promise<void> {
  if ("WorkerGlobalScope" in globalThis) {
    (await import("./sandbox/worker.ts")).serveCalls(await loadToolsets());
  } else if (Deno.args[0] === SANDBOX_ARGUMENT) {
    (await import("./sandbox/relay.ts")).relay(Number(Deno.args[1]));
  } else {
    const [{ runCommandLine }, toolsets] = await Promise.all([import("./cli/main.ts"), loadToolsets()]);
    Deno.exit(await runCommandLine(Deno.args, toolsets));
  }
}

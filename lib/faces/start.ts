import { SANDBOX_ARGUMENT } from "#base/roles.ts";
import type { AnyToolset } from "#sdk/toolset.ts";

/** Loads the program's toolsets: all of them for the host, and only its own for a sandbox. */
export interface Loader {
  all(): Promise<AnyToolset[]>;
  one(name: string): Promise<AnyToolset>;
}

/** Runs the program in whichever of its three roles it was started: host, sandbox child, or that child's Worker. */
export async function start(load: Loader): Promise<void> {
  if ("WorkerGlobalScope" in globalThis) {
    await (await import("#host/sandbox/worker.ts")).serveCalls(load.one);
  } else if (Deno.args[0] === SANDBOX_ARGUMENT) {
    (await import("#host/sandbox/relay.ts")).relay(Number(Deno.args[1]));
  } else {
    Deno.exit(await runHost(load));
  }
}

/** Loading the toolsets takes most of a start, so a server first answers its client, and a command starts its sandbox. */
async function runHost(load: Loader): Promise<number> {
  const { args } = Deno;
  const mayServe = args.length === 0 || args.includes("serve");
  const replayed = mayServe ? await (await import("./mcp/opening/replay.ts")).replayOpening() : undefined;
  if (!mayServe) (await import("#host/sandbox/head_start.ts")).giveHeadStart(args[0]);
  const [{ runCommandLine }, toolsets] = await Promise.all([import("./cli/main.ts"), load.all()]);
  return await runCommandLine(args, { toolsets, replayed });
}

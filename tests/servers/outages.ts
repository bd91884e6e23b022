// What every service toolset must do when its server is in trouble.
import assert from "node:assert/strict";
import type { Machine } from "../harness.ts";
import type { ServerProcess } from "./process.ts";

interface Service {
  machine: Machine;
  server: ServerProcess;
  toolset: string;
  /** A read that works. */
  call: [tool: string, args: object];
  env: Record<string, string>;
  /** The same variables with the password "wrong-pw-3d81". */
  wrongEnv: Record<string, string>;
}

/** Stalls, stops and restarts a server, and gives it a wrong password. */
export async function tryOutages({ machine, server, toolset, call, env, wrongEnv }: Service) {
  const address = new RegExp(`127\\.0\\.0\\.1:${server.port}`);
  const session = await machine.serve(["--toolsets", `system,${toolset}`], env);
  const hasty = await machine.serve(["--toolsets", toolset, "--timeout", "4"], env);
  await session.data(...call);
  // Starting its sandbox may take all of its first call's time.
  await hasty.call(...call);
  {
    using _stalled = server.stall();
    const waiting = hasty.fails(...call, "timeout", address);
    await session.data("disk_free", { path: "." });
    await waiting;
  }
  await server.restart();
  await session.data(...call);
  const stranger = await machine.serve(["--toolsets", toolset], wrongEnv);
  assert.doesNotMatch(await stranger.fails(...call, "denied", address) + stranger.log, /wrong-pw/);
  await server.stop();
  await session.fails(...call, "unavailable", address);
  await server.start();
  await session.data(...call);
}

// The main thread of a sandbox child. It imports none of Node's modules, so that they load while the Worker starts.
import { LAUNCH_VARIABLE } from "#base/roles.ts";
import type { FromSandbox, Launch, ToSandbox } from "./messages.ts";

const MEMORY_POLL_MS = 25;
const HOST_POLL_MS = 2_000;

/** Starts the narrowed Worker, and passes messages to and from the host. */
export function relay(host: number): void {
  const launch: Launch = JSON.parse(Deno.env.get(LAUNCH_VARIABLE)!);
  Deno.env.delete(LAUNCH_VARIABLE);
  const startsPrograms = launch.grant.run.length > 0;
  // Scratch files and indexes hold the user's text. Programs that a tool starts keep the user's own umask.
  if (!startsPrograms) Deno.umask(0o077);
  const worker = startWorker(launch);

  const { process } = globalThis;
  process.on("disconnect", () => Deno.exit(0));
  // Deno has been seen to miss that event, and a child then ran on for ever.
  setInterval(() => Deno.ppid === host || process.emit("disconnect"), HOST_POLL_MS);

  const send = (message: FromSandbox): void => void (process.connected && process.send!(message));
  let maxMemory = Infinity;
  const checkMemory = (): void => {
    if (Deno.memoryUsage().rss > maxMemory) send({ type: "memory" });
  };
  let watch: ReturnType<typeof setInterval> | undefined;
  // A message posted before the Worker listens would be lost.
  let early: ToSandbox[] | undefined = [];

  process.on("message", (received) => {
    const message = received as ToSandbox;
    if (message.type === "setup") maxMemory = message.setup.maxMemory;
    if (message.type === "job") watch = setInterval(checkMemory, MEMORY_POLL_MS);
    if (early) early.push(message);
    else worker.postMessage(message, bytesIn(message));
  });
  worker.onmessage = ({ data }: MessageEvent<FromSandbox>) => {
    if (data.type === "done" || data.type === "failed") clearInterval(watch);
    send(data);
    if (data.type !== "ready") return;
    // This cannot happen earlier, because the Worker's code is loaded with this thread's permissions.
    giveUpPermissions(startsPrograms);
    for (const message of early ?? []) worker.postMessage(message);
    early = undefined;
  };
  worker.onerror = (event) => {
    event.preventDefault();
    send({ type: "crashed", reason: event.message });
  };
}

function startWorker({ toolset, grant }: Launch): Worker {
  const lists = Object.entries(grant).map(([name, list]) => [name, list.length ? list : false]);
  const permissions = { ...Object.fromEntries(lists), ffi: false, import: false };
  return new Worker(Deno.mainModule, { type: "module", name: toolset, deno: { permissions } });
}

/** The buffer of a file that was read, for transfer to the Worker. A copy would stay here until garbage collection. */
function bytesIn(message: ToSandbox): ArrayBuffer[] {
  const value = message.type === "reply" ? message.value : undefined;
  return value instanceof Uint8Array && value.length === value.buffer.byteLength ? [value.buffer as ArrayBuffer] : [];
}

/** Keeps `run` if the tool starts programs, because it is needed to kill them when the host dies. */
function giveUpPermissions(startsPrograms: boolean): void {
  for (const name of ["read", "write", "net", "env", "sys", "ffi", "import"] as const) {
    Deno.permissions.revokeSync({ name });
  }
  if (startsPrograms) globalThis.process.prependListener("disconnect", () => Deno.kill(-Deno.pid, "SIGKILL"));
  else Deno.permissions.revokeSync({ name: "run" });
}

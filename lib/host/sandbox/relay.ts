import process from "node:process";
import type { FromSandbox, Setup, ToSandbox } from "./messages.ts";

const MEMORY_POLL_MS = 25;
const HOST_POLL_MS = 2_000;

/** The main thread of a sandbox child: it starts the narrowed Worker, and passes messages to and from the host. */
export function relay(host: number): void {
  process.on("disconnect", () => Deno.exit(0));
  // Deno has been seen to miss that event, and a child then ran on for ever.
  setInterval(() => Deno.ppid === host || process.emit("disconnect"), HOST_POLL_MS);
  process.once("message", (message) => startWorker((message as { setup: Setup }).setup));
}

function startWorker(setup: Setup): void {
  // Scratch files and indexes hold the user's text. Programs that a tool starts keep the user's own umask.
  if (setup.grant.run.length === 0) Deno.umask(0o077);
  const lists = Object.entries(setup.grant).map(([name, list]) => [name, list.length ? list : false]);
  const permissions = { ...Object.fromEntries(lists), ffi: false, import: false };
  const worker = new Worker(Deno.mainModule, { type: "module", name: setup.toolset, deno: { permissions } });

  const send = (message: FromSandbox): void => void (process.connected && process.send!(message));
  const checkMemory = (): void => {
    if (Deno.memoryUsage().rss > setup.maxMemory) send({ type: "memory" });
  };
  let watch: ReturnType<typeof setInterval> | undefined;
  // A message posted before the Worker listens would be lost.
  let early: ToSandbox[] | undefined = [{ type: "setup", setup }];

  process.on("message", (received) => {
    const message = received as ToSandbox;
    if (message.type === "job") watch = setInterval(checkMemory, MEMORY_POLL_MS);
    if (early) early.push(message);
    else worker.postMessage(message, bytesIn(message));
  });
  worker.onmessage = ({ data }: MessageEvent<FromSandbox>) => {
    if (data.type === "done" || data.type === "failed") clearInterval(watch);
    if (data.type !== "ready") return send(data);
    // Not sooner: the Worker's own code is loaded with this thread's permissions.
    giveUpPermissions(setup.grant.run.length > 0);
    for (const message of early ?? []) worker.postMessage(message);
    early = undefined;
  };
  worker.onerror = (event) => {
    event.preventDefault();
    send({ type: "crashed", reason: event.message });
  };
}

/** The bytes of a file that was read, to be moved to the Worker: a copy would stay here until it was collected. */
function bytesIn(message: ToSandbox): ArrayBuffer[] {
  const value = message.type === "reply" ? message.value : undefined;
  return value instanceof Uint8Array && value.length === value.buffer.byteLength ? [value.buffer as ArrayBuffer] : [];
}

/** Where the tool starts programs, `run` is kept: it takes that to end them with this process when the host dies. */
function giveUpPermissions(startsPrograms: boolean): void {
  for (const name of ["read", "write", "net", "env", "sys", "ffi", "import"] as const) {
    Deno.permissions.revokeSync({ name });
  }
  if (startsPrograms) process.prependListener("disconnect", () => Deno.kill(-Deno.pid, "SIGKILL"));
  else Deno.permissions.revokeSync({ name: "run" });
}

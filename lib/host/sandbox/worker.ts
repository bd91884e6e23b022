import { join } from "node:path";
import process from "node:process";
import { toFailure, ToolError } from "#base/errors.ts";
import { isSecretPath } from "#base/secrets/files.ts";
import { keepToOneCore, serveThread, thisWorker } from "#sdk/thread.ts";
import type { AnyTool, Attachment, Context } from "#sdk/tool.ts";
import type { AnyToolset } from "#sdk/toolset.ts";
import { operationsOf } from "../catalog/operations.ts";
import type { FromSandbox, Job, Method, Setup, ToSandbox } from "./messages.ts";

const PROGRESS_INTERVAL_MS = 100;

const port = globalThis as unknown as {
  postMessage(message: FromSandbox): void;
  onmessage(event: MessageEvent<ToSandbox>): void;
};
const waiting = new Map<number, PromiseWithResolvers<unknown>>();
let lastRequest = 0;

/** The Worker's side of the sandbox: runs the calls that the host sends, one at a time. */
export async function serveCalls(load: (name: string) => Promise<AnyToolset>): Promise<void> {
  const toolset = await load(thisWorker().toolset);
  prepareGlobals();
  if (thisWorker().isThread) return serveThread(toolset.threadWork ?? {});
  let setup: Setup;
  let tools: AnyTool[];
  let running = new AbortController();
  port.onmessage = ({ data: message }) => {
    if (message.type === "setup") {
      setup = message.setup;
      if (setup.isBackground) keepToOneCore();
      tools = operationsOf(toolset, setup.settings);
    } else if (message.type === "job") {
      running = new AbortController();
      runJob(tools.find(({ name }) => name === message.job.tool)!, message.job, { setup, signal: running.signal });
    } else if (message.type === "cancel") {
      running.abort();
    } else {
      const { resolve, reject } = waiting.get(message.id)!;
      waiting.delete(message.id);
      if (message.failure) reject(ToolError.from(message.failure));
      else resolve(message.value);
    }
  };
  port.postMessage({ type: "ready" });
}

function prepareGlobals(): void {
  // Libraries read variables as they load, which throws without a grant.
  process.env = {};
  // Each of these would end the Worker silently, and leave the call waiting.
  const exit = (code?: unknown): never => {
    const reason = `it tried to exit with code ${code ?? 0}`;
    port.postMessage({ type: "crashed", reason });
    throw new Error(reason);
  };
  Object.defineProperty(Deno, "exit", { value: exit });
  Object.defineProperty(globalThis, "close", { value: exit });
  process.exit = exit;
}

async function runJob(tool: AnyTool, job: Job, sandbox: { setup: Setup; signal: AbortSignal }): Promise<void> {
  const images: Attachment[] = [];
  try {
    const data = await tool.run(job.input, { ...contextFor(job, sandbox), attach: (image) => images.push(image) });
    port.postMessage({ type: "done", result: { json: JSON.stringify(data), images } });
  } catch (error) {
    const failure = toFailure(error);
    if (failure.code === "internal" && !sandbox.signal.aborted) console.error(error);
    port.postMessage({ type: "failed", failure });
  }
}

function contextFor(job: Job, { setup, signal }: { setup: Setup; signal: AbortSignal }): Omit<Context, "attach"> {
  let reported = 0;
  return {
    settings: setup.settings,
    signal,
    maxChars: job.maxChars,
    cache: setup.cache,
    timeLeft: () => job.deadline - Date.now(),
    progress(done, total, message) {
      if (done !== total && Date.now() - reported < PROGRESS_INTERVAL_MS) return;
      reported = Date.now();
      port.postMessage({ type: "progress", progress: { done, total, message } });
    },
    scratch: () => request("scratch"),
    read: (path, options) => request("read", path, options),
    readLinked: (path, options) => request("readLinked", path, options),
    stat: (path) => request("stat", path),
    list: (folder) => request("list", folder),
    expand: (path) => request("expand", path),
    async publish(content, n) {
      if (typeof content === "object" && "file" in content) return request("publish", content.file, n);
      const file = join(await request<string>("scratch"), crypto.randomUUID());
      const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
      await Deno.writeFile(file, bytes, { mode: 0o600 });
      return request("publish", file, n);
    },
    isSecret: (path) => isSecretPath(path, setup.own),
    inBackground: (task) => request("inBackground", JSON.stringify(task)),
    parseDocument: (document) => request("parseDocument", document),
    ask: (question) => request("ask", question),
  };
}

function request<Reply>(method: Method, ...args: unknown[]): Promise<Reply> {
  const reply = Promise.withResolvers<unknown>();
  waiting.set(++lastRequest, reply);
  port.postMessage({ type: "request", id: lastRequest, method, args });
  return reply.promise as Promise<Reply>;
}

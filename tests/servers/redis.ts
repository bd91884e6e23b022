// A real Redis or Valkey on loopback, and real BullMQ queues and workers on it.
import { join } from "node:path";
import { FlowProducer, Queue, Worker } from "bullmq";
import { Redis } from "ioredis";
import { INSTALLED, needing, runProgram } from "../harness.ts";
import { ServerProcess } from "./process.ts";

export const VALKEY = join(INSTALLED, "valkey/bin/valkey-server");
export const REDIS_PASSWORD = "redis-pw-90c2ae";

/** The options of a test that needs Redis. The driver's timers outlive its connections by a moment. */
export const NEEDS_REDIS = {
  ...needing("redis-server", "redis-cli", "openssl"),
  sanitizeOps: false,
  sanitizeResources: false,
};

/** Starts a server, which keeps its keys across a restart. Use `await using`. */
export async function startRedis(program = "redis-server") {
  const server = await ServerProcess.start({
    program,
    args: ({ port, folder }) => [
      ...["--port", `${port}`, "--bind", "127.0.0.1", "--unixsocket", join(folder, "redis.sock")],
      ...["--requirepass", REDIS_PASSWORD, "--save", "86400 1"],
    ],
    // It takes connections, and refuses commands, while it loads its keys.
    ready: async ({ port }) =>
      (await runProgram("redis-cli", ["-p", `${port}`, "-a", REDIS_PASSWORD, "dbsize"])).stdout.match(/^\d+$/m),
  });
  const options = { host: "127.0.0.1", port: server.port, password: REDIS_PASSWORD, maxRetriesPerRequest: null };
  const client = new Redis(options).on("error", () => {});
  const opened = [];
  const keep = (made) => (opened.push(made.on("error", () => {})), made);
  const stop = server[Symbol.asyncDispose].bind(server);
  return Object.assign(server, {
    client,
    url: (address = `127.0.0.1:${server.port}`, scheme = "redis") => `${scheme}://:${REDIS_PASSWORD}@${address}`,
    queue: (name, more = {}) => keep(new Queue(name, { connection: client, ...more })),
    worker: (name, work, more = {}) => keep(new Worker(name, work, { connection: client, ...more })),
    flows: (more = {}) => keep(new FlowProducer({ connection: client, ...more })),
    /** An application on another release of BullMQ, which connects with its own Redis driver. */
    application: (bullmq) => ({
      queue: (name, more = {}) => keep(new bullmq.Queue(name, { connection: options, ...more })),
      worker: (name, work, more = {}) => keep(new bullmq.Worker(name, work, { connection: options, ...more })),
      flows: () => keep(new bullmq.FlowProducer({ connection: options })),
    }),
    async [Symbol.asyncDispose]() {
      server.resume();
      if (server.pid) await Promise.all(opened.map((made) => made.close(true)));
      client.disconnect();
      await stop();
    },
  });
}

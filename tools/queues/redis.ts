import { Redis } from "ioredis";
import { messageOf, ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import type { Context } from "#sdk";
import { waitBefore } from "#sdk/deadline.ts";
import { formatAddress } from "#clients/address.ts";
import { networkError, UNCONFIRMED } from "#clients/http/mod.ts";
import type { RedisSource } from "./source.ts";

/** A call's own connection, and its context. */
export interface Store {
  redis: Redis;
  context: Context<RedisSource>;
  /** Set before a change is sent. If the connection is then lost, the error says that the outcome is unknown. */
  changing?: boolean;
}

/** A Redis command and its arguments. */
export type Command = [string, ...(string | number)[]];

const CONNECT_MS = 10_000;
const SILENCE_MS = 30_000;
// Leaves time to report which server was silent, before the host reports a generic timeout.
const REPORTING_MS = 300;

/** Such as "Redis at cache:6379". */
export function describeSource(source: RedisSource): string {
  return `Redis at ${formatAddress(source)}`;
}

/** Runs `work` on a new connection. It never reconnects, so nothing is sent twice and a restart is noticed at once. */
export async function withRedis<Result>(
  context: Context<RedisSource>,
  work: (store: Store) => Promise<Result>,
): Promise<Result> {
  const { settings: source, signal } = context;
  const { host, port, socket: path, user: username, password, tls } = source;
  const redis = new Redis({
    ...path ? { path } : { host, port },
    username,
    password,
    tls: tls && { ...tls, ...!/^[\d.]+$|:/.test(host) && { servername: host } },
    protocol: 2,
    lazyConnect: true,
    retryStrategy: () => null,
    autoResendUnfulfilledCommands: false,
    enableReadyCheck: false,
    disableClientInfo: true,
    connectTimeout: 0,
    socketTimeout: SILENCE_MS,
    disconnectTimeout: 0,
  });
  const store: Store = { redis, context };
  const broken = Promise.withResolvers<never>();
  const giveUp = (): void => broken.reject(new Error("timeout"));
  const connecting = setTimeout(giveUp, CONNECT_MS);
  const deadline = setTimeout(giveUp, waitBefore(context, REPORTING_MS));
  redis.on("error", broken.reject);
  signal.addEventListener("abort", giveUp);
  const run = async (): Promise<Result> => {
    await redis.connect();
    // The driver would silently use database 0 if the chosen one does not exist.
    await (source.database ? redis.select(source.database) : redis.ping().catch(unlessForbidden));
    clearTimeout(connecting);
    return work(store);
  };
  try {
    return await Promise.race([broken.promise, run()]);
  } catch (error) {
    throw explain(error, store);
  } finally {
    clearTimeout(connecting);
    clearTimeout(deadline);
    signal.removeEventListener("abort", giveUp);
    redis.disconnect();
  }
}

/** Sends commands in one round trip. One that meets a key of another type gives null, as for no key. */
export async function pipeline<Reply>({ redis }: Store, commands: Command[]): Promise<Reply[]> {
  const replies = await redis.pipeline(commands).exec() ?? [];
  return replies.map(([error, reply]) => {
    if (error && !error.message.startsWith("WRONGTYPE")) throw error;
    return (reply ?? null) as Reply;
  });
}

/** Ignores the error of a command that this login or provider does not allow. */
export function unlessForbidden(error: unknown): undefined {
  if (!/^(NOPERM|ERR unknown (sub)?command)/i.test(messageOf(error))) throw error;
  return undefined;
}

function explain(error: unknown, { context: { settings: source }, changing }: Store): unknown {
  if (error instanceof ToolError || error instanceof TypeError) return error;
  const [server, words] = [describeSource(source), shorten(messageOf(error), 500)];
  if ((error as Error).name === "ReplyError") return refusal(`${server} says: ${words}`, words);
  const unconfirmed = changing ? UNCONFIRMED : "";
  if (/^(Socket )?timeout/.test(words)) {
    const remedy = `Check that it is not stalled or overloaded, and whether it wants ${
      source.tls ? "redis" : "rediss"
    }://`;
    return new ToolError("timeout", `${server} did not answer in time`, unconfirmed || remedy);
  }
  const { code, message } = networkError({ service: "Redis", url: formatAddress(source), headers: {} }, error);
  return new ToolError(code, message.replace("http://", "redis://"), unconfirmed);
}

function refusal(happened: string, words: string): ToolError {
  if (/^(WRONGPASS|NOAUTH)|invalid password/.test(words)) {
    return new ToolError("denied", happened, "Check the user and the password");
  }
  if (/NOPERM|ACL/.test(words)) return new ToolError("denied", happened, "Allow that to this user with ACL SETUSER");
  if (/READONLY/.test(words)) return new ToolError("denied", happened, "Give the address of the primary");
  if (/^(MOVED|ASK|CROSSSLOT)/.test(words)) {
    return new ToolError("unavailable", happened, "It is a cluster: give the address of the node that holds the queue");
  }
  if (/DB index/.test(words)) return new ToolError("not_found", happened, "Check the number that ends the address");
  return new ToolError("unavailable", happened, "Look at its log, and call again");
}

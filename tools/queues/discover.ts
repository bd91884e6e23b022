import { ToolError } from "#base/errors.ts";
import { suggest } from "#base/nearest.ts";
import { type Command, describeSource, pipeline, type Store } from "./redis.ts";

/** Where a queue's keys are: each starts with `key`, which is "prefix:name", and a colon. */
export interface QueuePlace {
  /** The shortest name that finds it. */
  queue: string;
  name: string;
  prefix: string;
  key: string;
}

const USUAL_PREFIX = "bull";
const KEYS_PER_SCAN = 5_000;
const MAX_SCAN_MS = 20_000;
const MAX_QUEUES = 10_000;

/**
 * The keys of a queue, given as "prefix:name" or as a name under the default prefix. Only a prefix may contain a colon.
 */
export function placeOf({ context }: Store, text: string): QueuePlace {
  const usual = context.settings.prefix ?? USUAL_PREFIX;
  const colon = text.lastIndexOf(":");
  const [prefix, name] = [colon < 0 ? usual : text.slice(0, colon), text.slice(colon + 1)];
  return { queue: prefix === usual ? name : `${prefix}:${name}`, name, prefix, key: `${prefix}:${name}` };
}

/** Whether the source's `prefix`, if it has one, admits a queue. */
export function isInScope({ context }: Store, { prefix }: QueuePlace): boolean {
  return prefix === (context.settings.prefix ?? prefix);
}

/** Finds the queues by their "meta" keys, in order of name. `complete` is false when the search was cut short. */
export async function findQueues(store: Store): Promise<{ places: QueuePlace[]; complete: boolean }> {
  const { redis, context } = store;
  const pattern = `${context.settings.prefix?.replace(/[\\*?[\]]/g, "\\$&") ?? "*"}:*:meta`;
  const end = Date.now() + Math.min(MAX_SCAN_MS, context.timeLeft() / 2);
  const found = new Map<string, QueuePlace>();
  let cursor = "0";
  do {
    const [next, keys] = await redis.scan(cursor, "MATCH", pattern, "COUNT", KEYS_PER_SCAN);
    const candidates = keys.map((key) => placeOf(store, key.slice(0, -":meta".length)));
    for (const place of await realQueues(store, candidates)) found.set(place.key, place);
    cursor = next;
  } while (cursor !== "0" && Date.now() < end && found.size < MAX_QUEUES);
  return { places: [...found.values()].sort((a, b) => a.queue < b.queue ? -1 : 1), complete: cursor === "0" };
}

/** Finds a queue by its name, with or without its prefix and braces, and writes nothing. */
export async function locate(store: Store, queue: string): Promise<QueuePlace> {
  const [exact] = await realQueues(store, [placeOf(store, queue)]);
  if (exact) return exact;
  const { places } = await findQueues(store);
  const named = places.filter(({ name }) => name === queue || name === `{${queue}}`);
  if (named.length === 1) return named[0];
  const names = (named.length ? named : places).map((place) => place.queue);
  if (named.length) {
    throw new ToolError("invalid_input", `Several queues are called "${queue}"`, `Choose from ${names.join(", ")}`);
  }
  const happened = `${describeSource(store.context.settings)} has no queue "${queue}"`;
  throw new ToolError("not_found", happened, suggest(queue, names));
}

/** Other programs have keys that end in ":meta" too, but none with BullMQ's fields. */
async function realQueues(store: Store, candidates: QueuePlace[]): Promise<QueuePlace[]> {
  const places = candidates.filter((place) => isInScope(store, place));
  const commands = places.map(({ key }): Command => ["hmget", `${key}:meta`, "opts.maxLenEvents", "version"]);
  const fields = await pipeline<(string | null)[] | null>(store, commands);
  return places.filter((_, at) => fields[at]?.[0] || fields[at]?.[1]?.startsWith("bullmq"));
}

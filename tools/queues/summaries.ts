import { Buffer } from "node:buffer";
import type { QueuePlace } from "./discover.ts";
import { type Command, pipeline, type Store, unlessForbidden } from "./redis.ts";
import { type QueueSummary, type State, STATES } from "./states.ts";

// BullMQ's own getters are scripts that may pop a marker off a list, so reads use plain commands.

/** The lists that hold a state's jobs; the other states are sorted sets. Before version 6, a pause renamed "wait". */
export const LISTS: Partial<Record<State, string[]>> = { waiting: ["wait", "paused"], active: ["active"] };

/** Whether a list entry is the marker with which version 4 wakes a worker. No job's id starts like it. */
export function isMarker(entry: unknown): boolean {
  return String(entry).startsWith("0:");
}

const MAX_CHECKED_FOR_STALLS = 1_000;

/** A state, and the command that asks one of its keys. */
type Place = [State, Command];

/** Counts each queue's jobs and workers. */
export async function summarize(store: Store, places: QueuePlace[]): Promise<QueueSummary[]> {
  const clients = await clientNames(store);
  return Promise.all(places.map(async ({ key, ...names }) => {
    const counters = STATES.flatMap((state): Place[] =>
      LISTS[state]?.map((list) => [state, ["llen", `${key}:${list}`]]) ?? [[state, ["zcard", `${key}:${state}`]]]
    );
    const commands = counters.map(([, command]) => command);
    // A marker is only pushed onto an empty list, so it is the next to be taken.
    const nextUp = LISTS.waiting!.map((list): Command => ["lindex", `${key}:${list}`, -1]);
    const [paused, ...replies] = await pipeline<number>(store, [
      ["hexists", `${key}:meta`, "paused"],
      ...commands,
      ...nextUp,
    ]);
    const counts = Object.fromEntries(STATES.map((state) => [state, 0])) as Record<State, number>;
    counters.forEach(([state], at) => counts[state] += replies[at]);
    counts.waiting = Math.max(counts.waiting - replies.slice(commands.length).filter(isMarker).length, 0);
    const worker = `${names.prefix}:${Buffer.from(names.name).toString("base64")}`;
    const workers = clients?.filter((client) => client === worker || client.startsWith(`${worker}:w:`)).length ?? null;
    const [active, [schedulers], limitedMs] = await Promise.all([
      counts.active > 0 ? store.redis.lrange(`${key}:active`, -MAX_CHECKED_FOR_STALLS, -1) : [],
      pipeline<number>(store, [["zcard", `${key}:repeat`]]),
      counts.waiting + counts.prioritized > 0 ? rateLimitOf(store, key) : undefined,
    ]);
    const stalled = (await stalledAmong(store, key, active)).length;
    return { ...names, counts, workers, paused: paused === 1, stalled, rate_limited_ms: limitedMs, schedulers };
  }));
}

/** The active jobs whose lock has expired, which happens when their worker dies or blocks. */
export async function stalledAmong(store: Store, key: string, ids: string[]): Promise<string[]> {
  const locks = await pipeline<number>(store, ids.map((id) => ["exists", `${key}:${id}:lock`]));
  const unlocked = ids.filter((_, at) => !locks[at]);
  // A job that has just finished has no lock either.
  const places = await pipeline<number | null>(store, unlocked.map((id) => ["lpos", `${key}:active`, id]));
  return unlocked.filter((_, at) => places[at] !== null);
}

/** The time left in a rate limit's window. Redis does not store a worker's own maximum, so any open window counts. */
async function rateLimitOf(store: Store, key: string): Promise<number | undefined> {
  const [started, milliseconds, most] = await pipeline<string | number | null>(store, [
    ["get", `${key}:limiter`],
    ["pttl", `${key}:limiter`],
    ["hget", `${key}:meta`, "max"],
  ]).then((replies) => replies.map(Number));
  return milliseconds > 0 && started >= most ? milliseconds : undefined;
}

async function clientNames({ redis, context }: Store): Promise<string[] | undefined> {
  const list = await redis.client("LIST").catch(unlessForbidden) as string | undefined;
  return list?.split("\n")
    .filter((line) => Number(/ db=(\d+)/.exec(line)?.[1] ?? context.settings.database) === context.settings.database)
    .flatMap((line) => / name=(\S+)/.exec(line)?.[1] ?? []);
}

/** The state of the job with this id, or "unknown" for one that is in none. */
export async function stateOf(store: Store, key: string, id: string): Promise<State | "unknown"> {
  const sets = STATES.filter((state) => !LISTS[state]).map((
    state,
  ): Place => [state, ["zscore", `${key}:${state}`, id]]);
  const lists = (["waiting", "active"] as const).flatMap((state) =>
    LISTS[state]!.map((list): Place => [state, ["lpos", `${key}:${list}`, id]])
  );
  const lookIn = async (places: Place[]): Promise<State | undefined> => {
    const found = await pipeline(store, places.map(([, command]) => command));
    return places.findLast((_, at) => found[at] !== null)?.[0];
  };
  // A list is slow to search, so the sets come first. They come again after it, since a worker may finish meanwhile.
  return await lookIn(sets) ?? await lookIn([...lists, ...sets]) ?? "unknown";
}

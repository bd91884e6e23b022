import { placeOf } from "./discover.ts";
import { type Command, pipeline, type Store } from "./redis.ts";
import { stateOf } from "./summaries.ts";

/** A job's parent or child, which may be in another queue. */
export interface Relative {
  queue: string;
  id: string;
  state: string;
}

const SHOWN = 20;
const SAMPLED = 1_000;

/** The job whose key this is. */
export async function relativeAt(store: Store, jobKey: string): Promise<Relative> {
  const [key, id] = splitJobKey(jobKey);
  const state = await stateOf(store, key, id);
  return { queue: placeOf(store, key).queue, id, state: state === "unknown" ? "removed" : state };
}

/** Counts a job's children, and names some. Failed children come first, because they are what blocks the job. */
export async function childrenOf(store: Store, key: string): Promise<{ children: Relative[]; child_count: number }> {
  const { redis } = store;
  const [unsuccessful, ignored, pending, processed] = ["unsuccessful", "failed", "dependencies", "processed"]
    .map((name) => `${key}:${name}`);
  const counters: Command[] = [["zcard", unsuccessful], ["hlen", ignored], ["scard", pending], ["hlen", processed]];
  const counts = await pipeline<number>(store, counters);
  // These hashes hold results of any size, so only their keys are read, and only if the hash is small.
  const namesIn = (hash: string, count: number): Promise<string[]> | string[] =>
    count > SAMPLED ? [] : redis.hkeys(hash);
  const unfinished = await redis.srandmember(pending, SAMPLED);
  const failedAt = await pipeline(
    store,
    unfinished.sort().map(splitJobKey).map(([key, id]) => ["zscore", `${key}:failed`, id]),
  );
  const keys = new Set([
    ...await redis.zrevrange(unsuccessful, 0, SHOWN),
    ...unfinished.filter((_, at) => failedAt[at] !== null),
    ...await namesIn(ignored, counts[1]),
    ...unfinished,
    ...await namesIn(processed, counts[3]),
  ]);
  const children = await Promise.all([...keys].slice(0, SHOWN).map((child) => relativeAt(store, child)));
  return { children, child_count: counts.reduce((sum, count) => sum + count) };
}

function splitJobKey(jobKey: string): [string, string] {
  // A scheduler's job has an id like "repeat:NAME:TIME"; any other id has no colon.
  const scheduled = /:repeat:[^:]+:\d+$/.exec(jobKey)?.index;
  const colon = scheduled ?? jobKey.lastIndexOf(":");
  return [jobKey.slice(0, colon), jobKey.slice(colon + 1)];
}

// Each major version of BullMQ lays out a queue in its own way, and a change written by the wrong one can lose jobs:
//   4 and 5 keep a paused queue's jobs in the list "paused", and rename it over "wait" to resume. 6 leaves them in "wait".
//   4 wakes a worker with a marker in "wait". 5 and 6 use the sorted set "marker".
//   3 and older have no "prioritized" set, so they would never run a job that is put there.
import type { Queue } from "bullmq";
import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import type { QueuePlace } from "./discover.ts";
import { type Command, pipeline, type Store } from "./redis.ts";

// The older releases are named in package.json, since the bundler cannot follow an alias in deno.json.
const LIBRARIES = {
  // Its index also loads a script reader that works only as CommonJS.
  4: () => import("bullmq-4/dist/esm/classes/queue.js"),
  5: () => import("bullmq-5"),
  6: () => import("bullmq"),
};

/** A major version of BullMQ that toolbox can write with. */
export type Major = keyof typeof LIBRARIES;

/** The `Queue` class of a major version. They all have the methods that toolbox calls, so one type serves. */
export async function queueClassOf(major: Major): Promise<typeof Queue> {
  return (await LIBRARIES[major]()).Queue as unknown as typeof Queue;
}

/**
 * The major version that a queue records. Fails for one that toolbox cannot write with. A queue records none if its
 * BullMQ is older than 4.18, or from 5.0 to 5.19, or if only flows, workers or `skipMetasUpdate` have used it.
 */
export async function recordedMajor(store: Store, { key, queue }: QueuePlace): Promise<Major | undefined> {
  const [recorded, hasOldPriorities, hasOldDelays] = await pipeline<string | number | null>(store, [
    ["hget", `${key}:meta`, "version"],
    ["zcard", `${key}:priority`],
    ["xlen", `${key}:delay`],
  ]);
  if (!recorded && !hasOldPriorities && !hasOldDelays) return undefined;
  const major = Number(/^bullmq:(\d+)\./.exec(String(recorded))?.[1]);
  if (major in LIBRARIES) return major as Major;
  const writer = recorded ? JSON.stringify(shorten(String(recorded), 60)) : "BullMQ 3 or older";
  throw new ToolError(
    "unavailable",
    `The queue "${queue}" belongs to ${writer}, and toolbox can safely change only those of BullMQ 4, 5 and 6`,
    "Nothing was changed. Make the change with the application's own BullMQ",
  );
}

/** Fails unless a queue that records no version shows that its workers take jobs from the "prioritized" set. */
export async function requirePrioritizedSet(store: Store, { key, queue }: QueuePlace): Promise<void> {
  const newest = await pipeline<string[] | null>(store, [
    ["zrevrange", `${key}:completed`, 0, 0],
    ["zrevrange", `${key}:failed`, 0, 0],
    ["lrange", `${key}:active`, 0, 0],
  ]);
  // Version 4 brought the set and its counter, and a worker of version 5 or later counts attempts in "ats" and "atm".
  const signs = await pipeline<number | null>(store, [
    ["exists", `${key}:prioritized`],
    ["exists", `${key}:pc`],
    ...newest.flatMap((ids) => ids ?? []).flatMap((id) =>
      ["ats", "atm"].map((field): Command => ["hexists", `${key}:${id}`, field])
    ),
  ]);
  if (signs.some(Boolean)) return;
  throw new ToolError(
    "unavailable",
    `The queue "${queue}" records no BullMQ version, and version 3 would never run a job with a priority from toolbox`,
    "Nothing was changed. Leave out the priority, or update the application to 4.18, 5.20 or later, which record it",
  );
}

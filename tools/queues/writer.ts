import type { Queue } from "bullmq";
import { messageOf, ToolError } from "#base/errors.ts";
import type { QueuePlace } from "./discover.ts";
import type { Store } from "./redis.ts";
import { type Major, queueClassOf } from "./versions.ts";

/** A queue to change, and the version of BullMQ that it records, if any. */
export interface Target extends QueuePlace {
  major?: Major;
}

/**
 * Workers of versions 4, 5 and 6 can all run what version 5 writes. Version 6 takes over its "paused" list. Version 4
 * misses its markers, but polls for work at least every ten seconds.
 */
const MAJOR_IF_UNRECORDED = 5;

/**
 * Moves all waiting jobs to the one list where versions 4 and 5 expect them. Version 6, in a dashboard for example,
 * leaves some in the other list, which the next pause or resume would overwrite. Jobs from "paused" go first, as in
 * version 6.
 */
const GATHER_WAITING_JOBS = `
local meta, wait, paused = KEYS[1], KEYS[2], KEYS[3]
local right, wrong = wait, paused
if redis.call("HEXISTS", meta, "paused") == 1 then right, wrong = paused, wait end
if redis.call("EXISTS", wrong) == 0 or redis.call("RENAMENX", wrong, right) == 1 then return end
while redis.call("RPOPLPUSH", wait, paused) do end
if right == wait then redis.call("RENAME", paused, wait) end`;

/** The errors with which the three versions refuse a change, because of the job's state or the input. */
const REFUSAL = /is locked|Missing key for|is not in the .+ state|belongs to a job scheduler/;

/** Runs `work` on the queue, opened with the version of BullMQ that suits it. */
export async function change<Result>(
  store: Store,
  { key, name, prefix, major = MAJOR_IF_UNRECORDED }: Target,
  work: (queue: Queue) => Promise<Result>,
): Promise<Result> {
  const Queue = await queueClassOf(major);
  // Without skipMetasUpdate, BullMQ would write its own version and event limit over the application's.
  const queue = new Queue(name, { connection: store.redis, prefix, skipMetasUpdate: true, skipVersionCheck: true });
  // The connection's own listener reports these.
  queue.on("error", () => {});
  await queue.waitUntilReady();
  store.changing = true;
  if (major < 6) await store.redis.eval(GATHER_WAITING_JOBS, 3, `${key}:meta`, `${key}:wait`, `${key}:paused`);
  try {
    return await work(queue);
  } catch (error) {
    if (!(error instanceof SyntaxError || REFUSAL.test(messageOf(error)))) throw error;
    throw new ToolError("invalid_input", `BullMQ refused: ${messageOf(error)}`, "Look at the job with queue_job");
  }
}

/** Pauses or resumes a queue. */
export async function setPaused(store: Store, target: Target, paused: boolean): Promise<void> {
  // A queue that records no version may have a producer of 6, which adds to "wait" at any moment. Only 6 resumes
  // without overwriting that list, and only 6 pauses again without overwriting "paused".
  const wasPaused = await store.redis.hexists(`${target.key}:meta`, "paused") === 1;
  const major = target.major ?? (paused && !wasPaused ? MAJOR_IF_UNRECORDED : 6);
  await change(store, { ...target, major }, (queue) => paused ? queue.pause() : queue.resume());
}

import type { JobsOptions } from "bullmq";
import { ToolError } from "#base/errors.ts";
import { isInScope, locate, placeOf, type QueuePlace } from "./discover.ts";
import { requireJob } from "./job.ts";
import { pipeline, type Store } from "./redis.ts";
import type { QueueSummary } from "./states.ts";
import { stateOf, summarize } from "./summaries.ts";
import { recordedMajor, requirePrioritizedSet } from "./versions.ts";
import { change, setPaused } from "./writer.ts";

/** The queue after a change, and the job that the change was about. */
export interface Changed extends QueueSummary {
  id?: string;
  state?: string;
  /** How many jobs there were to retry or promote, when it was all of them. */
  moved?: number;
}

interface NewJob extends Pick<JobsOptions, "delay" | "attempts" | "priority"> {
  queue: string;
  name: string;
  data?: object;
  create?: boolean;
}

interface Control {
  queue: string;
  action: "retry" | "promote" | "remove" | "pause" | "resume";
  id?: string;
  all?: boolean;
}

const MOVES_FROM = { retry: "failed", promote: "delayed" } as const;
const JOBS_PER_READ = 1_000;

/** Adds a job, to a queue that exists unless `create` is given. */
export async function addJob(store: Store, { queue, name, data = {}, create, ...job }: NewJob): Promise<Changed> {
  const place = create ? placeOf(store, queue) : await locate(store, queue).catch(offerToCreate);
  if (!place.name || !place.prefix || !isInScope(store, place)) {
    throw new ToolError("invalid_input", `"${queue}" cannot name a queue of this source`, "Give a name with no colon");
  }
  const { delay, attempts, priority } = job;
  const major = await recordedMajor(store, place);
  if (priority && !major && await store.redis.exists(`${place.key}:meta`)) await requirePrioritizedSet(store, place);
  const options = { ...delay && { delay }, ...attempts && { attempts }, ...priority && { priority } };
  const { id } = await change(store, { ...place, major }, (queue) => queue.add(name, data, options));
  return outcome(store, place, id);
}

function offerToCreate(error: unknown): never {
  if (!(error instanceof ToolError) || error.code !== "not_found") throw error;
  throw new ToolError("not_found", error.message, "To start a new queue, pass create");
}

/** Pauses or resumes a queue, or retries, promotes or removes its jobs. */
export async function control(store: Store, { queue, action, id, all }: Control): Promise<Changed> {
  const place = await locate(store, queue);
  const target = { ...place, major: await recordedMajor(store, place) };
  if (action === "pause" || action === "resume") {
    if (id) throw new ToolError("invalid_input", `${action} acts on the whole queue, not on a job`, "Leave out id");
    await setPaused(store, target, action === "pause");
    return outcome(store, place);
  }
  if (action === "promote" && !target.major && await promotesWithPriority(store, place, id)) {
    await requirePrioritizedSet(store, place);
  }
  if (all && !id && action !== "remove") {
    const { counts } = await outcome(store, place);
    await change(store, target, (queue) => action === "retry" ? queue.retryJobs() : queue.promoteJobs());
    return { ...await outcome(store, place), moved: counts[MOVES_FROM[action]] };
  }
  if (!id || all) {
    const remedy = action === "remove" ? "Give id alone" : `Give either id, or all for every ${MOVES_FROM[action]} job`;
    throw new ToolError("invalid_input", `It is not clear which job to ${action}`, remedy);
  }
  await requireJob(store, place, id);
  const state = await stateOf(store, place.key, id);
  if (action !== "remove" && state !== MOVES_FROM[action]) {
    throw new ToolError("invalid_input", `Job ${id} is ${state}`, `${action} takes only a ${MOVES_FROM[action]} job`);
  }
  await change(store, target, async (queue) => {
    const job = await queue.getJob(id);
    await (job ? job[action]() : requireJob(store, place, id));
  });
  return { ...await outcome(store, place, id), ...action === "remove" && { state: "removed" } };
}

/** Whether this delayed job, or without an id any delayed job, has a priority. */
async function promotesWithPriority(store: Store, { key }: QueuePlace, id?: string): Promise<boolean> {
  const anyHasPriority = async (ids: string[]): Promise<boolean> =>
    (await pipeline(store, ids.map((id) => ["hget", `${key}:${id}`, "priority"]))).some((value) => Number(value) > 0);
  if (id) return anyHasPriority([id]);
  for (let start = 0;; start += JOBS_PER_READ) {
    const ids = await store.redis.call("zrange", `${key}:delayed`, start, start + JOBS_PER_READ - 1) as string[];
    if (ids.length === 0) return false;
    if (await anyHasPriority(ids)) return true;
  }
}

async function outcome(store: Store, place: QueuePlace, id?: string): Promise<Changed> {
  const [summary] = await summarize(store, [place]);
  return { ...summary, id, state: id && await stateOf(store, place.key, id) };
}

import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import { isRecord } from "#base/json.ts";
import { locate, type QueuePlace } from "./discover.ts";
import { attemptsOf, dueAt, jsonOf, readFields, timeOf } from "./fields.ts";
import { pipeline, type Store } from "./redis.ts";
import { childrenOf, type Relative, relativeAt } from "./relatives.ts";
import { stalledAmong, stateOf } from "./summaries.ts";

/** All that is known of one job. */
export interface JobDetail {
  queue: string;
  id: string;
  name?: string;
  state: string;
  attempts: number;
  max_attempts: number;
  /** How often a worker lost it without finishing. */
  stalls: number;
  added?: string;
  started?: string;
  finished?: string;
  due?: string;
  worker?: string;
  progress?: unknown;
  reason?: string;
  /** One for each failed attempt, oldest first. */
  stacktrace: string[];
  logs: string[];
  log_count: number;
  parent?: Relative;
  children: Relative[];
  child_count: number;
  options: Record<string, unknown>;
  result?: unknown;
  data: unknown;
}

const FIELDS = {
  short: [
    "name",
    "timestamp",
    "processedOn",
    "finishedOn",
    "atm",
    "attemptsMade",
    "stc",
    "stalledCounter",
    "pb",
    "parentKey",
  ],
  long: ["data", "opts", "progress", "failedReason", "stacktrace", "returnvalue"],
  maxBytes: 4 * 1024 * 1024,
};
const LOG_LINE_CHARS = 2_000;
/** The options that BullMQ stores under short names. */
const OPTION_NAMES = new Map([
  ["de", "deduplication"],
  ["fpof", "failParentOnFailure"],
  ["cpof", "continueParentOnFailure"],
  ["idof", "ignoreDependencyOnFailure"],
  ["rdof", "removeDependencyOnFailure"],
  ["kl", "keepLogs"],
]);

/** Fails unless the queue has this job. An id such as "meta" would name one of the queue's own keys, and not a job. */
export async function requireJob(store: Store, { key, queue }: QueuePlace, id: string): Promise<void> {
  const [exists] = await pipeline(store, [["hexists", `${key}:${id}`, "timestamp"]]);
  if (exists) return;
  const remedy =
    "queue_jobs lists the ids; a finished job may have been removed by its removeOnComplete or removeOnFail";
  throw new ToolError("not_found", `The queue "${queue}" has no job "${id}"`, remedy);
}

/** Reads a job, with the last `logs` lines of its log. */
export async function readJob(
  store: Store,
  { queue, id, logs }: { queue: string; id: string; logs: number },
): Promise<JobDetail> {
  const place = await locate(store, queue);
  await requireJob(store, place, id);
  const key = `${place.key}:${id}`;
  const [[job], state, score, lines, logCount, family] = await Promise.all([
    readFields(store, [key], FIELDS),
    stateOf(store, place.key, id),
    store.redis.zscore(`${place.key}:delayed`, id),
    store.redis.lrange(`${key}:logs`, -logs, -1),
    store.redis.llen(`${key}:logs`),
    childrenOf(store, key),
  ]);
  const isStalled = state === "active" && (await stalledAmong(store, place.key, [id])).length > 0;
  const stored = jsonOf(job.opts);
  const { attempts, ...options } = isRecord(stored) ? stored : {};
  return {
    queue: place.queue,
    id,
    name: job.name,
    state: isStalled ? "stalled" : state,
    attempts: attemptsOf(job),
    max_attempts: Number(attempts) || 1,
    stalls: Number(job.stc ?? job.stalledCounter ?? 0),
    added: timeOf(job.timestamp),
    started: timeOf(job.processedOn),
    finished: timeOf(job.finishedOn),
    due: dueAt(score),
    worker: job.pb,
    progress: jsonOf(job.progress),
    reason: job.failedReason,
    stacktrace: [jsonOf(job.stacktrace) ?? []].flat().filter((trace) => typeof trace === "string"),
    logs: lines.map((line) => shorten(line, LOG_LINE_CHARS)),
    log_count: logCount,
    parent: job.parentKey ? await relativeAt(store, job.parentKey) : undefined,
    ...family,
    options: Object.fromEntries(
      Object.entries(options).map(([name, value]) => [OPTION_NAMES.get(name) ?? name, value]),
    ),
    result: jsonOf(job.returnvalue) ?? undefined,
    data: jsonOf(job.data),
  };
}

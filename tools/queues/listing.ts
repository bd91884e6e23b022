import { locate } from "./discover.ts";
import { attemptsOf, dueAt, type Fields, readFields, timeOf } from "./fields.ts";
import { oneLine, type ReasonGroup, Reasons } from "./reasons.ts";
import { pipeline, type Store } from "./redis.ts";
import { type Scheduler, schedulersOf } from "./schedulers.ts";
import { type QueueSummary, type State, STATES } from "./states.ts";
import { isMarker, LISTS, stalledAmong, summarize } from "./summaries.ts";

/** A job in a list. */
export interface JobLine {
  id: string;
  name: string;
  state: State | "stalled";
  /** When it reached its state or, if delayed, when it is due. */
  time?: string;
  attempts: number;
  reason?: string;
  /** The start of its data. */
  preview: string;
}

/** A page of the jobs in one state, or in all. */
export interface JobList extends QueueSummary {
  state: State | "all";
  jobs: JobLine[];
  /** The jobs in the state or, with `match`, those found. */
  total: number;
  next_offset?: number;
  /** How many jobs were read to find the matches or the reasons. */
  searched?: number;
  reasons?: ReasonGroup[];
  reason_count?: number;
  /** The first of the queue's schedulers. */
  scheduled?: Scheduler[];
}

interface Request {
  queue: string;
  state?: State | "all";
  match?: string;
  limit: number;
  offset?: number;
}

const BATCH = 250;
const MAX_GROUPED = 5_000;
const MAX_MATCHED = 100_000;
const MAX_SEARCH_MS = 15_000;
const MAX_GROUPS = 10;
const LISTED_FIELD_BYTES = 64 * 1024;
const PREVIEW_CHARS = 120;

/** Lists finished jobs newest first, and the others in the order in which they will run. */
export async function listJobs(store: Store, request: Request): Promise<JobList> {
  const { queue, match, state = match ? "all" : "failed", limit, offset = 0 } = request;
  const place = await locate(store, queue);
  const [summary] = await summarize(store, [place]);
  const deadline = Date.now() + Math.min(MAX_SEARCH_MS, store.context.timeLeft() / 2);
  const list: JobList = { ...summary, state, jobs: [], total: 0 };
  for (const one of state === "all" ? STATES : [state]) {
    const queueState = { store, key: place.key, state: one };
    const count = summary.counts[one];
    const grouping = one === "failed" && offset === 0;
    const most = Math.min(count, match ? MAX_MATCHED : MAX_GROUPED);
    const found = match || grouping ? await search(queueState, { most, deadline }, match) : undefined;
    const [start, room] = [Math.max(offset - list.total, 0), limit - list.jobs.length];
    const ids = match ? found!.ids.slice(start, start + room) : room > 0 ? await idsAt(queueState, start, room) : [];
    list.jobs.push(...await linesOf(queueState, ids));
    list.total += match ? found!.ids.length : count;
    if (found) list.searched = (list.searched ?? 0) + found.searched;
    const groups = grouping ? found!.reasons.groups() : undefined;
    if (groups) Object.assign(list, { reasons: groups.slice(0, MAX_GROUPS), reason_count: groups.length });
  }
  if (offset + limit < list.total) list.next_offset = offset + limit;
  if (offset === 0 && !match && summary.schedulers > 0) list.scheduled = await schedulersOf(store, place.key);
  return list;
}

/** One state of one queue. */
interface QueueState {
  store: Store;
  key: string;
  state: State;
}

async function idsAt({ store: { redis }, key, state }: QueueState, start: number, count: number): Promise<string[]> {
  const lists = LISTS[state];
  if (!lists) {
    const newestFirst = state === "failed" || state === "completed";
    return redis.call(newestFirst ? "zrevrange" : "zrange", `${key}:${state}`, start, start + count - 1) as Promise<
      string[]
    >;
  }
  const ids: string[] = [];
  // Workers take from a list's right end.
  for (const list of lists.toReversed()) {
    if (ids.length === count) break;
    if (isMarker(await redis.lindex(`${key}:${list}`, -1))) start++;
    ids.push(...(await redis.lrange(`${key}:${list}`, -(start + count - ids.length), -(start + 1))).reverse());
    start = Math.max(start - await redis.llen(`${key}:${list}`), 0);
  }
  return ids.filter((id) => !isMarker(id));
}

async function search(
  queueState: QueueState,
  { most, deadline }: { most: number; deadline: number },
  match = "",
): Promise<{ ids: string[]; reasons: Reasons; searched: number }> {
  const { store, key } = queueState;
  const wanted = { short: ["name"], long: ["failedReason", ...match ? ["data"] : []], maxBytes: LISTED_FIELD_BYTES };
  // A job that fails during the scan shifts the others, so a job may be read twice.
  const [ids, reasons, text] = [new Set<string>(), new Reasons(), match.toLowerCase()];
  let searched = 0;
  while (searched < most && Date.now() < deadline) {
    const batch = await idsAt(queueState, searched, Math.min(BATCH, most - searched));
    if (batch.length === 0) break;
    const jobs = await readFields(store, batch.map((id) => `${key}:${id}`), wanted);
    batch.forEach((id, at) => {
      if (ids.has(id) || ![id, ...Object.values(jobs[at])].some((field) => field?.toLowerCase().includes(text))) return;
      ids.add(id);
      reasons.add(id, jobs[at].failedReason);
    });
    searched += batch.length;
  }
  return { ids: [...ids], reasons, searched };
}

async function linesOf({ store, key, state }: QueueState, ids: string[]): Promise<JobLine[]> {
  const short = ["name", "timestamp", "processedOn", "finishedOn", "atm", "attemptsMade"];
  const wanted = { short, long: ["data", "failedReason"], maxBytes: LISTED_FIELD_BYTES };
  const jobs = await readFields(store, ids.map((id) => `${key}:${id}`), wanted);
  const scores = await pipeline<string>(
    store,
    state === "delayed" ? ids.map((id) => ["zscore", `${key}:delayed`, id]) : [],
  );
  const stalled = await stalledAmong(store, key, state === "active" ? ids : []);
  const reached = (job: Fields): string | undefined =>
    job.finishedOn ?? (state === "active" ? job.processedOn : job.timestamp);
  return jobs.map((job, at) => ({
    id: ids[at],
    name: oneLine(job.name ?? "(removed)", PREVIEW_CHARS),
    state: stalled.includes(ids[at]) ? "stalled" : state,
    time: dueAt(scores[at]) ?? timeOf(reached(job)),
    attempts: attemptsOf(job),
    reason: state === "completed" ? undefined : job.failedReason && oneLine(job.failedReason, PREVIEW_CHARS),
    preview: oneLine(job.data ?? "", PREVIEW_CHARS),
  }));
}

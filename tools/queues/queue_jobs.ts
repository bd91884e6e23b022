import * as z from "zod";
import { formatDuration, plural } from "#base/format.ts";
import { toSecond } from "#base/format_time.ts";
import { sum } from "#base/statistics.ts";
import { type Context, defineTool, paging } from "#sdk";
import type { JobLine, JobList } from "./listing.ts";
import { queue } from "./parameters.ts";
import type { Scheduler } from "./schedulers.ts";
import type { RedisSource } from "./source.ts";
import { describeQueue, STATES } from "./states.ts";

const VERBS: Partial<Record<JobLine["state"], string>> = {
  failed: "failed",
  completed: "finished",
  active: "started",
  stalled: "started",
  delayed: "due",
};

export const queueJobs = defineTool({
  name: "queue_jobs",
  description: "List or search a BullMQ queue's jobs, and its schedulers. Failed jobs are grouped by reason.",
  effect: "reads",
  input: {
    queue,
    state: z.enum([...STATES, "all"]).optional().describe("Default: failed, or all with match"),
    match: z.string().min(1).optional().describe("Text in a job's id, name, data or reason"),
    ...paging(10, 500),
  },
  positional: ["queue"],
  paged: "jobs",
  async run(input, context: Context<RedisSource>) {
    const { listJobs, withRedis } = await import("./reads.ts");
    return withRedis(context, (store) => listJobs(store, input));
  },
  render: (list, { match }) =>
    [
      describeQueue(list),
      ...list.scheduled?.map(describeScheduler) ?? [],
      ...describeReasons(list),
      heading(list, match),
      ...list.jobs.map((job) => describeJob(job, list)),
    ].join("\n"),
});

function describeScheduler({ id, name, pattern, every, time_zone, next }: Scheduler): string {
  const schedule = every
    ? `every ${formatDuration(every / 1000)}`
    : `"${pattern}"${time_zone ? ` in ${time_zone}` : ""}`;
  return `Scheduler ${id}${name && name !== id ? ` (${name})` : ""}: ${schedule}${
    next ? `, next ${toSecond(next)}` : ""
  }`;
}

function describeReasons({ reasons = [], reason_count = 0, searched = 0, counts }: JobList): string[] {
  if (reasons.length === 0) return [];
  return [
    `Reasons${searched < counts.failed ? `, among the newest ${searched}` : ""}:`,
    ...reasons.map(({ count, reason, ids }) =>
      `  ${count} × ${reason} (${count === 1 ? "id" : "ids"} ${ids.join(", ")}${count > ids.length ? ", …" : ""})`
    ),
    ...reason_count > reasons.length ? [`  and ${plural(reason_count - reasons.length, "rarer reason")}`] : [],
  ];
}

function heading({ state, total, jobs, searched = 0, counts }: JobList, match?: string): string {
  const count = state === "all" ? sum(Object.values(counts)) : counts[state];
  const scope = searched < count ? ` among the first ${searched}` : "";
  const found = `${plural(total, state === "all" ? "job" : `${state} job`)}${
    match ? ` with ${JSON.stringify(match)}${scope}` : ""
  }`;
  return jobs.length ? `${found}:` : `${found}${total ? ", all before this offset" : ""}.`;
}

function describeJob({ id, name, state, time, attempts, reason, preview }: JobLine, list: JobList): string {
  const facts = [
    `id ${id}`,
    name,
    state !== list.state && state,
    time && `${VERBS[state] ?? "added"} ${toSecond(time)}`,
    attempts > 1 && `${attempts} attempts`,
    `data ${preview}`,
  ];
  return `  ${facts.filter(Boolean).join(", ")}${
    reason && (list.reason_count !== 1 || state !== "failed") ? `: ${reason}` : ""
  }`;
}

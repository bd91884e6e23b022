import * as z from "zod";
import { plural } from "#base/format.ts";
import { toSecond } from "#base/format_time.ts";
import { type Context, defineTool, paging } from "#sdk";
import type { JobLine, JobList } from "./listing.ts";
import { queue } from "./parameters.ts";
import type { RedisSource } from "./source.ts";
import { describeQueue, type State, STATES } from "./states.ts";

const VERBS: Partial<Record<State, string>> = {
  failed: "failed",
  completed: "finished",
  active: "started",
  delayed: "due",
};

export const queueJobs = defineTool({
  name: "queue_jobs",
  description: "List a BullMQ queue's jobs in one state. Failed jobs are grouped by reason, then listed newest first.",
  effect: "reads",
  input: {
    queue,
    state: z.enum(STATES).default("failed"),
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
      ...describeReasons(list),
      heading(list, match),
      ...list.jobs.map((job) => describeJob(job, list)),
    ].join("\n"),
});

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
  const scope = searched < counts[state] ? ` among the first ${searched}` : "";
  const found = `${plural(total, `${state} job`)}${match ? ` with ${JSON.stringify(match)}${scope}` : ""}`;
  return jobs.length ? `${found}:` : `${found}${total ? ", all before this offset" : ""}.`;
}

function describeJob({ id, name, time, attempts, reason, preview }: JobLine, { state, reason_count }: JobList): string {
  const facts = [
    `id ${id}`,
    name,
    time && `${VERBS[state] ?? "added"} ${toSecond(time)}`,
    attempts > 1 && `${attempts} attempts`,
    `data ${preview}`,
  ];
  return `  ${facts.filter(Boolean).join(", ")}${reason && reason_count !== 1 ? `: ${reason}` : ""}`;
}

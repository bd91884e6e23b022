import { formatDuration, plural } from "#base/format.ts";

/** The states of a BullMQ job. */
export const STATES = [
  "failed",
  "waiting",
  "active",
  "delayed",
  "prioritized",
  "waiting-children",
  "completed",
] as const;

export type State = typeof STATES[number];

/** A queue, and how it is doing. */
export interface QueueSummary {
  /** What the other tools take as `queue`. */
  queue: string;
  name: string;
  prefix: string;
  counts: Record<State, number>;
  /** Null where the server does not list its clients. */
  workers: number | null;
  paused: boolean;
  /** How many of the active jobs no worker holds any more. */
  stalled: number;
  /** Set while a rate limit holds jobs back: the milliseconds until its window ends. */
  rate_limited_ms?: number;
  schedulers: number;
}

/** Such as "transcode: 3 failed, 120 completed; 2 workers". */
export function describeQueue(summary: QueueSummary): string {
  const { queue, counts, workers, paused, stalled, rate_limited_ms: limitedMs, schedulers } = summary;
  const jobs = STATES.filter((state) => counts[state]).map((state) =>
    `${counts[state]} ${state}${state === "active" && stalled ? ` (${stalled} STALLED, held by no worker)` : ""}`
  );
  const facts = [
    paused && "PAUSED",
    limitedMs && `RATE-LIMITED, in a window that ends in ${formatDuration(limitedMs / 1000)}`,
    jobs.join(", ") || "no jobs",
    schedulers && plural(schedulers, "scheduler"),
    workers === null ? "workers unknown" : `${workers || "no"} worker${workers === 1 ? "" : "s"}`,
  ];
  return `${queue}: ${facts.filter(Boolean).join("; ")}`;
}

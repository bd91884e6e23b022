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
}

/** Such as "transcode: 3 failed, 120 completed; 2 workers". */
export function describeQueue({ queue, counts, workers, paused }: QueueSummary): string {
  const jobs = STATES.filter((state) => counts[state]).map((state) => `${counts[state]} ${state}`).join(", ");
  const staff = workers === null ? "workers unknown" : `${workers || "no"} worker${workers === 1 ? "" : "s"}`;
  return `${queue}: ${paused ? "PAUSED; " : ""}${jobs || "no jobs"}; ${staff}`;
}

import * as z from "zod";
import { plural, shorten } from "#base/format.ts";
import { type Context, defineTool, textOrNumber } from "#sdk";
import type { JobDetail } from "./job.ts";
import { queue } from "./parameters.ts";
import type { Relative } from "./relatives.ts";
import type { RedisSource } from "./source.ts";

// Each part has its own limit, so that a long one cannot push the job's data out of the result.
const PART_CHARS = 4_000;
const LIBRARY_FRAME = /^\s+at .*(node_modules\/(\.deno\/)?bullmq|\(node:internal|\(ext:|<anonymous>\)$)/;

export const queueJob = defineTool({
  name: "queue_job",
  description: "One BullMQ job in full: its state, data, attempts, error and stack, logs, parent and children.",
  effect: "reads",
  input: { queue, id: textOrNumber, logs: z.int().min(1).max(1_000).default(20).describe("Last lines") },
  positional: ["queue", "id"],
  narrow: `Ask for fewer logs; "toolbox queue-job --json" prints all of the job`,
  async run(input, context: Context<RedisSource>) {
    const { readJob, withRedis } = await import("./reads.ts");
    return withRedis(context, (store) => readJob(store, input));
  },
  render: (job) =>
    [
      headline(job),
      job.state === "stalled" && "No worker holds it any more. The next running worker will retry or fail it.",
      timeline(job),
      ...failure(job),
      job.progress && `Progress: ${shorten(JSON.stringify(job.progress), PART_CHARS)}`,
      job.parent && `Parent: ${describeRelative(job.parent)}`,
      job.child_count &&
      `Children${part(job.children, job.child_count)}: ${job.children.map(describeRelative).join("; ")}`,
      job.log_count && `Logs${part(job.logs, job.log_count, "last ")}:\n  ${job.logs.join("\n  ")}`,
      Object.keys(job.options).length && `Options: ${shorten(JSON.stringify(job.options), PART_CHARS)}`,
      job.result !== undefined && `Result: ${shorten(JSON.stringify(job.result), PART_CHARS)}`,
      `Data: ${JSON.stringify(job.data ?? null)}`,
    ].filter(Boolean).join("\n"),
});

function headline({ id, name, queue, state, attempts, max_attempts, stalls }: JobDetail): string {
  const tried = `${plural(attempts, "attempt")} made${attempts > max_attempts ? "" : ` of ${max_attempts}`}`;
  return `Job ${id} (${name}) in ${queue}: ${state}, ${tried}${stalls ? `, stalled ${plural(stalls, "time")}` : ""}`;
}

function timeline({ added, started, finished, due, worker }: JobDetail): string {
  const times = Object.entries({ Added: added, started, finished, due, "on worker": worker });
  return times.flatMap(([event, time]) => time ? `${event} ${time}` : []).join(", ");
}

function failure({ reason, stacktrace, state }: JobDetail): string[] {
  const last = stacktrace.at(-1)?.split("\n").filter((line) => !LIBRARY_FRAME.test(line)).join("\n") ?? "";
  const firstLines = new Set(stacktrace.map((trace) => shorten(trace.split("\n", 1)[0], 300)).reverse());
  const text = reason && !last.includes(reason) ? `${reason}\n${last}`.trim() : last;
  return [
    text && `${state === "failed" ? "Failure" : "An earlier failure"}: ${shorten(text, PART_CHARS)}`,
    firstLines.size > 1 ? `Before that: ${[...firstLines].slice(1, 6).join("; ")}` : "",
  ];
}

function part(shown: unknown[], count: number, which = ""): string {
  return shown.length < count ? ` (${which}${shown.length} of ${count})` : "";
}

function describeRelative({ queue, id, state }: Relative): string {
  return `job ${id} in ${queue}, ${state}`;
}

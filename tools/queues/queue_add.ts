import * as z from "zod";
import { ToolError } from "#base/errors.ts";
import { durationSeconds } from "#base/parse_time.ts";
import { type Context, defineTool } from "#sdk";
import { queue } from "./parameters.ts";
import type { RedisSource } from "./source.ts";
import { describeQueue } from "./states.ts";

const MAX_PRIORITY = 2 ** 21 - 1;
const MAX_DELAY_SECONDS = 365 * 86_400;

export const queueAdd = defineTool({
  name: "queue_add",
  description: "Add a new job to a BullMQ queue. To run a failed one again, use queue_control.",
  effect: "changes",
  destructive: false,
  input: {
    queue,
    name: z.string().min(1).describe("The job's name"),
    data: z.record(z.string(), z.unknown()).optional(),
    delay: z.string().optional().describe("Like 90s"),
    attempts: z.int().min(1).optional(),
    priority: z.int().min(0).max(MAX_PRIORITY).optional(),
    create: z.boolean().optional().describe("Allow a new queue"),
  },
  positional: ["queue", "name"],
  async run(input, context: Context<RedisSource>) {
    const seconds = input.delay === undefined ? 0 : durationSeconds(input.delay);
    if (seconds === undefined || seconds > MAX_DELAY_SECONDS) {
      throw new ToolError("invalid_input", `"delay" is not a time of up to a year`, `Give one such as "90s" or "2h"`);
    }
    const [{ withRedis }, { addJob }] = await Promise.all([import("./redis.ts"), import("./changes.ts")]);
    return withRedis(context, (store) => addJob(store, { ...input, delay: Math.round(seconds * 1000) }));
  },
  render: (changed) => `Added job ${changed.id}, now ${changed.state}\n${describeQueue(changed)}`,
});

import * as z from "zod";
import { plural } from "#base/format.ts";
import { type Context, defineTool, textOrNumber } from "#sdk";
import { queue } from "./parameters.ts";
import type { RedisSource } from "./source.ts";
import { describeQueue } from "./states.ts";

const DONE = { retry: "Retried", promote: "Promoted", remove: "Removed", pause: "Paused", resume: "Resumed" };

export const queueControl = defineTool({
  name: "queue_control",
  description: "Retry a failed BullMQ job, promote a delayed one, or remove one with its children; " +
    "or pause or resume the whole queue.",
  effect: "changes",
  input: {
    queue,
    action: z.enum(["retry", "promote", "remove", "pause", "resume"]),
    id: textOrNumber.optional(),
    all: z.boolean().optional().describe("Retry or promote every such job"),
  },
  positional: ["queue", "action", "id"],
  async run(input, context: Context<RedisSource>) {
    const [{ withRedis }, { control }] = await Promise.all([import("./redis.ts"), import("./changes.ts")]);
    return withRedis(context, (store) => control(store, input));
  },
  render(changed, { action }) {
    const { id, state, moved } = changed;
    const now = state === "unknown" ? "finished and removed" : state;
    const job = `job ${id}${action === "remove" ? "" : `, now ${now}`}`;
    const subject = id ? job : moved === undefined ? "the queue" : plural(moved, "job");
    return `${DONE[action]} ${subject}\n${describeQueue(changed)}`;
  },
});

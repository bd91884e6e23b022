import { plural } from "#base/format.ts";
import { type Context, defineTool, pageOf, paging } from "#sdk";
import type { RedisSource } from "./source.ts";
import { describeQueue } from "./states.ts";

export const queueList = defineTool({
  name: "queue_list",
  description: "List the BullMQ queues in Redis, with their job counts by state, workers and whether they are paused.",
  effect: "reads",
  input: paging(100),
  paged: "queues",
  async run(input, context: Context<RedisSource>) {
    const { findQueues, summarize, withRedis } = await import("./reads.ts");
    return withRedis(context, async (store) => {
      const { places, complete } = await findQueues(store);
      const { items, ...page } = pageOf(places, input);
      return { queues: await summarize(store, items), ...page, complete };
    });
  },
  render: ({ queues, total, complete }) =>
    [
      total ? plural(total, "queue") : "No BullMQ queues. Check the database's number in the address, and any prefix.",
      ...complete ? [] : [`The search was cut short, so there may be more. Setting "prefix" narrows it.`],
      ...queues.map(describeQueue),
    ].join("\n"),
});

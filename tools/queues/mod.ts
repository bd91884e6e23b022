import { plural } from "#base/format.ts";
import { defineService } from "#sdk";
import { formatAddress, grantFor } from "#clients/address.ts";
import { debugFailedJob } from "./debug_failed_job.ts";
import { queueAdd } from "./queue_add.ts";
import { queueControl } from "./queue_control.ts";
import { queueJob } from "./queue_job.ts";
import { queueJobs } from "./queue_jobs.ts";
import { queueList } from "./queue_list.ts";
import { redisGet } from "./redis_get.ts";
import { queuesKeys, type RedisSource, resolveRedis } from "./source.ts";

export const queues = defineService({
  name: "queues",
  summary: "BullMQ queues and their jobs, and plain keys, on Redis or Valkey.",
  keys: queuesKeys,
  resolve: resolveRedis,
  grant: (source: RedisSource) => grantFor(source),
  tools: [queueList, queueJobs, queueJob, redisGet, queueAdd, queueControl],
  async check(context) {
    const { findQueues, withRedis } = await import("./reads.ts");
    const { places, complete } = await withRedis(context, findQueues);
    return `${formatAddress(context.settings)} has ${complete ? "" : "at least "}${plural(places.length, "queue")}`;
  },
  prompts: [debugFailedJob],
});

// What the reading tools load on their first call. BullMQ itself is only loaded for a change.
export { findQueues } from "./discover.ts";
export { readJob } from "./job.ts";
export { listJobs } from "./listing.ts";
export { findKeys, readKey } from "./plain_keys.ts";
export { withRedis } from "./redis.ts";
export { summarize } from "./summaries.ts";

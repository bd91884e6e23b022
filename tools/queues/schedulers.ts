import { readFields, timeOf } from "./fields.ts";
import { oneLine } from "./reasons.ts";
import type { Store } from "./redis.ts";

/** A job scheduler, which older releases of BullMQ call a repeatable job. */
export interface Scheduler {
  id: string;
  name?: string;
  /** A cron pattern, or else `every` has the milliseconds between jobs. */
  pattern?: string;
  every?: number;
  time_zone?: string;
  next?: string;
}

const MOST_LISTED = 50;
const NAME_CHARS = 120;
/** Before version 5.10 the id itself held everything: name, job id, end, time zone and schedule. */
const OLD_ID = /^(.*?):[^:]*:\d*:([^:]*):(.+)$/;

/** A queue's schedulers, those that are due first. */
export async function schedulersOf(store: Store, key: string): Promise<Scheduler[]> {
  const entries = await store.redis.zrange(`${key}:repeat`, 0, String(MOST_LISTED - 1), "WITHSCORES");
  const ids = entries.filter((_, at) => at % 2 === 0);
  const wanted = { short: ["name", "pattern", "every", "tz"], long: [], maxBytes: 0 };
  const stored = await readFields(store, ids.map((id) => `${key}:repeat:${id}`), wanted);
  return ids.map((id, at) => {
    const [, oldName, oldZone, oldSchedule] = OLD_ID.exec(id) ?? [];
    const { name = oldName, pattern, every, tz = oldZone } = stored[at];
    const schedule = pattern ?? every ?? oldSchedule ?? "";
    return {
      id: oneLine(id, NAME_CHARS),
      name: name && oneLine(name, NAME_CHARS),
      .../^\d+$/.test(schedule) ? { every: Number(schedule) } : { pattern: schedule },
      time_zone: tz || undefined,
      next: timeOf(entries[2 * at + 1]),
    };
  });
}

import { formatBytes } from "#base/format.ts";
import { parseExactJson } from "#base/json.ts";
import { type Command, pipeline, type Store } from "./redis.ts";

/** Some of the fields of a job's hash. Those that it lacks are absent. */
export type Fields = Record<string, string | undefined>;

/** Which fields to read. Those in `long` are measured first, and past `maxBytes` only their size is given. */
export interface Wanted {
  short: string[];
  long: string[];
  maxBytes: number;
}

// BullMQ keeps the order of jobs that are due in the same millisecond in the score's low 12 bits.
const SCORES_PER_MS = 4_096;

/** Reads fields from each of several jobs, in two round trips. */
export async function readFields(store: Store, keys: string[], { short, long, maxBytes }: Wanted): Promise<Fields[]> {
  const sizes = await pipeline<number>(
    store,
    keys.flatMap((key) => long.map((name): Command => ["hstrlen", key, name])),
  );
  const sizeOf = (job: number, field: number): number => sizes[job * long.length + field];
  const names = keys.map((_, job) => [...short, ...long.filter((_, field) => sizeOf(job, field) <= maxBytes)]);
  const values = await pipeline<string[] | null>(store, keys.map((key, job) => ["hmget", key, ...names[job]]));
  return keys.map((_, job) => ({
    ...Object.fromEntries(long.map((name, field) => [name, `(${formatBytes(sizeOf(job, field))}, not fetched)`])),
    ...Object.fromEntries(names[job].map((name, field) => [name, values[job]?.[field] ?? undefined])),
  }));
}

/** A field's value as JSON, or its text if it is not valid JSON. */
export function jsonOf(text: string | undefined): unknown {
  const value = parseExactJson(text ?? "");
  return value === undefined ? text : value;
}

/** A field of milliseconds, in ISO 8601. */
export function timeOf(milliseconds: string | number | undefined): string | undefined {
  return Number(milliseconds) ? new Date(Number(milliseconds)).toJSON() ?? undefined : undefined;
}

/** When a delayed job is due, from its score. */
export function dueAt(score: string | null | undefined): string | undefined {
  return timeOf(Math.floor(Number(score) / SCORES_PER_MS));
}

/** The attempts made so far, a field that version 5 renamed. */
export function attemptsOf({ atm, attemptsMade }: Fields): number {
  return Number(atm ?? attemptsMade ?? 0);
}

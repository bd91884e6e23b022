import { appendFileSync, existsSync, statSync } from "node:fs";
import { join } from "node:path";

/** One line of the trail. A change has two with the same `id`: "started", and then its outcome. */
export interface AuditRecord {
  id: string;
  time: string;
  caller: string;
  tool: string;
  arguments: unknown;
  /** "ok", "cancelled", "started" or an error code. */
  outcome: string;
  milliseconds: number;
  files?: string[];
}

/** The size at which the current file is rotated. */
export const ROTATE_BYTES = 10 * 1024 * 1024;
const KEPT_FILES = 5;

/** The files that a trail can have, newest first. */
export function trailFiles(data: string): string[] {
  return Array.from(
    { length: KEPT_FILES },
    (_, age) => join(data, "audit", age ? `audit.${age}.jsonl` : "audit.jsonl"),
  );
}

/** Appends a record in one write, so that those of several servers never mix. `durable` waits for the disk. */
export function appendRecord(data: string, record: AuditRecord, { durable }: { durable: boolean }): void {
  const files = trailFiles(data);
  const size = sizeOf(files[0]);
  if (size === undefined) Deno.mkdirSync(join(data, "audit"), { recursive: true, mode: 0o700 });
  else if (size >= ROTATE_BYTES) rotate(files, join(data, "audit", "rotate.lock"));
  appendFileSync(files[0], `${JSON.stringify(record)}\n`, { mode: 0o600, flush: durable });
}

function sizeOf(file: string): number | undefined {
  return statSync(file, { throwIfNoEntry: false })?.size;
}

function rotate(files: string[], lockFile: string): void {
  using lock = Deno.openSync(lockFile, { create: true, write: true, mode: 0o600 });
  lock.lockSync(true);
  // Another server may have done it while this one waited.
  if ((sizeOf(files[0]) ?? 0) < ROTATE_BYTES) return;
  for (let age = files.length - 1; age > 0; age--) {
    if (existsSync(files[age - 1])) Deno.renameSync(files[age - 1], files[age]);
  }
}

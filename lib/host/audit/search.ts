import { existsSync, readFileSync } from "node:fs";
import { fileError } from "#base/paths.ts";
import { type AuditRecord, trailFiles } from "./trail.ts";

const RECORD_START = /(?=\{"id":"[0-9a-f]{12}","time":)/;

/** The last `limit` calls that match, oldest first. A write whose end was never recorded has the outcome "started". */
export function findCalls(data: string, passes: (call: AuditRecord) => boolean, limit: number): AuditRecord[] {
  const found: AuditRecord[] = [];
  const seen = new Set<string>();
  for (const record of newestFirst(data)) {
    if (!seen.has(record.id) && passes(record) && found.push(record) === limit) break;
    seen.add(record.id);
  }
  return found.reverse().sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
}

function* newestFirst(data: string): Generator<AuditRecord> {
  for (const file of trailFiles(data).filter((file) => existsSync(file))) {
    for (const line of readLines(file).reverse()) {
      // A full disk can leave half a line, and the next record is then appended to it.
      const record = parseRecord(line) ?? parseRecord(line.split(RECORD_START).at(-1)!);
      if (record) yield record;
    }
  }
}

function readLines(file: string): string[] {
  try {
    return readFileSync(file, "utf8").split("\n");
  } catch (error) {
    throw fileError(error, file);
  }
}

function parseRecord(line: string): AuditRecord | undefined {
  try {
    const record = JSON.parse(line);
    return typeof record.tool === "string" ? record : undefined;
  } catch {
    return undefined;
  }
}

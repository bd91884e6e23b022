import { ToolError } from "#base/errors.ts";
import { isoSeconds } from "#base/format_time.ts";
import { suggest } from "#base/nearest.ts";
import { decodeText } from "#base/text.ts";
import type { Machine } from "../machine/machine.ts";
import type { Span } from "./since.ts";

interface Entry {
  __CURSOR: string;
  __REALTIME_TIMESTAMP: string;
  /** A list of bytes when it is not printable text. */
  MESSAGE?: string | number[] | null;
  PRIORITY?: string;
}

const ALARMING_LEVELS = ["emerg", "alert", "crit", "error", "warning"];
const FIRST_PAGE_ENTRIES = 500;
const MAX_PAGE_ENTRIES = 16_000;
const NO_SUCH_PROGRAM = 127;

/** A unit's entries in the journal, from the newest back to `since`. Fills in `span`. */
export async function* journalBackwards(
  { unit, user, since, span }: { unit: string; user?: boolean; since?: number; span: Span },
  machine: Machine,
): AsyncGenerator<string[]> {
  let cursor: string | undefined;
  for (let count = FIRST_PAGE_ENTRIES;; count = Math.min(count * 4, MAX_PAGE_ENTRIES)) {
    const reply = await machine.run("readJournal", { unit, user, count, cursor });
    if (reply.code === NO_SUCH_PROGRAM) {
      const happened = `"${unit}" is not a configured log. ${machine.title} has no systemd journal`;
      throw new ToolError("unavailable", happened, orLog(unit, machine));
    }
    const page = reply.lines.filter((line) => line.startsWith("{")).map((line): Entry => JSON.parse(line));
    if (page.length === 0 && !cursor) throw noEntries(unit, reply.stderr, orLog(unit, machine));
    // A page starts with the entry at its cursor, which the page before ended with.
    const entries = page.filter((entry) => entry.__CURSOR !== cursor);
    const wanted = entries.filter((entry) => timeOf(entry) >= (since ?? 0));
    yield wanted.map((entry) => `${isoSeconds(timeOf(entry))} ${describe(entry)}`);
    if (wanted.length < entries.length) return;
    if (page.length < count) {
      const oldest = timeOf(JSON.parse(reply.value("oldest") || "{}"));
      if (since !== undefined && oldest > since) span.startsAt = oldest;
      return;
    }
    cursor = page.at(-1)!.__CURSOR;
  }
}

function timeOf(entry: Entry): number {
  return Number(entry.__REALTIME_TIMESTAMP) / 1000;
}

function orLog(name: string, { settings }: Machine): string {
  const logs = Object.keys(settings.logs);
  const table = settings.ssh ? `system.hosts.${settings.name}` : "system";
  return logs.length ? suggest(name, logs) : `For a file, add logs.${name} = "PATH" under [${table}] in the config`;
}

function describe({ MESSAGE, PRIORITY }: Entry): string {
  const level = ALARMING_LEVELS[Number(PRIORITY)];
  return (level ? `[${level}] ` : "") + (Array.isArray(MESSAGE) ? decodeText(Uint8Array.from(MESSAGE)) : MESSAGE ?? "");
}

function noEntries(unit: string, errorOutput: string, orLog: string): ToolError {
  if (/permission|not seeing messages/i.test(errorOutput)) {
    const remedy = "Join the group systemd-journal, and log in again";
    return new ToolError("denied", `The journal shows this user no entries of "${unit}"`, remedy);
  }
  if (errorOutput) return new ToolError("unavailable", `There is no systemd journal to read: ${errorOutput}`, orLog);
  return new ToolError("not_found", `"${unit}" is not a configured log, and the journal has no entries for it`, orLog);
}

import { toFailure } from "#base/errors.ts";
import { describeMoment, isoSeconds } from "#base/format_time.ts";
import { parseTime } from "#base/parse_time.ts";
import { Masker } from "#base/secrets/masker.ts";
import { loadTokenRules } from "#base/secrets/tokens.ts";
import { contextFilter, GAP, logMatcher } from "#sdk/grep.ts";
import { asOnScreen, tidyLine } from "#sdk/log_lines.ts";
import type { Machine } from "../machine/machine.ts";
import { findLogFiles, logBackwards } from "./file.ts";
import { journalBackwards } from "./journal.ts";
import { linesSince, type Span } from "./since.ts";

interface Request {
  name: string;
  lines: number;
  since?: string;
  grep?: string;
  around?: number;
  user?: boolean;
}

/** The end of a log, oldest line first. `stopped` says why there are fewer lines than were asked for. */
export interface Tail {
  lines: string[];
  stopped?: "size" | "time";
  /** The time of the log's first line, if that is later than `since`. */
  starts_at?: string;
  /** What else was not read, or may have been missed. */
  notes?: string[];
}

/** A configured log. Its size is that of its current file. */
export type LogSummary =
  & { name: string; path: string }
  & (
    { bytes: number; modified: string; rotated_files: number } | { problem: string }
  );

const NOTE_CHARS = 400;
const REPORTING_MS = 1_000;

/** Reads a log backwards until it has enough lines, so that the oldest lines are the ones left out. */
export async function tail(request: Request, machine: Machine): Promise<Tail> {
  const { name, user } = request;
  const since = request.since === undefined ? undefined : parseTime(request.since, "since").getTime();
  const span: Span = {};
  const reach = (): Partial<Tail> => span.startsAt ? { starts_at: isoSeconds(span.startsAt) } : {};
  const { logs } = machine.settings;
  if (!Object.hasOwn(logs, name)) {
    return {
      ...await collect(journalBackwards({ unit: name, user, since, span }, machine), request, machine),
      ...reach(),
    };
  }
  const log = await findLogFiles(logs[name], machine);
  const all = logBackwards(log, machine);
  const found = await collect(
    since === undefined ? all : linesSince(all, { since, clock: log.clock, span }),
    request,
    machine,
  );
  const [{ modified, bytes }] = log.files;
  if ((request.since || request.grep) && log.files.every((file) => file.bytes === 0)) {
    log.notes.push("The log is empty");
  }
  if (since !== undefined && span.newest !== undefined && span.newest < since && modified >= since && bytes > 0) {
    const [written, newest] = [modified, span.newest].map((time) => describeMoment(isoSeconds(time)));
    log.notes.push(
      `The file changed at ${written}, but its newest line says ${newest}. Its times may be in another zone`,
    );
  }
  return { ...found, ...reach(), ...log.notes.length > 0 && { notes: log.notes } };
}

async function collect(batches: AsyncIterable<string[]>, request: Request, { context }: Machine): Promise<Tail> {
  if (request.grep) await loadTokenRules();
  const sift = contextFilter(logMatcher(request.grep, new Masker()), { around: request.around, gapBefore: () => GAP });
  const kept: string[] = [];
  const ending = (stopped?: Tail["stopped"]): Tail => ({ lines: kept.reverse(), stopped });
  let room = context.maxChars - NOTE_CHARS;
  let hasRead = false;
  try {
    for await (const batch of batches) {
      hasRead = true;
      for (const whole of batch.flatMap((raw) => sift(asOnScreen(raw)))) {
        const line = tidyLine(whole);
        room -= line.length + 1;
        if (room < 0 && kept.length > 0) return ending("size");
        if (kept.push(line) === request.lines) return ending();
      }
      if (context.timeLeft() < REPORTING_MS) return ending("time");
    }
  } catch (error) {
    if (hasRead && toFailure(error).code === "timeout") return ending("time");
    throw error;
  }
  return ending();
}

/** The logs that a machine's config names. */
export function listLogs(machine: Machine): Promise<LogSummary[]> {
  return Promise.all(
    Object.entries(machine.settings.logs).map(async ([name, path]) => {
      try {
        const { files: [newest, ...rotated] } = await findLogFiles(path, machine);
        return {
          name,
          path,
          bytes: newest.bytes,
          modified: isoSeconds(newest.modified),
          rotated_files: rotated.length,
        };
      } catch (error) {
        return { name, path, problem: toFailure(error).message };
      }
    }),
  );
}

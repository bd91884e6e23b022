import { parseTime } from "#base/parse_time.ts";
import { Masker } from "#base/secrets/masker.ts";
import { loadTokenRules } from "#base/secrets/tokens.ts";
import type { Context } from "#sdk";
import { GAP, lineSieve, logMatcher } from "#sdk/grep.ts";
import { asOnScreen, tidyLine } from "#sdk/log_lines.ts";
import { journalBackwards } from "./journal.ts";
import { linesBackwards, linesSince } from "./log_file.ts";
import type { Settings } from "./settings.ts";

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
}

const NOTE_CHARS = 160;
const REPORTING_MS = 1_000;

/** Reads a log backwards until it has enough lines, so that what does not fit is the oldest. */
export async function tail(request: Request, context: Context<Settings>): Promise<Tail> {
  if (request.grep) await loadTokenRules();
  const sift = lineSieve(logMatcher(request.grep, new Masker()), { around: request.around, gapBefore: () => GAP });
  const kept: string[] = [];
  const ending = (stopped?: Tail["stopped"]): Tail => ({ lines: kept.reverse(), stopped });
  let room = context.maxChars - NOTE_CHARS;
  for await (const batch of newestFirst(request, context)) {
    for (const raw of batch) {
      for (const whole of sift(asOnScreen(raw))) {
        const line = tidyLine(whole);
        room -= line.length + 1;
        if (room < 0 && kept.length > 0) return ending("size");
        if (kept.push(line) === request.lines) return ending();
      }
    }
    if (context.timeLeft() < REPORTING_MS) return ending("time");
  }
  return ending();
}

function newestFirst({ name, since, user }: Request, context: Context<Settings>): AsyncIterable<string[]> {
  const from = since === undefined ? 0 : parseTime(since, "since").getTime();
  const { logs } = context.settings;
  if (!Object.hasOwn(logs, name)) return journalBackwards(name, from, { ...context, user });
  const lines = linesBackwards(logs[name], context);
  return since === undefined ? lines : linesSince(lines, from);
}

import { ToolError } from "#base/errors.ts";
import { formatDuration } from "#base/format.ts";
import { isoSeconds } from "#base/format_time.ts";
import { durationSeconds, parseTime } from "#base/parse_time.ts";
import type { Span } from "./series.ts";

/** The most series that one query may give. */
export const MAX_SERIES = 10_000;

const USUAL_POINTS = 240;
// Prometheus refuses more for one series.
const MAX_POINTS = 11_000;
const MAX_SAMPLES = 400_000;
const DAY = 86_400;
const ROUND_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1_800, 3_600, 7_200, 10_800, 21_600, 43_200, DAY];

/** The times of a query as they were typed. */
export interface Times {
  start?: string;
  end?: string;
  step?: string;
}

/** Refuses more series than can be summarised. */
export function checkSeriesCount(count: number): void {
  if (count <= MAX_SERIES) return;
  const remedy = "Narrow it by label, or wrap it in sum by (…) or topk(…)";
  throw new ToolError("too_large", `The query gives more than ${MAX_SERIES} series`, remedy);
}

/** The span of a range query. Unless a step is given, the more series there are, the fewer samples each gets. */
export function spanOf(times: Times & { start: string }, series = 1, now: Date = new Date()): Span {
  const start = parseTime(times.start, "start", now).getTime() / 1000;
  const end = parseTime(times.end ?? "now", "end", now).getTime() / 1000;
  if (start >= end) {
    throw new ToolError("invalid_input", `"start" is not before "end"`, `Both count back from now, as "2h" to "1h"`);
  }
  const most = Math.min(MAX_POINTS, MAX_SAMPLES / series);
  if (times.step === undefined) {
    const step = roundStep((end - start) / Math.min(USUAL_POINTS, most));
    // Counted back from the end, so that the last sample is the newest that there can be.
    return { start: end - Math.max(Math.floor((end - start) / step + 1e-6), 1) * step, end, step };
  }
  const step = Number(times.step) || (durationSeconds(times.step) ?? 0);
  if (!(step >= 0.001 && Number.isFinite(step))) {
    throw new ToolError("invalid_input", `"step" is not a length of time`, `Give one such as "30s", or leave it out`);
  }
  if ((end - start) / step > most) {
    const remedy = `Give at least "${formatDuration(roundStep((end - start) / most))}", or leave it out`;
    throw new ToolError("too_large", `That step gives more than ${Math.floor(most)} samples for each series`, remedy);
  }
  return { start, end, step };
}

/** The shortest round length of time that is at least this long. */
export function roundStep(seconds: number): number {
  return ROUND_STEPS.find((step) => step >= seconds - 1e-6) ?? Math.ceil(seconds / DAY) * DAY;
}

/** Unix seconds as UTC, to the second. */
export function formatTime(seconds: number): string {
  return isoSeconds(seconds * 1000);
}

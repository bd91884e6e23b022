import { ToolError } from "./errors.ts";

const UNIT_SECONDS: [RegExp, number][] = [
  [/^(ms|milliseconds?)$/, 0.001],
  [/^(s|secs?|seconds?)$/, 1],
  [/^(m|mins?|minutes?)$/, 60],
  [/^(h|hrs?|hours?)$/, 3_600],
  [/^(d|days?)$/, 86_400],
  [/^(w|weeks?)$/, 604_800],
  [/^(mo|months?)$/, 2_592_000],
  [/^(y|years?)$/, 31_536_000],
];
const AMOUNT = /(\d+(?:\.\d+)?) ?([a-z]+) ?/gy;
const DAY = /(\d{4})[-/.](\d\d?)[-/.](\d\d?)/;
const CLOCK = /(\d\d?):(\d\d)(:\d\d(?:[.,]\d+)?)? ?(z|utc|gmt|[+-]\d\d(?::?\d\d)?)?/;
const CALENDAR = new RegExp(`^${DAY.source}(?:[t ]${CLOCK.source})?$`);

/** The seconds in "90s", "1h30m" or "2 days", or undefined for any other text. */
export function durationSeconds(text: string): number | undefined {
  const spelled = text.trim().toLowerCase();
  const parts = [...spelled.matchAll(AMOUNT)];
  if (parts.length === 0 || parts.map(([whole]) => whole).join("") !== spelled) return undefined;
  const unitOf = (name: string): number => UNIT_SECONDS.find(([names]) => names.test(name))?.[1] ?? NaN;
  const seconds = parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * unitOf(unit), 0);
  return Number.isFinite(seconds) ? seconds : undefined;
}

/**
 * The moment that an argument names: "1h", "2 days ago", "now-15m", "yesterday", Unix seconds, or a date that starts
 * with its year. A time with no zone is local.
 */
export function parseTime(text: string, argument: string, now: Date = new Date()): Date {
  const time = readTime(text.trim().toLowerCase(), now);
  if (time && !Number.isNaN(time.getTime())) return time;
  throw new ToolError(
    "invalid_input",
    `"${argument}" is not a time: ${JSON.stringify(text)}`,
    `Give an age such as "2h", or a date with its year first, such as "2025-03-14" or "2025-03-14T09:30:00Z"`,
  );
}

function readTime(text: string, now: Date): Date | undefined {
  if (text === "now") return now;
  if (text === "today" || text === "yesterday") {
    return new Date(now.getFullYear(), now.getMonth(), now.getDate() - (text === "today" ? 0 : 1));
  }
  if (/^\d{9,10}(\.\d+)?$/.test(text)) return new Date(Number(text) * 1000);
  if (/^\d{13}$/.test(text)) return new Date(Number(text));
  const age = durationSeconds(text.replace(/^(now ?)?- ?| ago$/g, ""));
  return age === undefined ? readCalendar(text) : new Date(now.getTime() - age * 1000);
}

function readCalendar(text: string): Date | undefined {
  const match = CALENDAR.exec(text);
  if (!match) return undefined;
  const [, year, month, day, hour = "0", minute = "00", second = ":00", zone = ""] = match;
  // Date would turn 30 February into 2 March.
  if (new Date(Date.UTC(+year, +month - 1, +day)).getUTCDate() !== +day) return undefined;
  const date = `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  return new Date(`${date}T${hour.padStart(2, "0")}:${minute}${second.replace(",", ".")}${isoZone(zone)}`);
}

/** Converts a zone such as "UTC", "+01" or "-0530" to the form that `Date` accepts. An empty zone means local time. */
export function isoZone(zone: string): string {
  if (!/^[+-]/.test(zone)) return zone && "Z";
  return `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : "00"}`;
}

import { isoZone } from "#base/parse_time.ts";

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const MONTH = `(?<month>${MONTHS.join("|")})`;
const CLOCK = String.raw`(?<hour>\d\d)(?<rest>:\d\d:\d\d)(?:[.,]\d+)?(?: (?<half>[ap]m)\b)?`;
const ZONE = String.raw`(?: ?(?<zone>z\b|utc|gmt|[+-]\d\d(?::?\d\d)?\b))?`;
const SPELLINGS = [
  // ISO 8601, and Python, Go, nginx's errors and Postgres.
  String.raw`(?<year>\d{4})[-/.](?<month>\d\d)[-/.](?<day>\d\d)[t _]${CLOCK}${ZONE}`,
  // Access logs, Redis and Tomcat.
  String.raw`(?<day>\d\d?)[-/ ]${MONTH}[-/ ](?<year>\d{4})[: ]${CLOCK}${ZONE}`,
  // syslog, Apache's errors, and `date` in a script, whose zone is local unless it is UTC.
  String.raw`${MONTH} +(?<day>\d\d?) ${CLOCK}(?:(?: (?<zone>utc|gmt)| [a-z]{2,3}t)? (?<year>20\d\d)\b)?`,
].map((spelling) => new RegExp(spelling, "i"));
const JSON_TIME = /"(?:time|ts|@?timestamp|@t)": ?"?([^",}]+)/;
// Further in, a date is more likely to be what the line is about.
const PREFIX_CHARS = 100;
const DAY_MS = 86_400_000;

/** When a log's line was written, in milliseconds since 1970, if it says. A time with no zone is local. */
export function timeOfLine(line: string, now: number): number | undefined {
  const text = (line.startsWith("{") && JSON_TIME.exec(line)?.[1]) || line.slice(0, PREFIX_CHARS);
  const [, seconds, milliseconds] = /^\[?(?:(1\d{9})|(1\d{12}))\b/.exec(text) ?? [];
  if (seconds || milliseconds) return Number(milliseconds ?? `${seconds}000`);
  const [first] = SPELLINGS.flatMap((spelling) => [spelling.exec(text)]).filter((match) => match !== null)
    .sort((a, b) => a.index - b.index);
  if (!first) return undefined;
  const { year, month, day, hour, rest, half, zone = "" } = first.groups!;
  const pad = (number: string | number): string => String(number).padStart(2, "0");
  const clock = pad(half ? Number(hour) % 12 + (half.toLowerCase() === "pm" ? 12 : 0) : hour) + rest + isoZone(zone);
  const inYear = (year: string | number): number =>
    Date.parse(`${year}-${pad(MONTHS.indexOf(month.toLowerCase()) + 1 || month)}-${pad(day)}T${clock}`);
  const thisYear = new Date(now).getFullYear();
  // syslog gives no year, and December's lines are still there in January.
  return inYear(year ?? (inYear(thisYear) > now + DAY_MS ? thisYear - 1 : thisYear)) || undefined;
}

// Reads the time at which a log's line was written.
import { DAY_MS } from "#base/durations.ts";
import { isRecord } from "#base/json.ts";
import { momentsIn, ZONE_PATTERN } from "./zones.ts";

/** The clock of the machine that has the log. */
export interface Clock {
  now: number;
  /** Its zone at this moment, as in "CET" and "+0100". */
  zone: { name: string; offset: string };
  /** Whether it is this machine, whose daylight saving changes are known. */
  isLocal: boolean;
}

/**
 * A time in a line. `inText` means that words come before it, as in "Started at …", so it may not be the line's time.
 */
export interface Stamp {
  time: number;
  inText: boolean;
}

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const MONTH = `(?<month>${MONTHS.join("|")})[a-z]{0,6}`;
const CLOCK = String.raw`(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,:]\d+)?)?(?: (?<half>[ap]m)\b)?`;
const ZONE = String.raw`(?:[ []?(?<zone>${ZONE_PATTERN}))?`;
const SPELLINGS = [
  // ISO 8601, and Python, Go, nginx's errors and Postgres.
  String.raw`(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)(?:[t_]|,? {1,2}| - )${CLOCK}${ZONE}`,
  // Access logs, Redis, PHP and Tomcat.
  String.raw`(?<day>\d\d?)[-/ ]${MONTH}[-/ ](?<year>\d{4})[: ]${CLOCK}${ZONE}`,
  // Java's own logging.
  String.raw`\b${MONTH} (?<day>\d\d?),? (?<year>\d{4}),? ${CLOCK}${ZONE}`,
  // `date` in a script, and Apache's errors.
  String.raw`\b${MONTH} +(?<day>\d\d?) ${CLOCK}${ZONE}(?: [a-z]{2,4}t)? (?<year>20\d\d)\b`,
  // syslog, where the next word is a host's name and no zone.
  String.raw`\b${MONTH} +(?<day>\d\d?) ${CLOCK}`,
  // With dots, the day comes first in every country.
  String.raw`(?<day>\d\d)\.(?<month>\d\d)\.(?<year>\d{4}),? ${CLOCK}${ZONE}`,
  // Kubernetes and other users of glog.
  String.raw`(?<=^[IWEF])(?<month>[01]\d)(?<day>[0-3]\d) ${CLOCK}`,
].map((spelling) => new RegExp(spelling, "i"));

const LEVEL = "trace|debug|info|notice|warn(?:ing)?|err(?:or)?|crit(?:ical)?|fatal|severe|log|[diwef]";
/** The fields that formats put before a line's time. */
const HEADER = new RegExp(
  [
    // Levels, weekdays, bracketed fields and process ids, such as "INFO [main] " or "1:M ".
    String
      .raw`^(?:(?:(?:${LEVEL}|mon|tue|wed|thu|fri|sat|sun)\b|\[[^\]]*\]|<\d+>\d?|\d+:[MSCX])[ ,:|-]*)*[[(]?(?:[a-z]{3},? )?$|^[IWEF]$`,
    // An access log's client and user, Compose's service, and logfmt's key.
    String.raw`^(?:\S+ ){3,4}\[$|^\S+ +\| \[?$|^(?:\w+=\S* )*(?:time|ts|t|timestamp)="?$`,
  ].join("|"),
  "i",
);
/** What comes before a date that is a value, as in SQL or a dump of some data. */
const VALUE = /^\s|['"<>=,(] ?$/;
const JSON_TIME_KEYS = ["@timestamp", "timestamp", "time", "ts", "@t", "t", "asctime", "datetime", "date", "StartUTC"];
// A date after this many characters is more likely to be part of the message.
const PREFIX_CHARS = 120;
const CLOCK_SKEW_MS = 300_000;

/** When a log's line was written, if it says. A time with no zone is in that of the log's machine. */
export function stampOf(line: string, clock: Clock): Stamp | undefined {
  const fields = line.startsWith("{") ? parseObject(line) : undefined;
  if (fields) return stampOfJson(fields, clock);
  // Java, among others, puts no-break spaces into a time.
  const text = line.slice(0, PREFIX_CHARS).replace(/[\u00a0\u202f]/g, " ");
  const [, digits] = /^(?:\[|type=\w+ msg=audit\()?(1\d{9}(?:\d{3}){0,3})\b/.exec(text) ?? [];
  if (digits) return { time: Number(digits.padEnd(13, "0").slice(0, 13)), inText: false };
  const first = firstDate(text);
  const before = first && text.slice(0, first.index);
  if (before === undefined || (!HEADER.test(before) && VALUE.test(before))) return undefined;
  const time = momentOf(first!.groups!, clock);
  return time ? { time, inText: !HEADER.test(before) } : undefined;
}

function firstDate(text: string): RegExpExecArray | undefined {
  if (!/\d:\d\d/.test(text)) return undefined;
  let first: RegExpExecArray | undefined;
  for (const spelling of SPELLINGS) {
    const match = spelling.exec(text);
    if (match && match.index < (first?.index ?? Infinity)) first = match;
    if (first?.index === 0) break;
  }
  return first;
}

function parseObject(line: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Only a top-level field counts. A nested `time` is part of the message. */
function stampOfJson(fields: Record<string, unknown>, clock: Clock): Stamp | undefined {
  const byLowerCase = new Map(Object.entries(fields).map(([key, value]) => [key.toLowerCase(), value]));
  for (const key of JSON_TIME_KEYS) {
    const field = byLowerCase.get(key.toLowerCase());
    // MongoDB wraps its time.
    const value = isRecord(field) ? field.$date : field;
    const stamp = typeof value === "string" || typeof value === "number" ? stampOf(String(value), clock) : undefined;
    if (stamp) return { time: stamp.time, inText: false };
  }
  return undefined;
}

function momentOf(parts: Record<string, string | undefined>, clock: Clock): number | undefined {
  const { year, month = "", day = "", hour = "", minute, second = "00", half, zone } = parts;
  const pad = (number: string | number): string => String(number).padStart(2, "0");
  const hours = half ? Number(hour) % 12 + (half.toLowerCase() === "pm" ? 12 : 0) : hour;
  const rest = `${pad(MONTHS.indexOf(month.toLowerCase()) + 1 || month)}-${pad(day)}T${pad(hours)}:${minute}:${second}`;
  const inYear = (year: string | number): number => inZone(`${year}-${rest}`, zone, clock);
  if (year) return inYear(year) || undefined;
  // syslog gives no year, and December's lines are still there in January.
  const thisYear = new Date(clock.now + DAY_MS).getUTCFullYear();
  return [thisYear, thisYear - 1].map(inYear).find((time) => time <= clock.now + DAY_MS);
}

function inZone(dateAndTime: string, zone: string | undefined, clock: Clock): number {
  if (zone === undefined && clock.isLocal) return Date.parse(dateAndTime);
  const moments = momentsIn(zone === undefined || zone === clock.zone.name ? clock.zone.offset : zone, dateAndTime);
  // Of the zones that share a name, take the one that makes the line newest, so that no fresh line is left out.
  const past = moments.filter((time) => time <= clock.now + CLOCK_SKEW_MS);
  return past.length > 0 ? Math.max(...past) : moments.at(-1) ?? NaN;
}

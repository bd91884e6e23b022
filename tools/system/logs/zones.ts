// The names that logs give to time zones.
import { isoZone } from "#base/parse_time.ts";

/** The abbreviations of each offset from UTC. Some, such as CST and IST, stand for several. */
const ABBREVIATIONS: Record<string, string> = {
  "-10:00": "HST",
  "-09:00": "AKST HDT",
  "-08:00": "PST AKDT",
  "-07:00": "MST PDT",
  "-06:00": "CST MDT",
  "-05:00": "EST CDT COT PET",
  "-04:00": "AST EDT CLT",
  "-03:30": "NST",
  "-03:00": "ADT BRT ART CLST",
  "-02:30": "NDT",
  "+00:00": "Z UT UTC GMT WET",
  "+01:00": "CET MEZ MET BST IST WEST WAT",
  "+02:00": "CEST MESZ MEST EET SAST CAT IST",
  "+03:00": "EEST MSK EAT IDT TRT",
  "+04:00": "GST",
  "+05:00": "PKT",
  "+05:30": "IST",
  "+05:45": "NPT",
  "+07:00": "WIB ICT",
  "+08:00": "CST HKT SGT AWST PHT MYT WITA",
  "+09:00": "JST KST WIT",
  "+09:30": "ACST",
  "+10:00": "AEST",
  "+10:30": "ACDT",
  "+11:00": "AEDT",
  "+12:00": "NZST",
  "+13:00": "NZDT",
};

const OFFSETS = Map.groupBy(
  Object.entries(ABBREVIATIONS).flatMap(([offset, names]) => names.split(" ").map((name) => ({ name, offset }))),
  ({ name }) => name,
);

/** Matches an offset, an abbreviation, or a name such as Europe/Berlin. */
export const ZONE_PATTERN: string = String.raw`(?:(?:UTC|GMT)?[+-]\d\d(?::?\d\d)?|(?:UTC|GMT)[+-]\d|` +
  String.raw`(?:Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific|Etc|US)/[\w/-]+|${
    [...OFFSETS.keys()].join("|")
  })\b`;

/** The moments that a date and a time, as in "2025-03-14T09:30:00", may mean in a zone. */
export function momentsIn(zone: string, dateAndTime: string): number[] {
  if (zone.includes("/")) {
    try {
      return [Temporal.PlainDateTime.from(dateAndTime).toZonedDateTime(zone).epochMilliseconds];
    } catch {
      return [];
    }
  }
  const numeric = zone.replace(/^(UTC|GMT)/i, "").replace(/^([+-])(\d)$/, (_, sign, hours) => `${sign}0${hours}`);
  const offsets = OFFSETS.get(zone.toUpperCase())?.map(({ offset }) => offset) ?? [isoZone(numeric)];
  return offsets.map((offset) => Date.parse(dateAndTime + offset));
}

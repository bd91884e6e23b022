// The names that logrotate, newsyslog, Python, Log4j and lumberjack give to a log's older parts.
import { parse } from "node:path";

const COMPRESSED = /\.(gz|zst|xz|bz2|lz4)$/;
const NUMBERED = /^\.(\d{1,4})$/;
const DATED = /^[-._](\d{4}-?\d\d[-\dT_.]*)$/;

/** Where a rotated file comes among the others: a higher number is older, and a later date is newer. */
export type Rotation = { number: number } | { date: string };

/** How the name of each rotated part of a log starts. */
export function rotationPrefix(log: string): string {
  return parse(log).name;
}

/** The place of a file among the rotated parts of a log, or undefined if it is not one. Both are bare names. */
export function rotationOf(log: string, file: string): Rotation | undefined {
  const plain = file.replace(COMPRESSED, "");
  if (file !== log && (plain === log || plain === `${log}.old`)) return { number: 0 };
  const { name, ext } = parse(log);
  // app.log.1 and app.log-20250314, or app.1.log and app-2025-03-14.log.
  const atEnd = plain.startsWith(log) ? plain.slice(log.length) : undefined;
  const inside = ext && plain.startsWith(name) && plain.endsWith(ext) ? plain.slice(name.length, -ext.length) : "";
  const [, number] = NUMBERED.exec(atEnd ?? inside) ?? [];
  const [, date] = DATED.exec(atEnd ?? inside) ?? [];
  if (number) return { number: Number(number) };
  return date ? { date } : undefined;
}

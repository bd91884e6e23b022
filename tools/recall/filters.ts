import { join } from "node:path";
import { ToolError } from "#base/errors.ts";
import { suggest } from "#base/nearest.ts";
import { parseTime } from "#base/parse_time.ts";
import { absolutePath, isInside } from "#base/paths.ts";
import type { Condition } from "#engines/search/keywords.ts";
import { fold } from "#engines/search/terms.ts";
import { dateIn, dayOf } from "./note/dates.ts";
import { tagKey } from "./note/parse.ts";
import { propertyLabel } from "./note/properties.ts";
import { having, type Notes } from "./notes.ts";

/** The arguments that narrow a search. */
export interface Filters {
  tag?: string;
  folder?: string;
  property?: string;
  since?: string;
  until?: string;
}

// Trimming every character but the slash leaves a path's folder.
const FOLDER = "rtrim(path, replace(path, '/', ''))";

/** The conditions that the filters set. A tag, folder or key that no note has is an error, and not an empty answer. */
export function conditionsFor({ tag, folder, property, since, until }: Filters, notes: Notes): Condition[] {
  return [
    ...tag ? tag.split(",").map((one) => tagged(tagKey(one), notes)) : [],
    ...folder ? [filed(folder, notes)] : [],
    ...property ? [withProperty(property, notes)] : [],
    ...since ? [dated(">=", spanOf(since, "since")[0])] : [],
    ...until ? [dated("<=", spanOf(until, "until")[1])] : [],
  ];
}

function tagged(tag: string, { collection: { database } }: Notes): Condition {
  // A tag includes those nested in it.
  const ids = "SELECT id FROM labels WHERE kind = 'tag' AND value >= ? AND value < ? AND (value = ? OR value > ?)";
  const values = [tag, `${tag}0`, tag, `${tag}/`];
  if (database.value(ids, ...values)) return [`id IN (${ids})`, ...values];
  const tags = database.column<string>("SELECT DISTINCT value FROM labels WHERE kind = 'tag'");
  throw new ToolError("not_found", `No note has the tag "${tag}"`, suggest(tag, tags));
}

/** "status=done", "status: done", or "status" for any value. */
function withProperty(typed: string, { collection: { database } }: Notes): Condition {
  const [key, value] = typed.split(/\s*[=:]+\s*(.*)/s);
  const keys = database.column<string>(
    "SELECT DISTINCT value FROM labels WHERE kind = 'property' AND NOT instr(value, '=')",
  );
  if (keys.includes(propertyLabel(key))) {
    return having("property", propertyLabel(key, value?.replace(/^(["'])(.*)\1$/, "$2") || undefined));
  }
  throw new ToolError("not_found", `No note has the property "${key}"`, suggest(key, keys));
}

/** A folder is named by its path, or by the last parts of that in any letter case. */
function filed(typed: string, notes: Notes): Condition {
  const { database, folders: roots } = notes.collection;
  const folders = database.column<string>(`SELECT DISTINCT ${FOLDER} FROM documents`);
  const places = roots.map((root) => absolutePath(typed.replace(/^~(?=\/|$)/, notes.context.settings.home), root));
  const exact = folders.filter((folder) => places.some((place) => isInside(folder, place)));
  const wanted = fold(join("/", typed, "/"));
  const found = exact.length
    ? exact
    : folders.filter((folder) =>
      fold(`/${notes.shortPath(folder)}`).includes(wanted) ||
      roots.some((root) => isInside(folder, root) && fold(`${root}/`).endsWith(wanted))
    );
  if (found.length) return [`${FOLDER} IN (SELECT value FROM json_each(?))`, JSON.stringify(found)];
  const names = folders.map((folder) => notes.shortPath(folder).slice(0, -1)).filter(Boolean);
  throw new ToolError("not_found", `No note is in a folder "${typed}"`, suggest(typed, names));
}

function dated(operator: ">=" | "<=", day: string): Condition {
  const edge = new Date(`${day}T${operator === ">=" ? "00:00:00" : "23:59:59.999"}`).getTime();
  return [`iif(date IS NULL, modified ${operator} ?, date ${operator} ?)`, edge, day];
}

/** The first and last day of a year, a month or a day. */
function spanOf(typed: string, argument: string): [string, string] {
  const text = typed.trim();
  if (/^\d{4}$/.test(text)) return [`${text}-01-01`, `${text}-12-31`];
  const written = /^\d{9}/.test(text) ? undefined : dateIn(text);
  const day = written && "date" in written ? written.date : dayOf(parseTime(text, argument));
  if (!/^(\d{4}-\d\d|\p{L}+\W+\d{4})$/u.test(text)) return [day, day];
  return [day, dayOf(new Date(Number(day.slice(0, 4)), Number(day.slice(5, 7)), 0))];
}

import { basename } from "node:path";
import { shorten } from "#base/format.ts";
import { fileKey } from "./note/links.ts";
import type { Listed, Notes } from "./notes.ts";

/** A place in a note. */
export interface Place {
  note: Listed;
  line: number;
}

const QUOTE_CHARS = 200;

/** The notes that a note links to, each once, and the names that lead nowhere. */
export function linksFrom(from: Listed, notes: Notes): { found: Listed[]; unresolved: string[] } {
  const ends = from.links.map(([target]) => notes.follow(target, from) ?? target);
  return {
    found: [...new Set(ends.filter((end) => typeof end === "object"))].filter(({ id }) => id !== from.id),
    unresolved: ends.filter((end) => typeof end === "string"),
  };
}

/** Where other notes first link to a note, or to a name that has none. */
export function linksTo(end: Listed | string, notes: Notes): Place[] {
  const names = typeof end === "string"
    ? [end]
    : [...namesOf(end), basename(end.path), ...end.path.split("/").slice(-2, -1)];
  const keys = new Set(names.map(fileKey));
  const sources = new Set([...keys].flatMap((key) => notes.labelled("link", key)));
  return [...sources].flatMap((note) => {
    const link = note.links.find(([target]) =>
      keys.has(fileKey(target)) && (typeof end === "string" || notes.follow(target, note)?.id === end.id)
    );
    return link && note !== end ? { note, line: link[1] } : [];
  });
}

/** What a note is called in prose. */
export function namesOf({ title, aliases }: Listed): string[] {
  return [title, ...aliases];
}

/** A line as evidence. An item of a list in front matter means nothing without its key. */
export function quote({ note, line }: Place, notes: Notes): string {
  const lines = notes.collection.textOf(note.path).split("\n", line);
  const text = lines.at(-1)!.trim();
  const key = line <= note.headLines && text.startsWith("-") ? lines.findLast((above) => /^\w.*:/.test(above)) : "";
  return shorten(key ? `${key.trim()} ${text.slice(1).trim()}` : text, QUOTE_CHARS);
}

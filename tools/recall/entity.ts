import { shorten } from "#base/format.ts";
import { plainText } from "#engines/markdown/outline.ts";
import { hasPhrase } from "#engines/search/query.ts";
import { isAside } from "./format.ts";
import { linksFrom, linksTo, type Place, quote } from "./links.ts";
import type { Note } from "./note/parse.ts";
import { bareName, type Listed, type Notes, onlyOne } from "./notes.ts";
import { People } from "./people.ts";
import { Search } from "./search.ts";

/** A line of another note that refers to an entity. */
export interface Reference {
  path: string;
  title: string;
  line: number;
  snippet: string;
}

/** What the notes say of a name. */
export interface Entity {
  path: string | null;
  title: string;
  aliases: string[];
  properties: Record<string, unknown>;
  summary: string;
  links: { path: string; title: string }[];
  unresolved: string[];
  backlinks: Place[];
  /** Notes that have the name, but no link. */
  mentions: Reference[];
}

const SUMMARY_CHARS = 500;
const MAX_MENTIONS = { withNote: 5, without: 20 };

/** Gathers what is known of a name, which need not have a note. */
export function entityCalled(typed: string, notes: Notes): Entity {
  const note = notes.find(typed) ?? onlyOne(typed, new People(notes).called(bareName(typed)));
  const title = note?.title ?? bareName(typed);
  const backlinks = linksTo(note ?? title, notes).filter(({ note }) => !isAside(note))
    .sort((a, b) => (b.note.date ?? "").localeCompare(a.note.date ?? ""));
  const known = new Set([note, ...backlinks.map((place) => place.note)]);
  const mentions = mentionsOf(title, known, notes).take(note ? MAX_MENTIONS.withNote : MAX_MENTIONS.without).toArray();
  if (!note && backlinks.length + mentions.length === 0) throw notes.missing(typed);
  const parsed = note && notes.parse(note);
  const { found = [], unresolved = [] } = note ? linksFrom(note, notes) : {};
  return {
    path: note?.path ?? null,
    title,
    aliases: note?.aliases ?? [],
    properties: parsed?.properties ?? {},
    summary: parsed ? summaryOf(parsed) : "",
    links: found.map(({ path, title }) => ({ path, title })),
    unresolved,
    backlinks,
    mentions,
  };
}

/** A place, as a result gives it. */
export function referenceAt(place: Place, notes: Notes): Reference {
  return { path: place.note.path, title: place.note.title, line: place.line, snippet: quote(place, notes) };
}

function* mentionsOf(name: string, known: Set<Listed | undefined>, notes: Notes): Generator<Reference> {
  const search = new Search(notes, `"${name.replaceAll('"', " ")}"`);
  for (const { note } of search.about([], 100).filter(({ note }) => !known.has(note))) {
    const lines = notes.collection.textOf(note.path).split("\n");
    const index = lines.findIndex((text) => hasPhrase(text, name));
    if (index >= 0) {
      yield { path: note.path, title: note.title, line: index + 1, snippet: search.snippet(lines[index].trim()) };
    }
  }
}

function summaryOf({ prose, headLines }: Note): string {
  const text = prose.slice(headLines, headLines + 200).join("\n").replace(/%%[^%]*%%/g, "");
  const lines = text.split("\n").filter((line) => !/^\s*(#+ |!\[|[-=|:\s]*$)/.test(line));
  return shorten(plainText(lines.join(" ").slice(0, SUMMARY_CHARS * 4)), SUMMARY_CHARS);
}

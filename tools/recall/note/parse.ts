import { basename, dirname, relative } from "node:path";
import { shorten } from "#base/format.ts";
import { isInside } from "#base/paths.ts";
import { type Outline, outlineOf, plainText } from "#engines/markdown/outline.ts";
import { fold } from "#engines/search/terms.ts";
import { dateIn } from "./dates.ts";
import { type Field, fieldsOf } from "./fields.ts";
import { frontMatterOf, strayTags } from "./front_matter.ts";
import { definitionsIn, linksIn, NOTE_EXTENSION } from "./links.ts";

/** A note, read. */
export interface Note extends Outline {
  path: string;
  /** The file's name without its extension, or its folder's for a README or an index. */
  name: string;
  /** The folders from the notes folder, itself included, down to the file. */
  folders: string[];
  lines: string[];
  /** The number of lines before the text: those of the front matter, and of a title that follows it. */
  headLines: number;
  title: string;
  aliases: string[];
  tags: string[];
  properties: Record<string, unknown>;
  fields: Field[];
  links: { target: string; line: number }[];
  definitions: Map<string, string>;
  date?: string;
  problem?: string;
}

const TAG = /(?<=^|\s)#((?=[\d/_-]{0,20}\p{L})[\p{L}\p{N}/_-]+)/gu;
const DATE_KEYS = [
  /^(date|decision date|decided( on| at)?|date decided)$/,
  /^(created( at| on)?|(date created|creation date|created date)|published( at| on)?|pub date|day|start|timestamp)$/,
];
const LATER_DATE_KEYS = /^((last |date )?(updated|modified)( at| on)?|lastmod)$/;
const SECTION_NAMES =
  /^(status|context|summary|overview|introduction|notes|tasks|to-?do|agenda|background|text elements|excalidraw data)$/i;
const HEAD_LINES = 25;

/** Reads a note. `roots` are the notes folders. */
export function parseNote(path: string, text: string, roots: string[]): Note {
  const lines = text.split("\n");
  const front = frontMatterOf(lines);
  const outline = outlineOf(lines, front.lineCount);
  const fields = fieldsOf(lines, front, outline);
  const root = roots.find((folder) => isInside(path, folder)) ?? dirname(path);
  const folders = relative(dirname(root), dirname(path)).split("/");
  const file = basename(path).replace(NOTE_EXTENSION, "");
  const name = /^(readme|_?index)$/i.test(file) && folders.length > 1 ? folders.at(-1)! : file;
  const property = (keys: RegExp): string[] =>
    fields.filter(({ key, place }) => place === "property" && keys.test(key))
      .flatMap(({ values }) => values.map(({ text }) => text));

  // A heading further down names a section, and not the note.
  const [first] = outline.headings;
  const above = outline.prose.slice(0, (first?.line ?? 1) - 1).filter(Boolean);
  const isTitle = first && (first.level === 1 || /^(adr|decision)?\W*\d/i.test(first.text) && /\d/.test(name)) &&
    above.every((line) => /^\W|:/.test(line)) && above.length < 6 && !SECTION_NAMES.test(first.text);
  const heading = isTitle ? plainText(first.text) : "";
  const title = shorten(plainText(property(/^title$/)[0] ?? "") || heading || name, 400);

  const definitions = definitionsIn(outline.prose);
  const written = [
    ...fields.flatMap(({ place, values }) => place === "property" ? values : []),
    ...outline.prose.map((text, index) => ({ text, line: index + 1 })),
  ];
  const isList = (key: string): boolean => Array.isArray(front.properties[key]);
  const aliases = property(/^(alias|aliases|aka)$/)
    .flatMap((alias) => isList("aliases") || isList("alias") ? alias : alias.split(","));
  const { date, ambiguous } = dateOf(fields, [name, `${folders.slice(1).join("/")}/${file}`], heading, front.lineCount);
  return {
    ...outline,
    ...{ path, name, folders, lines, title, fields, definitions, date, properties: front.properties },
    headLines: heading && fold(heading) === fold(title) && above.length === 0 ? first.line : front.lineCount,
    aliases: aliases.map(plainText).filter(Boolean),
    tags: [
      ...property(/^tags?$/).flatMap((tags) => plainText(tags).split(isList("tags") ? "," : /[,\s]+/)),
      ...strayTags(lines, outline),
      ...outline.prose.flatMap((line) => line.includes("#") && line.match(TAG) || []),
    ].map(tagKey).filter(Boolean),
    links: written.flatMap(({ text, line }) =>
      linksIn(text, definitions).flatMap(({ target }) => target ? { target, line } : [])
    ),
    problem: front.problem ??
      (ambiguous && `its date ${ambiguous} could have the day or the month first; write the year first`),
  };
}

/** A tag as it is compared. */
export function tagKey(tag: string): string {
  return fold(tag).trim().replace(/^#/, "");
}

function dateOf(
  fields: Field[],
  names: string[],
  heading: string,
  start: number,
): { date?: string; ambiguous?: string } {
  const valuesOf = (keys: RegExp, inFront: boolean): string[] =>
    fields.filter(({ key, place }) => keys.test(key) && inFront === (place === "property"))
      .flatMap(({ values }) => values.slice(0, 1)).filter(({ line }) => line <= start + HEAD_LINES).map(({ text }) =>
        text
      );
  const sources = [
    ...DATE_KEYS.flatMap((keys) => valuesOf(keys, true)),
    ...valuesOf(DATE_KEYS[0], false),
    ...names,
    ...valuesOf(DATE_KEYS[1], false),
    heading.length < 80 ? heading : "",
    ...[true, false].flatMap((inFront) => valuesOf(LATER_DATE_KEYS, inFront)),
  ];
  const found = sources.flatMap((text) => dateIn(text) ?? []);
  return found.find((written) => "date" in written) ?? found[0] ?? {};
}

/** The values of the properties that say what kind of note this is, and its tags. */
export function kindsOf({ fields, tags }: Note): string[] {
  const kinds = fields.filter(({ key, place }) =>
    /^(type|kind|category|categories|class|note type|layout|is a)$/.test(key) && place !== "heading"
  );
  return [...kinds.flatMap(({ values }) => values.map(({ text }) => fold(plainText(text)))), ...tags]
    .flatMap((kind) => kind.split("/"));
}

/** A folder's name less any number or sign that only sorts it, such as "people" for "03 - People". */
export function folderKey(name: string): string {
  return fold(name).replace(/^\P{L}+/u, "").replace(/[-_ ]+/g, " ");
}

/** Whether a note is a form for other notes. */
export function isTemplate({ name, folders, title }: Note): boolean {
  const form = /^((m?adr|decision|record|rfc|short|long|full|minimal|bare|nygard|n{3,}|x{3,}) ?)*$/;
  const [before, after] = folderKey(name).replace(/\./g, " ").split(/ ?\b(?:template|skeleton)\b ?/);
  const isNamedSo = after !== undefined && (form.test(before) && form.test(after) || !/\d/.test(name) && !after);
  return isNamedSo || folders.slice(1).some((folder) => /^templates?$/.test(folderKey(folder))) ||
    /^(adr[-_ ]?)?(n{3,}|x{3,}|y{4}-?mm)/i.test(name) ||
    /^(adr\W*)?[\dnx]*[.:\s-]*(\{.*\}|\[(short )?title.*\]|<%.*%>)$/i.test(title);
}

/** Whether a note is the losing side of a conflict, as Dropbox, Nextcloud, Obsidian Sync and Syncthing name one. */
export function isConflictedCopy({ name }: Note): boolean {
  return /\([^()]*conflicted copy[^()]*\)$|\.sync-conflict-\d{8}/i.test(name);
}

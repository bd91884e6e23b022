// Which files besides notes are indexed, and what the index keeps of each page.

import { basename, dirname, extname, relative } from "node:path";
import { unescape } from "node:querystring";
import { isInside } from "#base/paths.ts";
import type { Context } from "#sdk";
import { Collection } from "#engines/search/collection.ts";
import type { Entry, Format } from "#engines/search/format.ts";
import { fileOfPart } from "#engines/search/parts.ts";
import type { Selector } from "#engines/search/walk.ts";
import { type Facts, NOTES } from "../format.ts";
import { dateIn } from "../note/dates.ts";
import { fileKey } from "../note/links.ts";
import type { Settings } from "../settings.ts";
import type { Part } from "./contents.ts";

const DOCUMENT =
  /\.(pdf|doc[xm]?|dot[xm]|xls[xm]?|xlt[xm]|ppt[xm]?|pps[xm]|potx|od[tspg]|ot[tsp]|rtf|epub|eml|msg|x?html|htm|csv|tsv|canvas)$/i;
const PICTURE = /\.(png|jpe?g|gif|webp|bmp|tiff?|hei[cf]|avif)$/i;
/** Word and Excel keep such a file beside one that is open. */
const OWNER_FILE = /\/~\$[^/]*$/;
const EMBED =
  /!\[\[([^\]|#\\\n]{1,300})|!\[[^\]\n]{0,300}\]\(<?((?:[^()>"\n]|\([^()\n]{0,99}\)){1,500})|<img\s[^>]{0,300}?src=["']([^"']{1,500})/g;
/** A heading, or a short line in bold or in capitals, which is how many documents write one. */
const HEADING = /^(?:#{1,6} (.{1,200})|\*\*([^*\n]{1,100})\*\*|(\p{Lu}[\p{Lu}\d ,.&’-]{7,100})(?:\(.{1,80}\))?)$/gmu;

/** Notes, and the documents and pictures beside them. */
export const NOTES_AND_DOCUMENTS: Format = {
  ...NOTES,
  hasParts,
  selector: (context, folders) => withDocuments(NOTES.selector(context, folders)),
  read(path, text, folders) {
    const entry = NOTES.read(path, text, folders);
    if ("labels" in entry) { for (const name of picturesIn(text)) entry.labels.push(["embed", name]); }
    return entry;
  },
  passages: (path, text, folders) => NOTES.passages(fileOfPart(path), text, folders),
};

/** The index that these settings ask for. */
export function collectionOf(context: Context<Settings>): Collection {
  const { documents, folders } = context.settings;
  return Collection.of(documents ? NOTES_AND_DOCUMENTS : NOTES, folders, context);
}

export function isPicture(path: string): boolean {
  return PICTURE.test(path);
}

/** A file's name without its extension. */
export function nameOf(path: string): string {
  return basename(path, extname(path));
}

/** The folders between a notes folder and a file. */
export function foldersOf(path: string, roots: string[]): string[] {
  return relative(roots.find((root) => isInside(path, root))!, dirname(path)).split("/").filter(Boolean);
}

/** The headings in a part's text. */
export function headingsIn(text: string): string[] {
  return [...text.matchAll(HEADING)].map(([, marked, bold, capitals]) => marked ?? bold ?? capitals);
}

/** What is indexed of one part of a document. */
export function entryOf({ text, page, place }: Part, path: string, roots: string[]): Entry {
  const title = nameOf(path);
  const written = dateIn(title);
  return {
    title,
    keys: [...foldersOf(path, roots), place?.replace(/^(sheet|slide|chapter|card) \d+/, ""), ...headingsIn(text)]
      .join("\n"),
    body: text,
    facts: { title, aliases: [], links: [], headLines: 0, kind: "document", page, place } satisfies Facts,
    labels: [],
    date: written && "date" in written ? written.date : undefined,
  };
}

function hasParts(path: string): boolean {
  return DOCUMENT.test(path) || PICTURE.test(path);
}

/** A document is wanted wherever a folder of its name would be: not if it is hidden, excluded or secret. */
function withDocuments(notes: Selector): Selector {
  return {
    wants: (path, kind) =>
      kind === "file" && hasParts(path)
        ? !OWNER_FILE.test(path) && notes.wants(path, "folder")
        : notes.wants(path, kind),
    holdsRules: notes.holdsRules,
    ruleFolder: notes.ruleFolder,
  };
}

/** The names of the pictures that a note shows. */
function picturesIn(text: string): string[] {
  if (!text.includes("![") && !text.includes("<img")) return [];
  return [...text.matchAll(EMBED)].map(([, wiki, inline, html]) => (wiki ?? unescape(inline ?? html)).trim())
    .filter((target) => isPicture(target) && !/^https?:/i.test(target)).map(fileKey);
}

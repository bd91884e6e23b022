import { Buffer as NodeBuffer } from "node:buffer";
import type { Buffer, PDFDocument, PDFObject, PDFPage } from "mupdf";
import { borrow } from "#engines/mupdf.ts";

/** How deep a tree of fields, bookmarks or forms is followed. Only a loop or a trap goes deeper. */
export const MAX_DEPTH = 100;

/** A document's catalog. */
export function catalogOf(document: PDFDocument): PDFObject {
  return document.getTrailer().get("Root");
}

/** The dictionary of each page. */
export function pageObjects(document: PDFDocument): PDFObject[] {
  return Array.from({ length: document.countPages() }, (_, index) => document.findPage(index));
}

/** The members of an array; none for anything else. */
export function itemsOf(array: PDFObject): PDFObject[] {
  return Array.from({ length: array.length }, (_, index) => array.get(index));
}

/** The entries of a dictionary; none for anything else. */
export function entriesOf(dictionary: PDFObject): [string, PDFObject][] {
  const entries: [string, PDFObject][] = [];
  if (dictionary.isDictionary()) dictionary.forEach((value, key) => entries.push([String(key), value]));
  return entries;
}

/** The members of an array, or the one object that stands in its place. */
export function oneOrMany(object: PDFObject): PDFObject[] {
  return object.isArray() ? itemsOf(object) : object.isNull() ? [] : [object];
}

/** An object as the file would spell it, less any stream, with the numbers of the objects that it refers to. */
export interface Source {
  object: PDFObject;
  number: number;
  text: string;
  isStream: boolean;
  references: number[];
}

/** The objects that are in use. Searching their text is many times faster than looking into each. */
export function sourcesOf(document: PDFDocument): Source[] {
  const count = document.countObjects();
  const referencesIn = (text: string): number[] =>
    Array.from(text.matchAll(/(?<!\d)(\d+) \d+ R/g), ([, number]) => Number(number))
      .filter((number) => number > 0 && number < count);
  const numbers = new Set(referencesIn(document.getTrailer().toString()));
  const sources: Source[] = [];
  for (const number of numbers) {
    const object = document.newIndirect(number);
    const text = object.resolve().toString(true, true);
    const references = referencesIn(text);
    for (const next of references) numbers.add(next);
    sources.push({ object, number, text, isStream: object.isStream(), references });
  }
  return sources;
}

/** The keys and values of a name tree or a number tree. */
export function treeEntries(root: PDFObject, leaves: "Names" | "Nums"): [PDFObject, PDFObject][] {
  const entries: [PDFObject, PDFObject][] = [];
  walk([root], (node) => {
    const pairs = itemsOf(node.get(leaves));
    for (let index = 0; index + 1 < pairs.length; index += 2) entries.push([pairs[index], pairs[index + 1]]);
    return itemsOf(node.get("Kids"));
  });
  return entries;
}

/** Visits objects depth first, and then those that `visit` returns, each once even where the file has a loop. */
export function walk(roots: PDFObject[], visit: (object: PDFObject) => PDFObject[]): void {
  const seen = new Set<number>();
  const waiting = roots.toReversed();
  for (let object = waiting.pop(); object; object = waiting.pop()) {
    const number = object.asIndirect();
    if (seen.has(number)) continue;
    if (number) seen.add(number);
    for (const next of visit(object).toReversed()) waiting.push(next);
  }
}

/** Copies a buffer out of MuPDF's memory, and frees it. */
export function takeBytes(buffer: Buffer): Uint8Array<ArrayBuffer> {
  return borrow(buffer, () => buffer.asUint8Array().slice());
}

/** A stream's decoded bytes, one to a character; nothing for another object. */
export function streamText(stream: PDFObject): string {
  return stream.isStream() ? binaryText(takeBytes(stream.readStream())) : "";
}

/** Bytes as text, one to a character. */
function binaryText(bytes: Uint8Array): string {
  return NodeBuffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
}

/** The bytes that `binaryText` made a text from. */
export function binaryBytes(text: string): Uint8Array {
  return NodeBuffer.from(text, "latin1");
}

/** Runs work on a page, counted from 0, and frees the page with the annotations that were loaded from it. */
export function withPage<Result>(document: PDFDocument, index: number, work: (page: PDFPage) => Result): Result {
  const page = document.loadPage(index);
  try {
    return work(page);
  } finally {
    for (const annotation of [...page._annots ?? [], ...page._widgets ?? []]) annotation.destroy();
    page.destroy();
  }
}

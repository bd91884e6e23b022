// Terms in a file's own syntax: its names, and the insides of fonts and profiles. Only long terms of several words are
// looked for there, since a short one turns up by chance, and a single word may be part of the format.
import { Buffer } from "node:buffer";
import type { PDFDocument, PDFObject } from "mupdf";
import { sourcesOf } from "#engines/pdf/objects.ts";
import type { Targets } from "./targets.ts";

const FEWEST_LETTERS = 8;
const NAME = /\/[^\0\s()<>[\]{}/%]+/g;

/** Finds the terms of several words among any bytes, one to a character, in Latin-1, UTF-8 and UTF-16. */
export class Phrases {
  #all: { target: number; expression: RegExp }[];

  constructor({ terms, wholeWords }: Targets) {
    this.#all = terms.flatMap((term, target) => {
      const words = term.normalize().split(/[\s_-]+/).filter(Boolean);
      if (words.length < 2 || words.join("").length < FEWEST_LETTERS) return [];
      const source = words.map((word) => [...word].map(encoded).join("\\0?")).join("\\0?(?:[ _-]|#20)\\0?");
      const bounded = wholeWords ? `(?<![a-z\\d]\\0?)${source}(?!\\0?[a-z\\d])` : source;
      return [{ target, expression: new RegExp(bounded, "gi") }];
    });
  }

  get isEmpty(): boolean {
    return this.#all.length === 0;
  }

  /** The target of a phrase that the bytes hold. */
  firstIn(bytes: string): number | undefined {
    return this.#all.find(({ expression }) => bytes.search(expression) >= 0)?.target;
  }

  /** Bytes with each phrase overwritten. A font's tables are found by their offsets, so the length stays. */
  overwritten(bytes: string): string {
    return this.#replaced(bytes, (phrase) => phrase.replace(/[^\0]/g, "x"));
  }

  /** Drawing instructions with the names that `renameIn` gives. */
  renamedInContent(content: string): string {
    return this.firstIn(content) === undefined ? content : content.replace(NAME, (name) => this.#renamed(name));
  }

  /** Renames the styles, fonts, pictures and the like that are named after a phrase, alike in every object. */
  renameIn(document: PDFDocument): void {
    const visit = (holder: PDFObject): void => {
      const entries: [string | number, PDFObject][] = [];
      holder.forEach((value, key) => entries.push([key, value]));
      for (const [key, value] of entries) {
        const newKey = typeof key === "string" ? this.#renamed(key) : key;
        const name = value.isName() ? this.#renamed(value.asName()) : value.asName();
        if (!value.isIndirect()) visit(value);
        if (newKey !== key) holder.delete(key);
        if (name !== value.asName()) holder.put(newKey, document.newName(name));
        else if (newKey !== key) holder.put(newKey, value);
      }
    };
    if (this.isEmpty) return;
    for (const { object, text } of sourcesOf(document)) if (this.firstIn(text) !== undefined) visit(object);
  }

  #renamed(name: string): string {
    return this.#replaced(name, () => "Redacted");
  }

  #replaced(bytes: string, replacement: (phrase: string) => string): string {
    return this.#all.reduce((text, { expression }) => text.replace(expression, replacement), bytes);
  }
}

/** An expression for a letter's bytes, less any zero. */
function encoded(letter: string): string {
  const forms = (["utf8", "utf16le"] as const).map((encoding) =>
    [...Buffer.from(letter, encoding)].filter(Boolean).map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join(
      "",
    )
  );
  return `(?:${[...new Set(forms)].join("|")})`;
}

import type { PDFObject } from "mupdf";
import { MAX_DEPTH } from "#engines/pdf/objects.ts";
import { UniqueNames } from "../unique_names.ts";

// ISO 32000-1, section 14.8.4.
const STANDARD_TYPES = new Set(
  `Document Part Art Sect Div BlockQuote Caption TOC TOCI Index NonStruct Private P H H1 H2 H3 H4 H5 H6 L LI Lbl LBody
  Table TR TH TD THead TBody TFoot Span Quote Note Reference BibEntry Code Link Annot Ruby RB RT RP Warichu WT WP
  Figure Formula Form`.split(/\s+/),
);

/** The standard type that a document's role map gives a tag's type. One that it does not map stays as it is. */
export function standardType(type: string, roleMap: PDFObject): string {
  for (let step = 0; step < MAX_DEPTH && !STANDARD_TYPES.has(type); step++) {
    if (!roleMap.isDictionary() || !roleMap.get(type).isName()) break;
    type = roleMap.get(type).asName();
  }
  return type;
}

/** The role map of a joined document. Two files may give one custom type different meanings. */
export class JoinedRoles {
  /** The standard type of each custom one that is in use. */
  readonly map = new Map<string, string>();
  #names = new UniqueNames();
  #byMeaning = new Map<string, string>();

  /** The name that a type has in the joined document. */
  nameOf(type: string, meaning: string): string {
    if (STANDARD_TYPES.has(type)) return type;
    const key = JSON.stringify([type, meaning]);
    if (!this.#byMeaning.has(key)) {
      const name = this.#names.claim([type]).get(type)!;
      this.#byMeaning.set(key, name);
      if (meaning !== type) this.map.set(name, meaning);
    }
    return this.#byMeaning.get(key)!;
  }
}

// Addresses, ticket numbers, versions and error codes, which mean nothing with their parts in another order.

import { proseTerms } from "#engines/search/terms.ts";

const TOKEN = /\b[\da-f]{1,4}(?:::?[\da-f]{1,4}){2,7}\b|#\d+\b|[a-z\d]+(?:[-._@]+[a-z\d]+){0,12}/gi;
const SHAPES = [
  /\d\.\d/, // 192.168.1.20, v2.4
  /:/, // 3c:22:fb:01:9a:7e, fe80::1:2
  /^#\d/, // #1423
  /^[a-z]{2,}-\d\d+$/i, // OPS-12
  /\d-\d+-\d|\d{3}-\d{3}/, // 2025-03-14, 555-0100
  /^(?!fy\d)(?=.*[a-z]).*\d{3}(?!\d*(s|st|nd|rd|th)$)/i, // E4012, 0x80070005, CVE-2024-3094
  /^\d{5,}$/,
  /[_@]/, // ERR_CONNECTION_RESET, ana@example.com
  /^[\w-]{2,}(\.[\w-]+)*\.[a-z]{2,}$/, // nas.example.com, backup.sh
];
/** "ADR-7" by itself asks for that record. In a sentence, "top-5" or "interleukin-2" is a word like the others. */
const NUMBERED_NAME = /^[a-z]{2,}-\d$/i;
const BRIEF_WORDS = 5;

/** The identifiers in a text, less any "www." or the "v" of a version. */
export function identifiersIn(text: string): string[] {
  const tokens = (text.match(TOKEN) ?? []).filter((token) => token.length <= 100);
  const isBrief = tokens.length <= BRIEF_WORDS;
  const identifiers = tokens.filter((token) =>
    SHAPES.some((shape) => shape.test(token)) || isBrief && NUMBERED_NAME.test(token)
  );
  return [...new Set(identifiers.map((token) => token.replace(/^(www\.|v(?=\d+\.\d)|#)/i, "")))];
}

/** An identifier as one word. A web address is indexed so, since its parts are no topic of the note. */
export function joined(identifier: string): string {
  return identifier.replace(/[^a-z\d]/gi, "");
}

/** An identifier that a query asks for. */
export class Identifier {
  /** The runs of terms that a note with this identifier can have in the index. */
  readonly forms: string[];
  #whole: RegExp;

  constructor(readonly text: string) {
    const isVersion = /^\d+\.\d/.test(text);
    const spellings = [text, joined(text), ...isVersion ? [`v${text}`] : []];
    this.forms = [...new Set(spellings.map(proseTerms))];
    // 1.2.3 is not in 10.1.2.3 or 1.2.3.4, but a sentence may end after it.
    const before = `(?<![a-z\\d_]|\\d\\.)${isVersion ? "v?" : ""}`;
    this.#whole = new RegExp(`${before}${text.replaceAll(".", "\\.")}(?![a-z\\d_]|\\.\\d)`, "i");
  }

  isIn(text: string): boolean {
    return this.#whole.test(text);
  }
}

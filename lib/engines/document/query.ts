import { ToolError } from "#base/errors.ts";

/** The words and "quoted phrases" to look for, whatever their case, accents and spacing. */
export class Query {
  #terms: { typed: string; pattern: RegExp; isSeen: boolean }[];

  constructor(query: string) {
    this.#terms = (query.match(/["“][^"“”]+["”]|\S+/g) ?? []).filter(folded)
      .map((typed) => ({ typed: typed.replace(/["“”]/g, ""), pattern: patternOf(folded(typed)), isSeen: false }));
    if (this.#terms.length === 0) {
      throw new ToolError("invalid_input", `"query" has no words`, "Give the words to look for, or leave it out");
    }
  }

  /** Whether a text has every term. */
  matches(text: string): boolean {
    const plain = folded(text);
    const found = this.#terms.filter(({ pattern }) => pattern.test(plain));
    for (const term of found) term.isSeen = true;
    return found.length === this.#terms.length;
  }

  /** The terms that have not been found in any text so far. */
  get missing(): string[] {
    return this.#terms.filter(({ isSeen }) => !isSeen).map(({ typed }) => typed);
  }
}

/** A number must match as a whole: 12 does not match 2012. */
function patternOf(term: string): RegExp {
  return new RegExp(`${/^\d/.test(term) ? "(?<!\\d)" : ""}${RegExp.escape(term)}${/\d$/.test(term) ? "(?!\\d)" : ""}`);
}

function folded(text: string): string {
  return text.normalize("NFKD").toLowerCase().replaceAll("ß", "ss")
    .replace(/\p{M}|['’]|(?<=\d),(?=\d{3})/gu, "")
    .replace(/(?<!\d)\.|\.(?!\d)|[^\p{L}\p{N}.+#%$€£]/gu, " ")
    .replace(/ +/g, " ").trim();
}

/** A word, a number or a punctuation mark. */
export interface Token {
  /** As it is written, with one space after it if any follows. */
  text: string;
  /** A normalized form, which is equal however formats and fonts spell the token. */
  key: string;
}

/** Scripts that put no space between words are compared a character at a time. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const LETTER = String.raw`[[\p{L}\p{M}\p{Nd}]--[${UNSPACED}]]`;
/** "1,000.50" and "party's" are one word each. Dot leaders and blanks to write on have no fixed length. */
const TOKEN = new RegExp(
  String.raw`((?:\. ?){4,}|_{2,}|${LETTER}+(?:(?:['’](?=\p{L})|(?<=\d)[.,](?=\d))${LETTER}+)*|\S)(\s*)`,
  "gv",
);
const BULLET = /^\s*[•◦▪■‣●○·\uf0a7\uf0b7]\s/;
const INVISIBLE = /[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g;

/** The tokens of a paragraph. Their texts, joined, are the paragraph with its spaces tidied and one at its end. */
export function tokensOf(paragraph: string): Token[] {
  const text = `${paragraph.normalize("NFC").replace(INVISIBLE, "").replace(BULLET, "")} `;
  return [...text.matchAll(TOKEN)].map(([, word, space]) => ({
    text: space ? `${word.trim()} ` : word,
    key: keyOf(word),
  }));
}

/** The text of some tokens. */
export function textOf(tokens: Token[]): string {
  return tokens.map(({ text }) => text).join("");
}

function keyOf(word: string): string {
  if (/^(\. ?){4}/.test(word)) return "....";
  if (word.startsWith("__")) return "__";
  return word.normalize("NFKC").replace(/[‘’‚]/g, "'").replace(/[“”„]/g, '"').replace(/[‐‑‒–—−]/g, "-");
}

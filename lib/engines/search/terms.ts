import { stem } from "porter2";

/** Turns text into search terms, each followed by a space. Line breaks are kept, so a term's line can be found. */
export type Analyzer = (text: string) => string;

const UNSPACED = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}ー]+)/u;
const WORD_PARTS = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\p{N}+/gu;
const PLAIN_LETTERS: Record<string, string> = { ß: "ss", ø: "o", ł: "l", đ: "d", æ: "ae", œ: "oe", ı: "i", ς: "σ" };
const MAX_TERM_LENGTH = 64;
const MAX_REMEMBERED = 200_000;

// A question asks "what did I buy?" of a note that says "bought", and no stemmer joins the two.
const IRREGULAR = formsOf(
  `begin began begun, break broke broken, bring brought, build built, buy bought, catch caught, child children, ` +
    `choose chose chosen, come came, draw drew drawn, drink drank, drive drove driven, eat ate eaten, feel felt, ` +
    `find found, fly flew flown, forget forgot forgotten, get got gotten, give gave given, go went gone, ` +
    `grow grew grown, hear heard, hide hid hidden, hold held, keep kept, know knew known, lose lost, make made, ` +
    `meet met, mouse mice, pay paid, run ran, say said, see seen, sell sold, send sent, sing sang sung, sleep slept, ` +
    `speak spoke spoken, spend spent, steal stole stolen, swim swam, take took taken, teach taught, tell told, ` +
    `think thought, throw threw thrown, wear wore worn, woman women, write wrote written, index indices`,
);

// Code abbreviates what a question spells out.
const SPELLED_OUT = formsOf(
  `address addr, application app apps, argument arg args, attribute attr attrs, authenticate auth authn, buffer buf, ` +
    `certificate cert certs, command cmd, configure config configs cfg conf, connection conn conns, context ctx, ` +
    `database db, delete del, dependency dep deps, destination dst dest, directory dir dirs, environment env, ` +
    `error err errs, exception exc, expression expr, function func fn, initialize init, index idx, message msg msgs, ` +
    `option opt opts, package pkg, parameter param params, register registration, repository repo repos, request req, ` +
    `response resp, resolve resolution, source src, statement stmt, synchronous sync, asynchronous async, ` +
    `temporary tmp temp, transaction tx txn, utility util utils`,
);

/** From "base form form, base form", the base of each form. */
function formsOf(list: string): Map<string, string> {
  const families = list.split(", ").map((forms) => forms.split(" "));
  return new Map(families.flatMap(([base, ...others]) => others.map((form) => [form, base])));
}

/** A text in lower case and without accents, for comparing names and phrases. */
export function fold(text: string): string {
  if (!/[^ -~]/.test(text)) return text.toLowerCase();
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize("NFC").toLowerCase()
    .replace(/[ßøłđæœıς]/g, (letter) => PLAIN_LETTERS[letter]);
}

/** The terms of prose: stems of words, and each character and pair of characters in scripts that have no spaces. */
export const proseTerms: Analyzer = analyzer(/[\p{L}\p{N}\p{M}]+(?:(?:\+\+|#)(?![\p{L}\p{N}]))?|\n/gu, wordTerms);

/** The terms of code: the parts of each identifier, each pair of neighbouring parts, and the whole. */
export const codeTerms: Analyzer = analyzer(/[\p{L}\p{N}\p{M}_]+|\n/gu, (identifier) => {
  const parts = partsOf(identifier);
  if (UNSPACED.test(identifier)) return parts.flatMap(wordTerms);
  const pairs = parts.slice(1).map((part, index) => parts[index] + part);
  return [
    ...parts.map((part) => SPELLED_OUT.get(part.toLowerCase()) ?? part),
    ...pairs,
    ...parts.length > 2 ? [parts.join("")] : [],
  ].flatMap(wordTerms);
});

/** The words in `camelCase`, `snake_case` or `HTTPServer`. */
export function partsOf(identifier: string): string[] {
  return identifier.slice(0, 2 * MAX_TERM_LENGTH).match(WORD_PARTS) ?? [];
}

/** An analyzer's output as a list. */
export function listOf(terms: string): string[] {
  return terms.match(/\S+/g) ?? [];
}

function wordTerms(word: string): string[] {
  // Folding can make punctuation, as it does of "½".
  const folded = fold(word).replace(/[^\p{L}\p{N}\p{M}+#]/gu, "");
  return folded.split(UNSPACED).flatMap((run, index) => {
    if (index % 2 === 0) return run ? stem(IRREGULAR.get(run) ?? run.slice(0, MAX_TERM_LENGTH)) : [];
    return [...run].flatMap((character, place, all) => place ? [all[place - 1] + character, character] : character);
  });
}

function analyzer(words: RegExp, termsOf: (word: string) => string[]): Analyzer {
  const remembered = new Map<string, string>();
  return (text) => {
    if (remembered.size > MAX_REMEMBERED) remembered.clear();
    // Adding to a string would make a chain of pieces, which takes several times the memory.
    const all = [" "];
    for (const word of text.match(words) ?? []) {
      let terms = remembered.get(word);
      if (terms === undefined) {
        terms = word === "\n" ? "\n " : termsOf(word).map((term) => `${term} `).join("");
        // A slice of a text keeps the whole text alive, and a clone does not.
        remembered.set(
          word.length > 12 ? structuredClone(word) : word,
          word.length > 12 ? structuredClone(terms) : terms,
        );
      }
      all.push(terms);
    }
    return all.join("");
  };
}

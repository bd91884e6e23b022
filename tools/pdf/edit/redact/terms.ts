import { ToolError } from "#base/errors.ts";
import { RIGHT_TO_LEFT } from "#engines/document/direction.ts";

/** Where a term was found: from the piece `first` to the piece `last`. */
export interface Match {
  term: number;
  first: number;
  last: number;
  insideWord: boolean;
}

/** The part of a term before or after its character `cut`, where a page may have ended. */
export interface Half extends Match {
  side: "before" | "after";
  cut: number;
  isRespaced: boolean;
}

/** Text reduced to what counts. For each character of `key`: its piece, and whether a gap or a hyphen came before. */
interface Folded {
  key: string;
  pieces: number[];
  gaps: Gap[];
}

/** A hyphen at a line's end may or may not part two words. */
type Gap = "none" | "gap" | "either";

/** What stands where a term stood. */
export const BLOT = "███";

/** Footnotes and a footer may follow a page's text, and a header may come before it: at most this many lines. */
const [FOOT_LINES, HEAD_LINES] = [15, 6];
/** A shorter term is not cut with no hyphen or space, and two page numbers could spell it. */
const CUT_ANYWHERE = 8;

// Accents are ignored, since some files draw them as characters of their own.
const IGNORED = /[\p{M}\p{Sk}\p{Default_Ignorable_Code_Point}\u02c6\u02c7]/u;
const DASH = /[\p{Pd}\u2212]/u;
const SOFT_HYPHEN = "\u00ad";
const SPACE = /[\s_\0]/;
const LETTER = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}]/u;
const SAME: Record<string, string> = {
  "‘": "'",
  "’": "'",
  "ʼ": "'",
  "“": '"',
  "”": '"',
  "ß": "ss",
  "ς": "σ",
  "ı": "i",
};
const MISREAD: Record<string, string> = { 0: "o", 1: "l", i: "l", "|": "l", "!": "l", 5: "s", 8: "b", ",": "." };

const plainForms = new Map<string, string[]>();

/** Finds terms whatever their case, accents, spacing and line breaks. */
export class Terms {
  #exact: (Folded & { term: number })[];
  #loose: (Folded & { term: number })[];

  constructor(readonly given: string[], readonly wholeWords = false) {
    const spellings = (isLoose: boolean) =>
      given.flatMap((text, term) => {
        // A page holds right-to-left text in the order in which it is drawn.
        const orders = RIGHT_TO_LEFT.test(text) ? [[...text], [...text].reverse()] : [[...text]];
        return orders.map((letters) => ({ ...fold(letters, isLoose), term }));
      });
    [this.#exact, this.#loose] = [spellings(false), spellings(true)];
    const empty = this.#exact.find(({ key }) => !key);
    if (empty) {
      const happened = `Term ${empty.term + 1} has nothing to look for`;
      throw new ToolError("invalid_input", happened, "Give each as text, with more than spaces and dashes");
    }
  }

  /** The matches in pieces of text. With `isLoose`, characters that OCR confuses count as one. */
  find(pieces: string[], isLoose = false): Match[] {
    const text = fold(pieces, isLoose);
    const matches: Match[] = [];
    for (const { key, gaps, term } of isLoose ? this.#loose : this.#exact) {
      for (let at = text.key.indexOf(key); at >= 0; at = text.key.indexOf(key, at + 1)) {
        const insideWord = !partsAt(text, at) || !partsAt(text, at + key.length);
        // "Ann" is in "A n n", but not in "an new".
        if (insideWord && (this.wholeWords || differInGaps(gaps, text, at))) continue;
        matches.push({ term, first: text.pieces[at], last: text.pieces[at + key.length - 1], insideWord });
      }
    }
    return matches;
  }

  /** The starts of terms that end one of a page's last lines, and the ends that start one of its first. */
  halves(pieces: string[], isLoose = false): Half[] {
    // The mark gives the last line an end like the others', with its hyphen.
    const all = [...pieces, "\n¶"];
    const text = fold(all, isLoose);
    const breaks = text.pieces.flatMap((piece, at) =>
      at > 0 && all.slice(text.pieces[at - 1] + 1, piece + 1).some((between) => between[0] === "\n") ? [at] : []
    );
    const [ends, starts] = [breaks.slice(-FOOT_LINES - 1), [0, ...breaks.slice(0, -1).slice(0, HEAD_LINES)]];
    const halves: Half[] = [];
    for (const { key, gaps, term } of isLoose ? this.#loose : this.#exact) {
      for (let cut = 1; cut < key.length; cut++) {
        const [head, rest] = [key.slice(0, cut), key.slice(cut)];
        for (const end of ends.filter((end) => text.key.endsWith(head, end))) {
          if (gaps[cut] === "none" && text.gaps[end] !== "either" && key.length < CUT_ANYWHERE) continue;
          const at = end - cut;
          const place = { first: text.pieces[at], last: text.pieces[end - 1], insideWord: !partsAt(text, at) };
          halves.push({
            ...place,
            term,
            cut,
            side: "before",
            isRespaced: differInGaps(gaps.slice(0, cut + 1), text, at),
          });
        }
        for (const at of starts.filter((at) => text.key.startsWith(rest, at) && at + rest.length < text.key.length)) {
          const end = at + rest.length;
          const place = { first: text.pieces[at], last: text.pieces[end - 1], insideWord: !partsAt(text, end) };
          halves.push({ ...place, term, cut, side: "after", isRespaced: differInGaps(gaps.slice(cut), text, at) });
        }
      }
    }
    return halves;
  }

  /** A text with a blot in place of each term, and the matches. */
  blot(text: string): { text: string; matches: Match[] } {
    const pieces = [...text];
    const matches = this.find(pieces);
    for (const { first, last } of matches) pieces.fill("", first, last + 1);
    for (const { first } of matches) pieces[first] = BLOT;
    return { text: pieces.join(""), matches };
  }
}

/** Whether one word ends, or another starts, before a character. */
function partsAt({ key, gaps }: Folded, at: number): boolean {
  return gaps[at] !== "none" || !LETTER.test(key[at - 1] ?? "") || !LETTER.test(key[at] ?? "");
}

/** Whether a text has other gaps than a term that starts at `at`. */
function differInGaps(gaps: Gap[], text: Folded, at: number): boolean {
  return gaps.some((gap, n) => n > 0 && ![gap, "either"].includes(text.gaps[at + n]));
}

function fold(pieces: string[], isLoose: boolean): Folded {
  const folded: Folded = { key: "", pieces: [], gaps: [] };
  let gap: Gap = "none";
  let afterDash = false;
  for (let index = 0; index < pieces.length; index++) {
    for (const character of pieces[index]) {
      for (const unit of plainForm(character)) {
        if (unit === "-" || unit === SOFT_HYPHEN) {
          gap = unit === "-" ? "gap" : "either";
          afterDash = true;
        } else if (unit === " " || unit === "\n") {
          gap = gap === "either" || afterDash && unit === "\n" ? "either" : "gap";
        } else {
          folded.key += isLoose ? MISREAD[unit] ?? unit : unit;
          folded.pieces.push(index);
          folded.gaps.push(gap);
          gap = "none";
          afterDash = false;
        }
      }
    }
  }
  return folded;
}

/** The code units that a character counts as. Working them out for each glyph took most of a search's time. */
function plainForm(character: string): string[] {
  let units = plainForms.get(character);
  if (units) return units;
  const letters = [...IGNORED.test(character) ? character : character.normalize("NFKD").toLowerCase()];
  units = letters.map((letter) => {
    if (letter === SOFT_HYPHEN) return letter;
    if (SPACE.test(letter)) return /[\r\n]/.test(letter) ? "\n" : " ";
    return DASH.test(letter) ? "-" : IGNORED.test(letter) ? "" : SAME[letter] ?? letter;
  }).join("").split("");
  plainForms.set(character, units);
  return units;
}

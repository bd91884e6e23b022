import { distance } from "fastest-levenshtein";
import { ToolError } from "#base/errors.ts";
import { RIGHT_TO_LEFT } from "#engines/document/direction.ts";

/** Where a term or a pattern was found: from the piece `first` to the piece `last`. */
export interface Match {
  /** Its place among the terms, which the patterns follow. */
  target: number;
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

/** Where a text comes from. */
export interface Source {
  /** Characters that OCR confuses count as one. */
  isOcr?: boolean;
  /** Its lines were put together by a guess, so a short term must be spaced as it was given. */
  isRearranged?: boolean;
}

/** Text reduced to what counts. For each character of `key`: its piece, and whether a gap or a hyphen came before. */
interface Folded {
  key: string;
  pieces: number[];
  gaps: Gap[];
}

type Spelling = Folded & { target: number };

/** A hyphen at a line's end may or may not part two words. */
type Gap = "none" | "gap" | "either";

/** Stands between texts that no match may join. */
export const BARRIER = "\uffff";

/** Footnotes and a footer may follow a page's text, and a header may come before it: at most this many lines. */
const [FOOT_LINES, HEAD_LINES] = [15, 6];
/** A shorter term is not cut with no hyphen or space, and two page numbers could spell it. */
const CUT_ANYWHERE = 8;
const SHORTEST_NEAR = 5;
const CHARACTERS_PER_MISREAD = 4;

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
  #exact: Spelling[];
  #loose: Spelling[];

  constructor(given: string[], readonly wholeWords = false) {
    const spellings = (isOcr: boolean) =>
      given.flatMap((text, target) => {
        // A page holds right-to-left text in the order in which it is drawn.
        const orders = RIGHT_TO_LEFT.test(text) ? [[...text], [...text].reverse()] : [[...text]];
        return orders.map((letters) => ({ ...fold(letters, isOcr), target }));
      });
    [this.#exact, this.#loose] = [spellings(false), spellings(true)];
    const empty = this.#exact.find(({ key }) => !key);
    if (empty) {
      const happened = `Term ${empty.target + 1} has nothing to look for`;
      throw new ToolError("invalid_input", happened, "Give each as text, with more than spaces and dashes");
    }
  }

  /** The matches in pieces of text. */
  find(pieces: string[], { isOcr = false, isRearranged = false }: Source = {}): Match[] {
    const spellings = isOcr ? this.#loose : this.#exact;
    if (spellings.length === 0) return [];
    const text = fold(pieces, isOcr);
    const matches: Match[] = [];
    for (const { key, gaps, target } of spellings) {
      for (let at = text.key.indexOf(key); at >= 0; at = text.key.indexOf(key, at + 1)) {
        const insideWord = !partsAt(text, at) || !partsAt(text, at + key.length);
        if (insideWord && this.wholeWords) continue;
        // "Ann" is in "A n n", but not in "an new". Nor is "1234" in a cell with "12" above one with "34".
        const needsOwnGaps = insideWord || isRearranged && key.length < CUT_ANYWHERE;
        if (needsOwnGaps && differInGaps(gaps, text, at)) continue;
        matches.push({ target, first: text.pieces[at], last: text.pieces[at + key.length - 1], insideWord });
      }
    }
    return matches;
  }

  /** The runs of whole words that OCR read as almost a term. `isSure` says whether it was sure of a piece. */
  near(pieces: string[], isSure: (piece: number) => boolean): Match[] {
    const text = fold(pieces, true);
    const edges = [...Array(text.key.length + 1).keys()].filter((at) => partsAt(text, at));
    const matches: Match[] = [];
    for (const { key, target } of this.#loose) {
      const most = mostMisread(key.length, false);
      for (let from = 0; most > 0 && from < edges.length; from++) {
        for (let to = from + 1; edges[to] - edges[from] <= key.length + most; to++) {
          const read = text.key.slice(edges[from], edges[to]);
          if (read.length < key.length - most || read.includes(key) || read.includes(BARRIER)) continue;
          const within = text.pieces.slice(edges[from], edges[to]);
          if (distance(read, key) > mostMisread(key.length, within.every(isSure))) continue;
          matches.push({ target, first: within[0], last: within.at(-1)!, insideWord: false });
        }
      }
    }
    return matches;
  }

  /** The starts of terms that end a line or a cell at a page's foot, and the ends that start one at its head. */
  halves(pieces: string[], { isOcr = false }: Source = {}): Half[] {
    const spellings = isOcr ? this.#loose : this.#exact;
    const lineStarts = [...pieces.keys()].filter((index) => index === 0 || pieces[index][0] === "\n");
    const footStart = lineStarts.at(-FOOT_LINES - 1) ?? 0;
    // The barrier gives the last line an end like the others', with its hyphen.
    const foot = foldWithBreaks([...pieces.slice(footStart), `\n${BARRIER}`], isOcr);
    const head = foldWithBreaks(pieces.slice(0, lineStarts[HEAD_LINES + 1]), isOcr);
    const halves: Half[] = [];
    for (const { key, gaps, target } of spellings) {
      for (let cut = 1; cut < key.length; cut++) {
        const [start, rest] = [key.slice(0, cut), key.slice(cut)];
        for (const end of foot.breaks.filter((end) => foot.key.endsWith(start, end))) {
          if (gaps[cut] === "none" && foot.gaps[end] !== "either" && key.length < CUT_ANYWHERE) continue;
          const at = end - cut;
          const [first, last] = [footStart + foot.pieces[at], footStart + foot.pieces[end - 1]];
          const isRespaced = differInGaps(gaps.slice(0, cut + 1), foot, at);
          halves.push({ target, first, last, insideWord: !partsAt(foot, at), cut, side: "before", isRespaced });
        }
        for (const at of [0, ...head.breaks].filter((at) => head.key.startsWith(rest, at))) {
          const end = at + rest.length;
          const [first, last] = [head.pieces[at], head.pieces[end - 1]];
          const isRespaced = differInGaps(gaps.slice(cut), head, at);
          halves.push({ target, first, last, insideWord: !partsAt(head, end), cut, side: "after", isRespaced });
        }
      }
    }
    return halves;
  }
}

/** A text with one letter case and no accents or gaps, in which the characters that OCR confuses are the same. */
export function looseKey(text: string): string {
  return fold([text], true).key;
}

/** How many characters of a term OCR may have got wrong. Any short word is near to many others. */
function mostMisread(length: number, isSure: boolean): number {
  if (isSure) return length < CUT_ANYWHERE ? 0 : 1;
  return length < SHORTEST_NEAR ? 0 : Math.floor((length + 1) / CHARACTERS_PER_MISREAD);
}

/** `breaks` are the characters that start a line or a cell. */
function foldWithBreaks(pieces: string[], isLoose: boolean): Folded & { breaks: number[] } {
  const text = fold(pieces, isLoose);
  const breaks = [...text.pieces.keys()].filter((at) =>
    at > 0 && pieces.slice(text.pieces[at - 1] + 1, text.pieces[at] + 1).some((piece) => /^[\n\t]/.test(piece))
  );
  return { ...text, breaks };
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

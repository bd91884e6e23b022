// Finds words of another script among legible text. Tesseract gives Latin letters for them, often with a fair confidence.
// A word's confidence cannot tell them apart, since one unsure character lowers it as much, as in a URL or a name.
// The share of unsure characters can.
import { boxAround } from "#base/box.ts";
import { chunkBy } from "#base/lists.ts";
import { sum, weightedMedian } from "#base/statistics.ts";
import type { FoundLine, FoundWord } from "../engine.ts";
import { confidenceOf, lengthOf } from "../reading.ts";

type Word = Pick<FoundWord, "text" | "confidence" | "unsureShare">;

/** Words are foreign when they have this many characters, and this share of those is unsure. */
interface Threshold {
  characters: number;
  unsureShare: number;
}

/** Arabic, Hebrew, Chinese and most other scripts look nothing like the Latin alphabet. Worn print stays below this. */
const UNLIKE_LATIN: Threshold = { characters: 5, unsureShare: 0.45 };
/** Cyrillic and Greek share many letters with it, so they can be told from worn print only on a clear page. */
const LIKE_LATIN: Threshold = { characters: 15, unsureShare: 0.2 };
/** A line as short as a name needs more doubt. */
const SHORT_LIKE_LATIN: Threshold = { characters: 8, unsureShare: 0.33 };
/** Less doubt is enough for the jumble that their small letters give, such as "MockBa" for "Москва" or "py6" for "руб". */
const JUMBLED: Threshold = { characters: 10, unsureShare: 0.1 };
const JUMBLED_WORD = /\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}|^\p{L}{2,}[36]\p{L}*\P{L}?$/u;
const LEAST_JUMBLED = 0.25;
/** These mix cases too, and are hard to read in any print. */
const NOT_PROSE = {
  code: /[_=*\\]|^@|\p{L}[.(]\p{L}{2}|:\/\//u,
  // The capitals that are left out are those that small Cyrillic letters are read as.
  camelCase: /^\p{L}\p{Ll}*((?![BHKMT])\p{Lu}\p{Ll}{3,})+\P{L}*$/u,
  chemicalFormula: /^\p{Lu}\p{Ll}\p{Lu}{1,2}$/u,
};
/** This share of the text must be in words with an unsure character. A smudge or a chart's bar spoils only one word. */
const LEAST_SPREAD = 0.35;
/** The confidence of the usual line of a clear page, and of a word that is surely read. */
const CLEAR = 90;
/** Short words and capitals, such as "Ha" for "на" and "TOBAPOB" for "ТОВАРОВ", are often sure in any script. */
const TELLING_WORD = /\p{L}\p{Ll}{3}/u;

/** Whether most of a page's lines are read with ease. */
export function isClearPage(lines: Word[][]): boolean {
  return weightedMedian(lines, confidenceOf, lengthOf) >= CLEAR;
}

/** The runs of a line's words that are in a script that Tesseract was not reading. */
export function foreignRuns<Item extends Word>(words: Item[], { isClear }: { isClear: boolean }): Item[][] {
  const isRead = ({ text, confidence }: Word): boolean =>
    confidence >= CLEAR && TELLING_WORD.test(text) && !JUMBLED_WORD.test(text);
  const isMostlyRead = lengthOf(words.filter(isRead)) >= lengthOf(words) / 3;
  if (!isMostlyRead && areForeign(words, isClear)) return [words];
  // In a line that is otherwise read, a lone doubtful word is more often a rare name or a smudge.
  return chunkBy(words, (word, run) => !isRead(word) && !isRead(run[0]))
    .map((run) => withoutSureEnds(run))
    .filter((run) => run.length > 1 && areForeign(run, isClear));
}

/** A page's blocks without their foreign words. What is left of each run is an illegible line with no words. */
export function withoutForeignWords(blocks: FoundLine[][]): FoundLine[][] {
  const isClear = isClearPage(blocks.flat().map(({ words }) => words));
  const withheld: FoundLine[] = [];
  const rest = blocks.map((lines) =>
    lines.map((line) => {
      const runs = foreignRuns(line.words, { isClear });
      if (runs.length === 0) return line;
      const words = line.words.filter((word) => !runs.flat().includes(word));
      if (words.length === 0) return { ...line, words, isIllegible: true };
      withheld.push(...runs.map((run) => ({ box: boxAround(run), words: [], isIllegible: true })));
      return { ...line, words };
    })
  );
  return [...rest, withheld];
}

function areForeign(words: Word[], isClear: boolean): boolean {
  const spelled = words.filter(({ text }) => /\p{Script=Latin}/u.test(text));
  const prose = spelled.filter(({ text }) => !Object.values(NOT_PROSE).some((pattern) => pattern.test(text)));
  if (reaches(spelled, UNLIKE_LATIN)) return true;
  if (!isClear) return false;
  if (reaches(prose, SHORT_LIKE_LATIN)) return true;
  const jumbled = prose.filter(({ text }) => JUMBLED_WORD.test(text));
  return reaches(prose, lengthOf(jumbled) >= LEAST_JUMBLED * lengthOf(prose) ? JUMBLED : LIKE_LATIN);
}

function reaches(words: Word[], least: Threshold): boolean {
  const unsure = sum(words, ({ text, unsureShare = 0 }) => text.length * unsureShare);
  const affected = lengthOf(words.filter(({ unsureShare }) => unsureShare));
  const length = lengthOf(words);
  return length >= least.characters && unsure >= least.unsureShare * length && affected >= LEAST_SPREAD * length;
}

function withoutSureEnds<Item extends Word>(run: Item[]): Item[] {
  const isDoubted = ({ confidence }: Word): boolean => confidence < CLEAR;
  return run.slice(Math.max(run.findIndex(isDoubted), 0), run.findLastIndex(isDoubted) + 1);
}

// Tells reading from guessing. Tesseract gives Latin letters for any script, and is even sure of some short words.
import { sum } from "#base/statistics.ts";
import { crop, type Pixels } from "#engines/image/pixels.ts";
import { confidenceOf, lengthOf } from "../reading.ts";
import type { SheetWord } from "./read_row.ts";
import type { Measured } from "./segment/metrics.ts";

/** Fewer letters than this say too little. */
const FEWEST_LETTERS = 8;
/** A word of another script is seldom read with this confidence, unless it is short or a number. */
const [SURE, SHORTEST_WORD] = [80, 3];
/** Words are guesses when less of them than this is in sure words, and their confidence is lower than this. */
const [LEAST_SURE, GUESSED] = [0.3, 62];
/** Cyrillic and Greek read as a jumble of cases, such as "NOATBEPAUM TONbKO", with more confidence. */
const [JUMBLED, JUMBLED_SHARE, GUESSED_IF_JUMBLED] = [/\p{Ll}\p{Lu}/u, 0.3, 72];
/** Print stands on paper: this part of the box around it has less ink than this, out of 255. A photograph's has not. */
const [PAPER_SHARE, BARE] = [0.4, 16];

/** Whether some words are only guesses. */
export function areGuesses(words: SheetWord[]): boolean {
  const spelled = words.filter(({ text }) => !/^[\d\p{P}]+$/u.test(text) || text.length < SHORTEST_WORD);
  if (lengthOf(spelled) < lengthOf(words) / 2) return false;
  const shareOf = (test: (word: SheetWord) => boolean): number =>
    lengthOf(spelled.filter(test)) / (lengthOf(spelled) || 1);
  const sure = shareOf(({ text, confidence }) =>
    confidence >= SURE && text.length >= SHORTEST_WORD && !JUMBLED.test(text)
  );
  const isJumbled = shareOf(({ text }) => JUMBLED.test(text)) >= JUMBLED_SHARE;
  return sure <= LEAST_SURE && confidenceOf(spelled) < (isJumbled ? GUESSED_IF_JUMBLED : GUESSED);
}

/** Whether some rows look like print, and yet the words that were read in them are only guesses. */
export function areIllegible(rows: Measured[][], words: SheetWord[], ink: Pixels): boolean {
  const phrases = rows.flat();
  if (sum(phrases, ({ letters }) => letters.length) < FEWEST_LETTERS || !areGuesses(words)) return false;
  const around = phrases.map(({ box }) => crop(ink, box).data);
  const bare = sum(around, (data) => data.reduce((count, value) => count + Number(value < BARE), 0));
  return bare >= PAPER_SHARE * sum(around, ({ length }) => length);
}

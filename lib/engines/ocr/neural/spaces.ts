// Decides where the words of a line end. A space is seldom the recognizer's likeliest output, even where there is one.
import { chunkBy } from "#base/lists.ts";
import type { Character } from "./decode.ts";

/** The probability from which a space is put between two characters. */
const LIKELY_SPACE = { besidePunctuation: 0.03, inWideGap: 0.1, usually: 0.2, betweenLetters: 0.5 };
/** A gap in the ink is wide from this part of the text's height. */
const WIDE_GAP = 0.5;

/** The characters of each word. `columns` has the ink in each column of the line. */
export function splitAtSpaces(characters: Character[], columns: number[], textHeight: number): Character[][] {
  return chunkBy(characters, (next, word) => {
    const last = word.at(-1)!;
    const isWide = longestBlank(columns.slice(Math.floor(last.x), Math.ceil(next.x))) >= WIDE_GAP * textHeight;
    return next.spaceBefore <= spaceThreshold(last.text + next.text, isWide);
  });
}

function spaceThreshold(pair: string, isWideGap: boolean): number {
  if (/^[:,]\p{L}|[\p{L}#]:$/u.test(pair)) return LIKELY_SPACE.besidePunctuation;
  if (!/^[\p{L}\d]{2}$/u.test(pair)) return LIKELY_SPACE.usually;
  return isWideGap ? LIKELY_SPACE.inWideGap : LIKELY_SPACE.betweenLetters;
}

function longestBlank(columns: number[]): number {
  let [longest, current] = [0, 0];
  for (const ink of columns) {
    current = ink === 0 ? current + 1 : 0;
    longest = Math.max(longest, current);
  }
  return longest;
}

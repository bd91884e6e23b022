// A language's data writes only that language's letters. Accents in the ink that the text lacks show the wrong one.
import { centreX, covers, height, overlapX, width } from "#base/box.ts";
import { partition } from "#base/lists.ts";
import type { SheetWord } from "./read_row.ts";
import { baselineAt, type Measured, type Shape } from "./segment/metrics.ts";

// Sizes are in heights of a capital.
/** An accent is no speck, and hangs close above its letter. */
const [SMALLEST_ACCENT, WIDEST_GAP] = [1 / 11, 0.3];
const CAPITAL_ACCENT = 1 / 8;
/** Its letter is whole and stands on the baseline. Together they are about as high as a capital, or higher. */
const [LOWEST_LETTER, OFF_BASELINE, LOWEST_TOP] = [0.55, 0.12, 0.85];
/** The letters i and j are narrower than this, unless they have wide serifs or touch a neighbour. */
const STEM = 0.45;
/** Data that lacks ß writes a capital for it, in the middle of a word. */
const MISREAD_SHARP_S = /^\p{Lu}?\p{Ll}{2,}[BR](e[nr]?|ig\p{Ll}*)?[.,:]?$/u;
/** Letters with at most some punctuation around them. */
const PLAIN_WORD = /^\P{L}?\p{L}[\p{L}'-]+\P{L}{0,2}$/u;

/** How many of some words have an accent that their text does not show. */
export function lostAccents(words: SheetWord[]): number {
  return words.filter(hasLostAccent).length;
}

function hasLostAccent({ text, box, phrase }: SheetWord): boolean {
  if (MISREAD_SHARP_S.test(text)) return true;
  if (!PLAIN_WORD.test(text)) return false;
  const marked = phrase.letters.filter((letter) =>
    covers(box, centreX(letter), letter.bottom - 1) && phrase.marks.some((mark) => isAccentOf(letter, mark, phrase))
  );
  const [stems, wide] = partition(marked, (letter) => width(letter) < STEM * phrase.ascent);
  const written = text.normalize("NFD").match(/\p{M}/gu)?.length ?? 0;
  // An "ii" with no stems under its dots is a misread "ü".
  const dots = text.replace(/ii/g, "").match(/[ij]/g)?.length ?? 0;
  return wide.length > written + Math.max(dots - stems.length, 0);
}

function isAccentOf(letter: Shape, mark: Shape, phrase: Measured): boolean {
  const { ascent } = phrase;
  const gap = letter.top - mark.bottom;
  const isAbove = gap >= 0 && gap < WIDEST_GAP * ascent && overlapX(letter, mark) > 0.5 * width(mark);
  // Over capitals, specks and the dashes of a rule are common, so a mark there must be large and compact.
  const isCapital = height(letter) > LOWEST_TOP * ascent;
  const isStray = isCapital &&
    (mark.area < (CAPITAL_ACCENT * ascent) ** 2 || width(mark) > 3 * height(mark) || gap > 0.2 * ascent);
  return isAbove && !isStray && Math.min(width(mark), height(mark)) >= SMALLEST_ACCENT * ascent &&
    mark.strength > 0.6 * letter.strength && height(letter) >= LOWEST_LETTER * ascent &&
    letter.bottom - mark.top >= LOWEST_TOP * ascent &&
    Math.abs(letter.bottom - baselineAt(phrase, centreX(letter))) < OFF_BASELINE * ascent;
}

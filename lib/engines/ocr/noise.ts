// Specks, folds and pieces of drawings are read as a letter or a sign. This tells them from text, for either engine.
import type { FoundWord } from "./engine.ts";
import { confidenceOf } from "./reading.ts";

/** A line of nothing but scraps is noise under this confidence. A digit is never a scrap: it may be a table's cell. */
const SURE_SCRAPS = 60;
const SCRAP = /^[^\d\p{Lo}]{1,2}$/u;
/** A sign that stands alone among words is noise under this confidence. */
const SURE_SIGN = 30;
const SIGN = /^[^\p{L}\p{N}]+$/u;
/** A line of only these is a piece of a rule or a tick of a pen, however sure the engine is. */
const STROKE = /^[|\\'"`·]$/;

/** The words of a line that are text. */
export function withoutNoise(words: FoundWord[]): FoundWord[] {
  if (words.every(({ text }) => STROKE.test(text))) return [];
  if (words.every(({ text }) => SCRAP.test(text)) && confidenceOf(words) < SURE_SCRAPS) return [];
  return words.filter(({ text, confidence }) => confidence >= SURE_SIGN || !SIGN.test(text));
}

import { fraction, median } from "#base/statistics.ts";
import type { Word } from "../text/marks.ts";
import { phrasesOf } from "../text/phrases.ts";
import { inPixels, type Raster, shadesIn } from "./raster.ts";

/** Strokes that are this many times as thick as the page's usual ones, for their size, are bold. */
const BOLD = 1.24;

/** Marks the words whose strokes are thick as bold. */
export function withWeights(words: Word[], raster: Raster): Word[] {
  // Blur adds the same to every stroke, so small type looks heavier than it is.
  const weights = new Map(words.map((word) => [word, strokeOf(word, raster) / (word.size + 2)]));
  const isTelling = ({ text }: Word): boolean => /\p{L}{3}/u.test(text);
  const usual = median(words.filter(isTelling).map((word) => weights.get(word)!));
  const isHeavy = (word: Word, limit: number): boolean => {
    // Capitals are drawn with thicker strokes than small letters.
    const allowance = /\p{Ll}/u.test(word.text) ? 1 : 1.06;
    return weights.get(word)! > limit * allowance * usual;
  };
  return phrasesOf(words, []).flatMap((phrase) => {
    const judged = phrase.words.some(isTelling) ? phrase.words.filter(isTelling) : phrase.words;
    const whole = fraction(judged, (word) => isHeavy(word, BOLD)) >= 0.6 &&
      judged.every((word) => isHeavy(word, 0.88 * BOLD));
    return phrase.words.map((word) => ({ ...word, bold: whole || (isTelling(word) && isHeavy(word, 1.1 * BOLD)) }));
  });
}

/** The mean thickness of a word's strokes in points: twice their area over the length of their outline. */
function strokeOf({ box }: Word, raster: Raster): number {
  const { data, width } = raster;
  const { left, top, right, bottom } = inPixels(box, raster);
  const { paper, ink } = shadesIn(box, raster);
  if (paper === ink) return 0;
  const inked = (at: number): number => Math.min(Math.max((data[at] - paper) / (ink - paper), 0), 1);
  let [area, outline] = [0, 0];
  for (let y = top; y < bottom - 1; y++) {
    for (let at = y * width + left; at < y * width + right - 1; at++) {
      const here = inked(at);
      area += here;
      outline += Math.sqrt((inked(at + 1) - here) ** 2 + (inked(at + width) - here) ** 2);
    }
  }
  return 2 * area / (outline || 1) / raster.scale;
}

import { width } from "../geometry.ts";
import { runsOf, sum } from "../lists.ts";
import type { Word } from "../marks.ts";
import { inPixels, type Raster, shadesIn } from "./raster.ts";

/** In ems: no word has a gap this wide inside it. */
const WIDEST_GAP = 1.1;

/** Parts a word that OCR has run together across the white between two cells, such as "2" and ".35". */
export function partedAtGaps(word: Word, raster: Raster): Word[] {
  const letters = [...word.text];
  if (word.turned || width(word.box) < (0.45 * letters.length + WIDEST_GAP) * word.size) return [word];
  const { paper, ink } = shadesIn(word.box, raster);
  const [left, top, right, bottom] = inPixels(word.box, raster);
  const isInked = (x: number): boolean => {
    let count = 0;
    for (let y = top; y < bottom; y++) {
      count += Number((raster.data[y * raster.width + x] - paper) / (ink - paper) > 0.5);
    }
    // Ink from top to bottom is a rule.
    return count > 0 && count < 0.95 * (bottom - top);
  };
  const inked = Array.from({ length: right - left }, (_, step) => left + step).filter(isInked);
  const spans = runsOf(inked, (x, run) => x - run.at(-1)! < WIDEST_GAP * word.size * raster.scale)
    .map((run) => ({
      from: run[0] / raster.scale - 0.05 * word.size,
      to: (run.at(-1)! + 1) / raster.scale + 0.05 * word.size,
    }));
  if (spans.length < 2 || spans.length > letters.length) return [word];

  // Each part gets the letters whose middles would fall in it, were the parts pushed together.
  const roomOf = (letter: string): number => /[.,:;'il|!]/.test(letter) ? 0.5 : 1;
  const unit = sum(spans, ({ from, to }) => to - from) / sum(letters, roomOf);
  let room = 0;
  return spans.flatMap(({ from, to }) => {
    let text = "";
    for (room += to - from; letters.length > 0 && room > roomOf(letters[0]) * unit / 2; text += letters.shift()) {
      room -= roomOf(letters[0]) * unit;
    }
    return text ? [{ ...word, text, box: [from, word.box[1], to, word.box[3]] }] : [];
  });
}

import { width } from "#base/box.ts";
import { chunkBy } from "#base/lists.ts";
import { sum } from "#base/statistics.ts";
import type { Word } from "../text/marks.ts";
import { inPixels, type Raster, shadesIn } from "./raster.ts";
import { BEARING } from "./words.ts";

/** In ems: no word has a gap this wide inside it. */
const WIDEST_GAP = 1.1;
/** In ems: letters stand closer than this and words do not; and the most that a letter adds to a word. */
const LETTER_GAP = 0.17;
const LETTER = 0.9;

/** Widens a word's box over a first or last letter that OCR read, yet left out of it. */
export function fittedToInk(word: Word, raster: Raster): Word {
  if (word.turned) return word;
  const isInked = inkTest(word, raster);
  const { left, right } = inPixels(word.box, raster);
  const em = word.size * raster.scale;
  const edgeFrom = (start: number, way: 1 | -1): number => {
    let last = start - way * Math.round(BEARING * em);
    for (let x = last; way * (x - last) < LETTER_GAP * em; x += way) {
      // Ink that goes on and on is a neighbour, or no letter at all.
      if (way * (x - start) > LETTER * em) return start;
      if (isInked(x)) last = x;
    }
    return last + way * BEARING * em;
  };
  const [from, to] = [edgeFrom(left, -1), edgeFrom(right, 1)].map((x) => x / raster.scale);
  return { ...word, box: { ...word.box, left: from, right: to } };
}

/** Splits a word that OCR has run together across the white between two cells, such as "2" and ".35". */
export function partedAtGaps(word: Word, raster: Raster): Word[] {
  const letters = [...word.text];
  if (word.turned || width(word.box) < (0.45 * letters.length + WIDEST_GAP) * word.size) return [word];
  const { left, right } = inPixels(word.box, raster);
  const isInked = inkTest(word, raster);
  const inked = Array.from({ length: right - left }, (_, step) => left + step).filter(isInked);
  const spans = chunkBy(inked, (x, run) => x - run.at(-1)! < WIDEST_GAP * word.size * raster.scale)
    .map((run) => ({
      from: run[0] / raster.scale - BEARING * word.size,
      to: (run.at(-1)! + 1) / raster.scale + BEARING * word.size,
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
    return text ? [{ ...word, text, box: { ...word.box, left: from, right: to } }] : [];
  });
}

/** Tells whether a column of pixels has the ink of a letter in it, at a word's height. */
function inkTest({ box, baseline }: Word, raster: Raster): (x: number) => boolean {
  const { paper, ink } = shadesIn(box, raster);
  const { top, bottom } = inPixels(box, raster);
  const isInk = (x: number, y: number): boolean => (raster.data[y * raster.width + x] - paper) / (ink - paper) > 0.5;
  return (x) => {
    // Ink from top to bottom is a rule, and ink below the baseline may be an underline.
    if (isInk(x, top - 1) && isInk(x, bottom)) return false;
    for (let y = top; y < baseline * raster.scale; y++) if (isInk(x, y)) return true;
    return false;
  };
}

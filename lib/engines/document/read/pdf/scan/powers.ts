// Raised digits in a scan, such as a power or a footnote's mark. OCR misreads them, and puts them on the line.
import { type Box, boxAround, centreY, height, holds, mapEdges, width } from "#base/box.ts";
import { maxBy } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import type { Region } from "#engines/image/regions.ts";
import { withScriptsSpelled } from "../../../scripts.ts";
import type { Word } from "../text/marks.ts";
import type { Ink } from "./ink.ts";
import type { Raster } from "./raster.ts";

/** Raised characters, and the letter that they follow. All boxes are in pixels. */
export interface Power {
  base: Box;
  box: Box;
  digits: number;
  isNegative: boolean;
}

/** In points: the height of a letter that may have a power. */
const BASE_HEIGHT = { least: 3.5, most: 16 };
/** As fractions of the base's height: a raised digit's height, which a quotation mark or a degree sign does not reach. */
const DIGIT_HEIGHT = { least: 0.58, most: 1.05 };
/** Likewise: how far its foot is raised, which is more than the tail of a "p" or a "y" hangs down. */
const RISE = { least: 0.4, most: 0.9 };
/** Likewise: how far below the top a raised minus lies. A hyphen lies lower. */
const MINUS_DEPTH = 0.36;
/** Likewise: the widest gap before each character. */
const GAP = 0.35;
/** A digit is at most this many times as wide as it is tall, and a minus at least this many. */
const ASPECT = { digit: 0.9, minus: 1.6 };

/** The raised digits that end words on a page that is about upright. */
export function scannedPowers({ regions, raster: { scale } }: Ink): Power[] {
  const letters = regions.filter((region) =>
    height(region) <= BASE_HEIGHT.most * scale && width(region) <= 2 * BASE_HEIGHT.most * scale
  );
  const index = new SpatialIndex(letters.map((box) => ({ box })));
  return letters.filter((base) => height(base) >= BASE_HEIGHT.least * scale).flatMap((base) => {
    const size = height(base);
    const after = (last: Box): Region | undefined => {
      const near = index.meeting({
        ...base,
        left: last.right,
        right: last.right + GAP * size,
        top: base.top - size / 2,
      });
      return maxBy(
        near.map(({ box }) => box).filter(({ left }) => left >= last.right - 1 && left > last.left),
        ({ left }) => -left,
      );
    };
    const isMinus = (box: Box): boolean =>
      width(box) > ASPECT.minus * height(box) && width(box) < size && centreY(box) < base.top + MINUS_DEPTH * size;
    const isDigit = (box: Box): boolean => {
      const [tall, rise] = [height(box) / size, (base.bottom - box.bottom) / size];
      return tall > DIGIT_HEIGHT.least && tall < DIGIT_HEIGHT.most && rise > RISE.least && rise < RISE.most &&
        box.top < base.top && width(box) < ASPECT.digit * height(box);
    };
    const first = after(base);
    const raised = first && isMinus(first) ? [first] : [];
    const isNegative = raised.length > 0;
    for (let next = isNegative ? after(first!) : first; next && isDigit(next); next = after(next)) raised.push(next);
    const digits = raised.length - Number(isNegative);
    return digits > 0 ? [{ base, box: boxAround(raised.map((box) => ({ box }))), digits, isNegative }] : [];
  });
}

/** Moves raised digits down to the line, where OCR can read them. */
export function lowerPowers({ data, width }: Raster, powers: Power[], paper: number): void {
  for (const { base, box } of powers) {
    const drop = base.bottom - box.bottom;
    for (let y = box.bottom; y >= Math.max(box.top - 1, 0); y--) {
      const [start, end] = [y * width + box.left, y * width + box.right + 1];
      data.copyWithin(start + drop * width, start, end).fill(paper, start, end);
    }
  }
}

/** Raises the digits again in the words that OCR read, so that 10⁻⁷ does not read as 10-7. */
export function withPowers(words: Word[], powers: Power[], scale: number): Word[] {
  if (powers.length === 0) return words;
  const index = new SpatialIndex(powers.map((power) => ({ power, box: mapEdges(power.base, (edge) => edge / scale) })));
  return words.map((word) => {
    const power = index.meeting(word.box).findLast(({ box }) => holds(word.box, box))?.power;
    if (!power) return word;
    // After a letter, OCR takes a small 2 for a "z".
    const sign = power.isNegative ? "[-−–~]?" : "";
    const [, base, digits, rest] = new RegExp(`^(.+?)${sign}([\\dz]{${power.digits}})([.,;:)]*)$`).exec(word.text) ??
      [];
    if (!digits) return word;
    const [raised] = withScriptsSpelled([{
      text: (power.isNegative ? "-" : "") + digits.replaceAll("z", "2"),
      script: "super",
    }]);
    return { ...word, text: base + raised.text + rest };
  });
}

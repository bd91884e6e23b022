// Check boxes in a scan, which are found from their pixels, since OCR reads them as stray letters or not at all.
import { type Box, fractionInside, grow, height, holds, mapEdges, overlapX, overlapY, width } from "#base/box.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { median } from "#base/statistics.ts";
import { type CheckBox, MOST_OBLONG, SIDE, withoutCharacterCells } from "../text/check_boxes.ts";
import type { Word } from "../text/marks.ts";
import { paint, type Raster } from "./raster.ts";

/** In points: at a smaller size, pixels do not tell a square from the bowl of a letter. */
const SMALLEST = 7;
/** A pixel is ink if it is darker than this share of the paper's shade. */
const INK = 0.72;
/** The share of each side of a frame that must be inked, and the most of the strip just outside it that may be. */
const SIDE_INKED = 0.92;
const OUTSIDE_INKED = 0.3;
/** The most of the strip just inside a side that a tick may cover. */
const INSIDE_INKED = 0.7;
/** As shares of the side: the thickest frame, and the clear room on either side, which letters such as D do not have. */
const THICKEST = 0.16;
const CLEARANCE = 0.16;
/** As a share of the side: how near to each corner there must be ink. */
const CORNER = 0.08;
/** The share of a box's middle that a tick covers, at least. Dust covers less. */
const TICKED = 0.06;
/** In points: the blur around a frame. */
const FRINGE = 0.8;
/** Scripts that have square letters, such as 口, ロ and ㅁ. */
export const SQUARE_SCRIPT = /[\p{sc=Han}\p{sc=Katakana}\p{sc=Hangul}]/u;

/** The small square frames of a page that is about upright, in points. */
export function scannedCheckBoxes(raster: Raster): CheckBox[] {
  const { data, width: columns, height: rows, scale } = raster;
  const threshold = INK * paperOf(raster);
  const ink = new Ink(raster, threshold);
  const found = new SpatialIndex<CheckBox>();
  const boxes: CheckBox[] = [];
  const [least, most] = [SMALLEST * scale, SIDE.most * scale];
  for (let y = 0; y < rows - least; y++) {
    // A crooked scan's top side steps from one row of pixels to the next.
    for (let x = 0, start = 0, at = y * columns; x < columns; x++, at++) {
      if (data[at] < threshold || data[at + columns] < threshold) continue;
      if (x - start >= least && x - start <= most) {
        const top = { left: start, top: y, right: x, bottom: y + 1 };
        const isKnown = found.meeting(top).length > 0;
        const frame = isKnown ? undefined : frameUnder(top, ink);
        if (frame) {
          const ticked = ink.share(grow(frame, -Math.ceil(1.3 * THICKEST * width(frame)))) > TICKED;
          found.add({ box: frame, ticked });
          boxes.push({ box: mapEdges(frame, (edge) => edge / scale), ticked });
        }
      }
      start = x + 1;
    }
  }
  return withoutCharacterCells(boxes);
}

/** A copy of a page with its check boxes painted out, so that OCR reads the options beside them cleanly. */
export function withoutBoxes(raster: Raster, boxes: CheckBox[]): Raster {
  const copy = { ...raster, data: raster.data.slice() };
  const paper = paperOf(raster);
  for (const { box } of boxes) paint(copy, grow(box, FRINGE), paper);
  return copy;
}

/** Sorts out boxes and words that lie on one another: a square letter is no box, and a box is no part of a word. */
export function apartFromWords(boxes: CheckBox[], words: Word[]): { boxes: CheckBox[]; words: Word[] } {
  const index = new SpatialIndex(words);
  const isLetter = ({ box }: CheckBox): boolean =>
    index.meeting(box).some((word) =>
      holds(word.box, box) && (SQUARE_SCRIPT.test(word.text) && word.text.length > 1 ||
        box.left - word.box.left > width(box) && word.box.right - box.right > width(box))
    );
  const real = boxes.filter((box) => !isLetter(box));
  const frames = new SpatialIndex(real);
  const trimmed = words.flatMap((word) => {
    const frame = frames.meeting(word.box).find(({ box }) =>
      overlapX(box, word.box) > width(box) / 2 && overlapY(box, word.box) > Math.min(height(box), word.size) / 2
    )?.box;
    if (!frame) return [word];
    if (fractionInside(word.box, grow(frame, word.size / 2)) > 0.9) return [];
    // An OCR layer that came with the file has the box as a letter or two, as in "OYes" or "No[]".
    return frame.left - word.box.left < word.box.right - frame.right
      ? [{
        ...word,
        text: word.text.replace(/^(.{1,2}?(?=\p{Lu}\p{Ll})|[^\p{L}\d]+.?[\])]|[^\p{L}\d]+)/u, ""),
        box: { ...word.box, left: frame.right },
      }]
      : [{ ...word, text: word.text.replace(/[[(|].{0,2}$/, ""), box: { ...word.box, right: frame.left } }];
  });
  return { boxes: real, words: trimmed.filter(({ text }) => text) };
}

function paperOf({ data }: Raster): number {
  const samples = 2_000;
  return median(Array.from({ length: samples }, (_, index) => data[Math.floor(index * (data.length - 1) / samples)]));
}

/** The frame, in pixels, of which a run of ink is the top side. */
function frameUnder(top: Box, ink: Ink): Box | undefined {
  const side = width(top);
  const thick = Math.max(Math.round(THICKEST * side), 2);
  const hasSides = (bottom: number): boolean =>
    ink.rowsInked({ ...top, right: top.left + thick, bottom }) > SIDE_INKED &&
    ink.rowsInked({ ...top, left: top.right - thick, bottom }) > SIDE_INKED;
  if (!hasSides(top.top + Math.floor(side / MOST_OBLONG))) return undefined;
  for (let bottom = top.top + Math.ceil(side * MOST_OBLONG); bottom >= top.top + side / MOST_OBLONG; bottom--) {
    if (ink.columnsInked({ ...top, top: bottom - 2, bottom }) <= SIDE_INKED) continue;
    const frame = { ...top, bottom };
    if (hasSides(bottom) && isFreeFrame(frame, thick, ink)) return frame;
  }
  return undefined;
}

/** Tells a frame from a letter, a table's cell and a solid square: it is thin, and has paper around it. */
function isFreeFrame(frame: Box, thick: number, ink: Ink): boolean {
  const { left, top, right, bottom } = frame;
  const clear = Math.max(Math.round(CLEARANCE * width(frame)), 2);
  const outside = [
    { ...frame, left: left - 1 - clear, right: left - 1 },
    { ...frame, left: right + 1, right: right + 1 + clear },
  ].map((strip) => ink.rowsInked(strip));
  const overAndUnder = [{ ...frame, top: top - 3, bottom: top - 1 }, { ...frame, top: bottom + 1, bottom: bottom + 3 }]
    .map((strip) => ink.columnsInked(strip));
  const inner = grow(frame, -thick);
  // Just inside a thin frame there is paper, except where a tick crosses. A bold letter's stem is wider.
  const insideSides = [{ ...inner, right: inner.left + 1 }, { ...inner, left: inner.right - 1 }].map((strip) =>
    ink.share(strip)
  );
  // The round corners of an O or a D leave these empty.
  const tip = Math.max(Math.round(CORNER * width(frame)), 2);
  const corners = [left, right - tip].flatMap((x) =>
    [top, bottom - tip].map((y) => ink.share({ left: x, top: y, right: x + tip, bottom: y + tip }))
  );
  return outside.every((share) => share < OUTSIDE_INKED) && corners.every((share) => share > 0) &&
    insideSides.every((share) => share < INSIDE_INKED) &&
    // A rule may pass close over or under a box.
    overAndUnder.every((share) => share < OUTSIDE_INKED || share > SIDE_INKED);
}

/** Measures the ink in boxes of whole pixels. Past the edge of the page there is none. */
class Ink {
  constructor(private raster: Raster, private threshold: number) {}

  share({ left, top, right, bottom }: Box): number {
    const { data, width, height } = this.raster;
    let inked = 0;
    for (let y = Math.max(top, 0); y < Math.min(bottom, height); y++) {
      for (let x = Math.max(left, 0); x < Math.min(right, width); x++) {
        if (data[y * width + x] < this.threshold) inked++;
      }
    }
    return inked / ((right - left) * (bottom - top) || 1);
  }

  /** The share of a box's rows that have any ink. */
  rowsInked(box: Box): number {
    let inked = 0;
    for (let y = box.top; y < box.bottom; y++) if (this.share({ ...box, top: y, bottom: y + 1 }) > 0) inked++;
    return inked / height(box);
  }

  /** The share of a box's columns that have any ink. */
  columnsInked(box: Box): number {
    let inked = 0;
    for (let x = box.left; x < box.right; x++) if (this.share({ ...box, left: x, right: x + 1 }) > 0) inked++;
    return inked / width(box);
  }
}

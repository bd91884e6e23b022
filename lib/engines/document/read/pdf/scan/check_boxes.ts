// Check boxes in a scan, which are found from their pixels, since OCR reads them as stray letters or not at all.
import {
  type Box,
  centreX,
  centreY,
  fractionInside,
  grow,
  height,
  holds,
  mapEdges,
  overlapX,
  overlapY,
  width,
} from "#base/box.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import type { Region } from "#engines/image/regions.ts";
import { type CheckBox, MOST_OBLONG, SIDE, withoutCharacterCells } from "../text/check_boxes.ts";
import type { Word } from "../text/marks.ts";
import type { Ink } from "./ink.ts";
import { paint, type Raster } from "./raster.ts";

/** In points: at a smaller size, pixels do not tell a square from the bowl of a letter. */
const SMALLEST = 7;
/** The fraction of each side of a frame that must be inked, and the most of the strip just outside it that may be. */
const SIDE_INKED = 0.92;
const OUTSIDE_INKED = 0.3;
/** The most of the strip just inside a side that a tick may cover. */
const INSIDE_INKED = 0.7;
/** As fractions of the side: the thickest frame, and the clear room on either side, which letters such as D do not have. */
const THICKEST = 0.16;
const CLEARANCE = 0.16;
/** As a fraction of the side: how near to each corner there must be ink. */
const CORNER = 0.08;
/** The fraction of a box's middle that a tick covers, at least. Dust covers less. */
const TICKED = 0.06;
/** In points: the blur around a frame. */
const FRINGE = 0.8;
/** A character in a frame is taller than this fraction of the frame, and its width is less than this fraction of its height. */
const CHARACTER = { height: 0.4, aspect: 0.78 };
/** Sides that differ by less than this fraction are equal. */
const SAME_SIZE = 0.15;
/** A radio button is chosen if its middle, this fraction of the side from each edge, has more than `SOLID` of ink. */
const DOT_MARGIN = 0.38;
const SOLID = 0.6;
/** The fraction of its box that a filled square covers, even when crooked, and how far a filled circle's is from π/4. */
const SOLID_SQUARE = 0.88;
const DISC_TOLERANCE = 0.06;
/** Scripts that have square letters, such as 口, ロ and ㅁ. */
const SQUARE_SCRIPT = /[\p{sc=Han}\p{sc=Katakana}\p{sc=Hangul}]/u;

/** The check boxes of a page that is about upright, in points. */
export function scannedCheckBoxes(ink: Ink): CheckBox[] {
  const { scale } = ink.raster;
  const squares = squareFrames(ink);
  const candidates = ink.regions.filter((region) => isBoxSized(region, scale) && standsClear(region, ink));
  const rings = candidates.filter((region) => isRing(region, ink))
    .map((box): CheckBox => ({ box, ticked: ink.fraction(grow(box, -Math.round(DOT_MARGIN * width(box)))) > SOLID }));
  const solid = (isShape: (region: Region) => boolean): CheckBox[] =>
    candidates.filter(isShape).map((box) => ({ box, ticked: true }));
  // Alone, a solid shape is a bullet and a ring is a letter. They are boxes in line with one that is in the other state.
  const paired = (boxes: CheckBox[], others: CheckBox[]): CheckBox[] =>
    boxes.filter((each) => others.some((other) => other.ticked !== each.ticked && areInLine(each.box, other.box)));
  const round = [...rings, ...solid((region) => Math.abs(fullness(region) - Math.PI / 4) < DISC_TOLERANCE)];
  const chosen = paired(round, round);
  const boxes = [
    ...squares,
    ...paired(solid((region) => fullness(region) > SOLID_SQUARE), squares),
    ...round.filter((each) =>
      chosen.includes(each) || rings.includes(each) && chosen.some(({ box }) => areInLine(box, each.box))
    ),
  ];
  return withoutCharacterCells(
    boxes.map(({ box, ticked }) => ({ box: mapEdges(box, (edge) => edge / scale), ticked })),
  );
}

const fullness = (region: Region): number => region.area / (width(region) * height(region));

function isBoxSized(box: Box, scale: number): boolean {
  return height(box) >= SMALLEST * scale && height(box) <= SIDE.most * scale &&
    Math.abs(width(box) - height(box)) < SAME_SIZE * height(box);
}

/** Whether there is paper on both sides of a shape, as there is not beside a letter in a word. */
function standsClear(box: Box, ink: Ink): boolean {
  const clear = Math.ceil(CLEARANCE * width(box));
  return ink.fraction({ ...box, left: box.left - clear, right: box.left }) === 0 &&
    ink.fraction({ ...box, left: box.right, right: box.right + clear }) === 0;
}

/** Whether all of a region lies in a thin band around its middle. */
function isRing(region: Region, ink: Ink): boolean {
  const radius = (width(region) + height(region)) / 4;
  const isOnRim = (x: number, y: number): boolean =>
    Math.abs(Math.hypot(x - centreX(region), y + 0.5 - centreY(region)) - radius) < 2 * THICKEST * radius;
  return region.runs.every(({ y, start, end }) => [start, (start + end) / 2, end].every((x) => isOnRim(x, y))) &&
    ink.rowsInked({ ...region, left: Math.ceil(centreX(region)) }) > SIDE_INKED;
}

/** Whether two boxes have one size, and are in one row or column. */
function areInLine(a: Box, b: Box): boolean {
  return Math.abs(height(a) - height(b)) < SAME_SIZE * height(a) && Math.max(overlapX(a, b), overlapY(a, b)) > 0;
}

/** The small square frames of a page, in pixels, apart from those that hold a digit or a letter. */
function squareFrames(ink: Ink): CheckBox[] {
  const { raster: { data, width: columns, height: rows, scale }, threshold } = ink;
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
          const ticked = ink.fraction(grow(frame, -Math.ceil(1.3 * THICKEST * width(frame)))) > TICKED;
          found.add({ box: frame, ticked });
          if (!holdsCharacter(frame, ink)) boxes.push({ box: frame, ticked });
        }
      }
      start = x + 1;
    }
  }
  return boxes;
}

/** A digit is narrower than a cross or a tick, and keeps clear of its frame's sides. */
function holdsCharacter(frame: Box, ink: Ink): boolean {
  const inner = grow(frame, -Math.ceil(THICKEST * width(frame)));
  const [across, down] = [ink.columnsInked(inner) * width(inner), ink.rowsInked(inner) * height(inner)];
  return down > CHARACTER.height * height(frame) && across < CHARACTER.aspect * down;
}

/** Paints out check boxes, so that OCR reads the options beside them cleanly. */
export function eraseBoxes(raster: Raster, boxes: CheckBox[], paper: number): void {
  for (const { box } of boxes) paint(raster, grow(box, FRINGE), paper);
}

/** Sorts out boxes and words that lie on one another: a square letter is not a box, and a box is not part of a word. */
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
    ink.fraction(strip)
  );
  // The round corners of an O or a D leave these empty.
  const tip = Math.max(Math.round(CORNER * width(frame)), 2);
  const corners = [left, right - tip].flatMap((x) =>
    [top, bottom - tip].map((y) => ink.fraction({ left: x, top: y, right: x + tip, bottom: y + tip }))
  );
  return outside.every((inked) => inked < OUTSIDE_INKED) && corners.every((inked) => inked > 0) &&
    insideSides.every((inked) => inked < INSIDE_INKED) &&
    // A rule may pass close over or under a box.
    overAndUnder.every((inked) => inked < OUTSIDE_INKED || inked > SIDE_INKED);
}

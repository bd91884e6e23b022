// Tells highlighted words from shaded cells. The edges of a highlight must not cut a sentence as a table's would.
import { type Box, boxAround, grow, height } from "#base/box.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import type { Shape, Word } from "../text/marks.ts";

/** More fills than this make a map or a mosaic. */
const MAX_FILLS = 4_000;
/** In ems: a highlight is one line tall, and reaches past its words by no more than a space. */
const MAX_HEIGHT = 1.6;
const MAX_OVERHANG = 0.35;
/** In ems: a wider gap between its words makes it the stripe of a table's row. */
const MAX_SPACE = 1.5;

/** The fills that lie closely behind some words of one line. */
export function highlightsAmong(shapes: Shape[], words: Word[]): Set<Shape> {
  const fills = shapes.filter(({ kind }) => kind === "fill");
  if (fills.length === 0 || fills.length > MAX_FILLS) return new Set();
  const wordIndex = new SpatialIndex(words);
  const snug = new Set(fills.filter(({ box }) => fitsClosely(box, wordIndex.meeting(middleOf(box, -1)))));
  const fillIndex = new SpatialIndex(fills);
  // Text may also fill one cell of a striped row, but not the cells beside it.
  const isInStripe = ({ box }: Shape): boolean =>
    fillIndex.meeting(middleOf(box, 1)).some((other) => !snug.has(other) && height(other.box) < 2 * height(box));
  return new Set([...snug].filter((fill) => !isInStripe(fill)));
}

/** The middle third of a box's height, wider by `margin` points on each side. */
function middleOf(box: Box, margin: number): Box {
  return grow(box, margin, -height(box) / 3);
}

function fitsClosely(box: Box, words: Word[]): boolean {
  if (words.length === 0) return false;
  const [{ size }] = words;
  const text = boxAround(words);
  const overhang = Math.max(text.left - box.left, box.right - text.right);
  const hasColumns = words.toSorted((a, b) => a.box.left - b.box.left)
    .some((word, index, line) => index > 0 && word.box.left - line[index - 1].box.right > MAX_SPACE * size);
  return height(box) < MAX_HEIGHT * size && overhang < MAX_OVERHANG * size && !hasColumns;
}

// Check boxes that are part of the page, and not fields: what the drawn and the scanned ones have in common.
import { type Box, type Boxed, centreY, grow, height, holds } from "#base/box.ts";
import { maxBy } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { type Marks, textBox, type Word } from "./marks.ts";

/** A small frame, and whether it is ticked. */
export interface CheckBox {
  box: Box;
  ticked: boolean;
}

/** In points: the side of a check box. */
export const SIDE = { least: 5.5, most: 20 };
/** A check box's long side is at most this many times its short one. */
export const MOST_OBLONG = 1.25;

/** In sides of the box: how far off its option may be printed. Under a column's heading it can be far. */
const REACH = 40;
/** In ems: a box that is nearer than this to a word is read in one phrase with it. */
const BESIDE = 2;
/** In sides of the box: the most room between two boxes that hold characters. */
const CELL_GAP = 0.6;
/** In ems. */
const SPACE = 0.3;

/** Puts "[x]" or "[ ]" in the place of each box that has text on its line, and takes away the lines that drew it. */
export function withCheckBoxes(marks: Marks, boxes: CheckBox[]): Marks {
  if (boxes.length === 0) return marks;
  const frames = new SpatialIndex(boxes);
  const words = marks.words.filter(({ box }) => !frames.meeting(box).some((frame) => holds(frame.box, box)));
  const index = new SpatialIndex(words.filter(({ turned }) => !turned));
  const added = boxes.flatMap((box) => wordFor(box, index) ?? []);
  if (added.length === 0) return marks;
  return { ...withoutFrames(marks, boxes), words: [...words, ...added] };
}

/** Takes away the lines and shapes that draw check boxes, which would pass for the rules of a table or for a picture. */
export function withoutFrames(marks: Marks, boxes: Boxed[]): Marks {
  const frames = new SpatialIndex(boxes.map(({ box }) => ({ box: grow(box, height(box) / 2) })));
  const isFree = ({ box }: Boxed): boolean => !frames.meeting(box).some((frame) => encloses(frame.box, box));
  const { across, down, shapes } = marks;
  return { ...marks, across: across.filter(isFree), down: down.filter(isFree), shapes: shapes.filter(isFree) };
}

/** Leaves out boxes that stand close in a row. Each of those holds one character of a number or a name. */
export function withoutCharacterCells(boxes: CheckBox[]): CheckBox[] {
  const index = new SpatialIndex(boxes);
  return boxes.filter(({ box }) => index.meeting(grow(box, CELL_GAP * height(box), -height(box) / 3)).length === 1);
}

/** Whether all of `inner` lies in `outer`. */
export function encloses(outer: Box, inner: Box): boolean {
  return inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top &&
    inner.bottom <= outer.bottom;
}

/** The box as a word in the style of its nearest neighbour, which is its option, and a space away from it. */
function wordFor({ box, ticked }: CheckBox, words: SpatialIndex<Word>): Word | undefined {
  const gapTo = (word: Word): number => Math.max(word.box.left - box.right, box.left - word.box.right);
  const level = words.meeting(grow(box, REACH * height(box), -height(box) / 4));
  const nearest = maxBy(level, (word) => -gapTo(word) - Math.abs(centreY(word.box) - centreY(box)));
  if (!nearest) return undefined;
  const { font, size, baseline, color } = nearest;
  const span: [number, number] = [box.left, box.right];
  if (gapTo(nearest) < BESIDE * size) {
    if (nearest.box.left > box.left) span[1] = nearest.box.left - SPACE * size;
    else span[0] = nearest.box.right + SPACE * size;
  }
  const style = { font, size, color, bold: false, italic: false, mono: false };
  return { ...style, text: ticked ? "[x]" : "[ ]", baseline, box: textBox(span, baseline, size) };
}

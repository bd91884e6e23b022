// Placeholders for pictures that are part of a sentence or of a table, and so are no figures of their own.
import { type Box, type Boxed, centreY, grow, height, holds, overlapX, width } from "#base/box.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import type { Block, Cell, Table } from "../../../model.ts";
import { type Marks, type Shape, textBox, type Word } from "../text/marks.ts";

/** In points: a smaller picture is a dot or a spacer. */
const SMALLEST = 6;
/** More pictures than this make a mosaic, or a font of bitmaps. */
const MAX_PICTURES = 300;
/** In ems: a picture in a sentence is no taller than this, and has a word this near on each side. */
const IN_SENTENCE = { height: 2.5, gap: 0.8 };
/** In points: a picture that reaches this near both sides of its cell is the cell's shading. */
const CELL_PADDING = 1;

/** The page with a placeholder in place of each picture that is set like a word, such as an icon or a formula. */
export function withPicturesAsWords(marks: Marks): Marks {
  const pictures = picturesClearOfText(marks);
  if (pictures.length === 0) return marks;
  const words = new SpatialIndex(marks.words);
  const placeholders = new Map<Shape, Word>();
  for (const picture of pictures) {
    const { box } = picture;
    const beside = words.meeting({ left: -Infinity, top: centreY(box), right: Infinity, bottom: centreY(box) })
      .filter((word) =>
        !word.turned && -overlapX(word.box, box) < IN_SENTENCE.gap * word.size &&
        height(box) < IN_SENTENCE.height * word.size
      );
    const before = beside.find((word) => word.box.left < box.left);
    if (!before || !beside.some((word) => word.box.left > box.left)) continue;
    const place = textBox([box.left, box.right], before.baseline, before.size);
    placeholders.set(picture, {
      ...before,
      text: "[Image]",
      box: place,
      glued: undefined,
      link: undefined,
      struck: false,
    });
  }
  const shapes = marks.shapes.filter((shape) => !placeholders.has(shape));
  return { ...marks, words: [...marks.words, ...placeholders.values()], shapes };
}

/** A table with a figure for each picture in its cells, except those that are part of these figures of the page. */
export function withCellPictures(table: Table & Boxed, marks: Marks, figures: Boxed[]): Table & Boxed {
  const pictures = picturesClearOfText(marks)
    .filter(({ box }) => holds(table.box, box) && !figures.some((figure) => holds(figure.box, box)));
  if (pictures.length === 0) return table;
  const isIn = (cell: Box, box: Box): boolean => holds(cell, box) && width(box) < width(cell) - 2 * CELL_PADDING;
  const withPictures = (cell: Cell): Cell => {
    const own = pictures.filter(({ box }) => cell.box && isIn(cell.box, box));
    return {
      ...cell,
      blocks: [...cell.blocks, ...own.map(({ box }): Block => ({ kind: "figure", picture: {}, box }))],
    };
  };
  return { ...table, rows: table.rows.map((row) => row.map(withPictures)) };
}

/** The pictures that are not the background of any word. */
function picturesClearOfText({ shapes, words, scanned }: Marks): Shape[] {
  const pictures = shapes.filter(({ kind, box }) => kind === "picture" && Math.min(width(box), height(box)) > SMALLEST);
  if (scanned || pictures.length === 0 || pictures.length > MAX_PICTURES) return [];
  const index = new SpatialIndex(words);
  return pictures.filter(({ box }) => index.meeting(grow(box, -SMALLEST / 3)).length === 0);
}

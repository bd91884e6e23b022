import type { Box } from "../blocks.ts";
import { area, grow, height, shareInside, width } from "../geometry.ts";
import { joinRules } from "../ink/rules.ts";
import { median } from "../lists.ts";
import type { Marks, Rule, Shape, Word } from "../marks.ts";
import { straightLines } from "./edges.ts";
import { inPixels, type Raster } from "./raster.ts";

/** Shapes are found on a grid of squares with this side, in pixels. */
const SQUARE = 6;
/** Out of 255: a square with more contrast holds a stroke, and shades further apart are not one. */
const BUSY = 40;
const SHADED = 14;
const STROKE = -1;
const NOTHING = -2;

/** The rules, shaded areas, drawings and photographs that a scan has besides its words. */
export function artworkOf(raster: Raster, words: Word[]): Pick<Marks, "across" | "down" | "shapes"> {
  const known = new Uint8Array(raster.data.length);
  const mark = (box: Box): void => {
    const [left, top, right, bottom] = inPixels(box, raster);
    for (let y = top; y < bottom; y++) known.fill(1, y * raster.width + left, y * raster.width + right);
  };
  for (const { box, size } of words) mark(grow(box, 0, -0.02 * size));
  const lines = [...straightLines(raster, known, 0), ...straightLines(raster, known, 1)];
  for (const { box } of [...words, ...lines]) mark(grow(box, 1.6));
  const shapes = shapesOf(raster, known);
  const pictures = shapes.filter(({ kind }) => kind === "picture");
  const isFree = ({ box }: Rule): boolean =>
    !pictures.some((each) => shareInside(grow(box, 1), grow(each.box, 4)) > 0.9);
  return { ...joinRules(lines.filter(isFree)), shapes };
}

function shapesOf(raster: Raster, known: Uint8Array): Shape[] {
  const columns = Math.floor(raster.width / SQUARE);
  const squares = Int16Array.from(
    { length: columns * Math.floor(raster.height / SQUARE) },
    (_, index) => shadeOf(raster, known, SQUARE * (Math.floor(index / columns) * raster.width + index % columns)),
  );
  const paper = median([...squares].filter((shade, index) => shade >= 0 && index % 7 === 0));
  const side = SQUARE / raster.scale;
  const shapes: Shape[] = [];
  squares.forEach((shade, first) => {
    if (shade === NOTHING || (shade !== STROKE && Math.abs(shade - paper) < SHADED)) return;
    const { box, count } = takePatch(squares, columns, first);
    const shape = box.map((edge) => edge * side) as Box;
    const [least, filled] = [Math.min(width(shape), height(shape)), count / area(box)];
    if (shade !== STROKE) {
      if (least > 5 && filled > 0.5) shapes.push({ kind: "fill", box: grow(shape, 2) });
    } else if (least > 40 && filled > 0.4) shapes.push({ kind: "picture", box: shape });
    else if (least > 16) shapes.push({ kind: "drawing", box: shape });
  });
  return shapes;
}

/** A square's even shade, or whether it holds a stroke or something that is known. */
function shadeOf({ data, width }: Raster, known: Uint8Array, corner: number): number {
  let [darkest, lightest] = [255, 0];
  for (let row = corner; row < corner + SQUARE * width; row += width) {
    for (let at = row; at < row + SQUARE; at++) {
      if (known[at]) return NOTHING;
      darkest = Math.min(darkest, data[at]);
      lightest = Math.max(lightest, data[at]);
    }
  }
  return lightest - darkest > BUSY ? STROKE : (lightest + darkest) >> 1;
}

/** Clears the like squares that are joined to the first, and returns their number and the box around them. */
function takePatch(squares: Int16Array, columns: number, first: number): { box: Box; count: number } {
  const shade = squares[first];
  const box: Box = [Infinity, Infinity, 0, 0];
  const patch = [first];
  squares[first] = NOTHING;
  for (const index of patch) {
    const [x, y] = [index % columns, Math.floor(index / columns)];
    box[0] = Math.min(box[0], x), box[1] = Math.min(box[1], y);
    box[2] = Math.max(box[2], x + 1), box[3] = Math.max(box[3], y + 1);
    for (const next of [index - columns, index + columns, x > 0 ? index - 1 : -1, x < columns - 1 ? index + 1 : -1]) {
      const other = squares[next];
      if (shade === STROKE ? other !== STROKE : !(other >= 0 && Math.abs(other - shade) < SHADED)) continue;
      squares[next] = NOTHING;
      patch.push(next);
    }
  }
  return { box, count: patch.length };
}

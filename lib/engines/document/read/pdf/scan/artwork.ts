import { area, type Box, fractionInside, grow, height, width } from "#base/box.ts";
import { median, sum } from "#base/statistics.ts";
import { joinRules } from "../ink/rules.ts";
import type { Marks, Rule, Shape, Word } from "../text/marks.ts";
import { straightLines } from "./edges.ts";
import { paint, type Raster, shadesIn } from "./raster.ts";
import { type Patch, patchesOf, type Squares, squaresOf } from "./squares.ts";

/** Out of 255: a square with more contrast holds a stroke, and shades further apart are not one. */
const BUSY = 40;
const SHADED = 14;
/** In points. */
const SMALLEST_PHOTOGRAPH = 40;
const FRINGE = 1.6;

/** The rules, shaded areas, drawings and photographs that a scan has besides its words. */
export function artworkOf(raster: Raster, words: Word[]): Pick<Marks, "across" | "down" | "shapes"> {
  const known = { ...raster, data: new Uint8Array(raster.data.length) };
  const wordless = { ...raster, data: raster.data.slice() };
  for (const { box, size } of words) {
    paint(known, grow(box, 0, -0.02 * size), 1);
    paint(wordless, grow(box, FRINGE), shadesIn(box, raster).paper);
  }
  const squares = squaresOf(wordless);
  const paper = median([...squares.shades.filter((_, index) => index % 7 === 0)]);
  const pictures = photographsOf(squares, paper);
  const isFree = ({ box }: Rule | Shape): boolean =>
    !pictures.some((picture) => fractionInside(grow(box, 1), grow(picture.box, 4)) > 0.9);
  const lines = [...straightLines(raster, known.data, "x"), ...straightLines(raster, known.data, "y")].filter(isFree);

  known.data.fill(0);
  for (const { box } of lines) paint(known, grow(box, FRINGE), 1);
  const ruled = squaresOf(known).contrasts.map((contrast, at) => contrast | known.data[squares.cornerOf(at)]);
  const isStroke = (at: number): boolean => !ruled[at] && squares.contrasts[at] > BUSY;
  const isShaded = (at: number): boolean =>
    !ruled[at] && !isStroke(at) && Math.abs(squares.shades[at] - paper) >= SHADED;
  const isAlike = (at: number, first: number): boolean =>
    isShaded(at) && Math.abs(squares.shades[at] - squares.shades[first]) < SHADED;
  const shapes = [
    ...patchesOf(squares, isStroke).filter((patch) => narrowest(patch) > 16)
      .map(({ box }): Shape => ({ kind: "drawing", box })),
    ...patchesOf(squares, isAlike).filter((patch) => narrowest(patch) > 5 && fullness(patch, squares) > 0.7)
      .map(({ box }): Shape => ({ kind: "fill", box: grow(box, FRINGE) })),
  ];
  return { ...joinRules(lines), shapes: [...pictures, ...shapes.filter(isFree)] };
}

/** A photograph is a solid area of many shades, where a chart or a shaded table has few. */
function photographsOf(squares: Squares, paper: number): Shape[] {
  const { shades, contrasts } = squares;
  const isVaried = ({ members }: Patch): boolean => {
    const even = members.filter((at) => contrasts[at] <= BUSY);
    const counts = [...Map.groupBy(even, (at) => shades[at] >> 3).values()].map(({ length }) => length);
    return sum(counts.sort((a, b) => b - a).slice(0, 4), (count) => count) < 0.55 * even.length;
  };
  return patchesOf(squares, (at) => contrasts[at] > BUSY || Math.abs(shades[at] - paper) >= SHADED)
    .filter((patch) => narrowest(patch) > SMALLEST_PHOTOGRAPH && fullness(patch, squares) > 0.55 && isVaried(patch))
    .map(({ box }) => ({ kind: "picture", box }));
}

const narrowest = ({ box }: { box: Box }): number => Math.min(width(box), height(box));
const fullness = ({ box, members }: Patch, { side }: Squares): number => members.length * side ** 2 / area(box);

import { type Box, mapEdges } from "#base/box.ts";
import type { Raster } from "./raster.ts";

/** A page as a grid of small squares, numbered from the top left, each with its mean shade and its contrast. */
export interface Squares {
  columns: number;
  /** In points. */
  side: number;
  shades: Uint8Array;
  contrasts: Uint8Array;
  /** The place of a square's first pixel in the raster's data. */
  cornerOf(square: number): number;
}

/** Squares that adjoin, and the box around them in points. */
export interface Patch {
  box: Box;
  members: number[];
}

const PIXELS = 6;

/** Sums a raster up in squares. */
export function squaresOf({ data, width, height, scale }: Raster): Squares {
  const columns = Math.floor(width / PIXELS);
  const [shades, contrasts] = [0, 1].map(() => new Uint8Array(columns * Math.floor(height / PIXELS)));
  const cornerOf = (square: number): number => PIXELS * (Math.floor(square / columns) * width + square % columns);
  for (let square = 0; square < shades.length; square++) {
    let darkest = 255, lightest = 0, total = 0;
    for (let row = cornerOf(square), last = row + PIXELS * width; row < last; row += width) {
      for (let at = row; at < row + PIXELS; at++) {
        darkest = Math.min(darkest, data[at]);
        lightest = Math.max(lightest, data[at]);
        total += data[at];
      }
    }
    shades[square] = total / PIXELS ** 2;
    contrasts[square] = lightest - darkest;
  }
  return { columns, side: PIXELS / scale, shades, contrasts, cornerOf };
}

/** The patches of squares that `belong`, which is also told the first square of the patch. */
export function patchesOf(
  { columns, side, shades: { length } }: Squares,
  belongs: (square: number, first: number) => boolean,
): Patch[] {
  const taken = new Uint8Array(length);
  const patches: Patch[] = [];
  for (let first = 0; first < length; first++) {
    if (taken[first] || !belongs(first, first)) continue;
    taken[first] = 1;
    const members = [first];
    let left = columns, right = 0, last = first;
    for (const square of members) {
      const x = square % columns;
      left = Math.min(left, x), right = Math.max(right, x + 1), last = Math.max(last, square);
      for (
        const next of [square - columns, square + columns, x > 0 ? square - 1 : -1, x + 1 < columns ? square + 1 : -1]
      ) {
        if (taken[next] !== 0 || !belongs(next, first)) continue;
        taken[next] = 1;
        members.push(next);
      }
    }
    const inSquares = { left, top: Math.floor(first / columns), right, bottom: Math.floor(last / columns) + 1 };
    patches.push({ box: mapEdges(inSquares, (edge) => edge * side), members });
  }
  return patches;
}

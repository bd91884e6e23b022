import { crop, type Pixels, toGrey } from "./pixels.ts";

/** A band of a picture. It `overlaps` the one above when no blank row could be found between them. */
export interface Tile {
  pixels: Pixels;
  overlaps: boolean;
}

const EDGE = 32;
/** How much of its usual height a tile may give up, or add, to end on a blank row. */
const SLACK = 0.3;
const OVERLAP = 0.08;

/** Cuts a picture along blank rows into bands of about `height` rows. One that is little taller is left whole. */
export function tilesOf(pixels: Pixels, height: number): Tile[] {
  const edges = edgesByRow(toGrey(pixels));
  const tiles: Tile[] = [];
  for (let top = 0, overlaps = false; top < pixels.height;) {
    const isLast = pixels.height - top <= (1 + SLACK) * height;
    const { row, isBlank } = isLast ? { row: pixels.height, isBlank: true } : quietestRow(edges, top + height, height);
    tiles.push({ pixels: crop(pixels, { left: 0, top, right: pixels.width, bottom: row }), overlaps });
    overlaps = !isBlank;
    top = isBlank ? row : row - Math.round(OVERLAP * height);
  }
  return tiles;
}

function edgesByRow({ width, height, data }: Pixels): Uint32Array {
  return new Uint32Array(height).map((_, y) => {
    let count = 0;
    for (let at = y * width + 2; at < (y + 1) * width; at++) if (Math.abs(data[at] - data[at - 2]) > EDGE) count++;
    return count;
  });
}

/** The middle of the longest run of rows with the fewest edges, somewhat above `lowest`. */
function quietestRow(edges: Uint32Array, lowest: number, height: number): { row: number; isBlank: boolean } {
  const first = Math.floor(lowest - SLACK * height);
  const window = edges.subarray(first, lowest);
  const fewest = window.reduce((least, count) => Math.min(least, count));
  let [best, bestLength, length] = [0, 0, 0];
  window.forEach((count, index) => {
    length = count === fewest ? length + 1 : 0;
    if (length >= bestLength) [best, bestLength] = [index, length];
  });
  // The upright rules of a table cross every row, so a few edges that stay the same for some rows are blank too.
  const isBlank = fewest === 0 ||
    (bestLength >= 3 && fewest < 0.3 * window.reduce((most, count) => Math.max(most, count)));
  return { row: first + best - Math.floor(bestLength / 2), isBlank };
}

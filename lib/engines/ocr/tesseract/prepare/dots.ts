// Faxes and office scanners have only black and white, and draw every grey as a pattern of dots.
import { soften } from "#engines/image/filters.ts";
import { crop, type Pixels } from "#engines/image/pixels.ts";

const TILE = 32;
const TILES_ACROSS = 20;
/** The least difference between neighbours that is an edge: in the picture, and once it is blurred. */
const [SHARP_EDGE, SOFT_EDGE] = [48, 16];
const MIN_EDGES = 8;
/** A page is dithered if this share of its tiles with edges holds dots. */
const DITHERED_SHARE = 0.3;
/** Full stops are single pixels too in small print, but only dirt lies all over a page. */
const SPECKLED_SHARE = 0.4;
const PASSES = 2;

/** A grey picture with its dithering blurred back into shades, or its specks wiped; itself if it has neither. */
export function withoutDots(grey: Pixels): Pixels {
  const tiles = tilesOf(grey);
  const busy = tiles.filter((tile) => edgesOf(tile, SHARP_EDGE) >= MIN_EDGES);
  if (busy.filter(isDithered).length > Math.max(DITHERED_SHARE * busy.length, 2)) return blurred(grey, PASSES);
  const speckled = tiles.filter((tile) => specksOf(tile).length > 0);
  if (speckled.length <= Math.max(SPECKLED_SHARE * tiles.length, 8)) return grey;
  const data = grey.data.slice();
  for (const { at, paper } of specksOf(grey)) data[at] = paper;
  return { ...grey, data };
}

/** Blurring widens the edge of a stroke, but leaves nothing of a dot's. Grey print is a chessboard inside its strokes. */
function isDithered(tile: Pixels): boolean {
  const { data } = tile;
  const edges = edgesOf(tile, SHARP_EDGE);
  const corners = countIn((at) => {
    const [falling, rising] = [[data[at], data[at + TILE + 1]], [data[at + 1], data[at + TILE]]];
    return Math.max(Math.min(...falling) - Math.max(...rising), Math.min(...rising) - Math.max(...falling)) > 128;
  });
  return corners > 0.2 * edges || edgesOf(blurred(tile, 3), SOFT_EDGE) < 0.4 * edges;
}

/** The single pixels that are much darker than all around them. */
function specksOf({ width, data }: Pixels): { at: number; paper: number }[] {
  const around = [-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1];
  const specks = [];
  for (let at = width + 1; at < data.length - width - 1; at++) {
    if (data[at + 1] - data[at] <= SHARP_EDGE) continue;
    const paper = around.reduce((darkest, step) => Math.min(darkest, data[at + step]), 255);
    if (paper - data[at] > SHARP_EDGE) specks.push({ at, paper });
  }
  return specks;
}

function tilesOf(grey: Pixels): Pixels[] {
  const [across, down] = [grey.width, grey.height].map((side) => Math.max(Math.floor(side / TILES_ACROSS), TILE));
  const tiles: Pixels[] = [];
  for (let y = 0; y + TILE <= grey.height; y += down) {
    for (let x = 0; x + TILE <= grey.width; x += across) {
      tiles.push(crop(grey, { left: x, top: y, right: x + TILE, bottom: y + TILE }));
    }
  }
  return tiles;
}

function edgesOf({ data }: Pixels, least: number): number {
  return countIn((at) => Math.abs(data[at] - data[at + 1]) > least || Math.abs(data[at] - data[at + TILE]) > least);
}

/** Counts pixels of a tile, leaving out the rim, which a blur does not reach. */
function countIn(test: (at: number) => boolean): number {
  let count = 0;
  for (let y = 3; y < TILE - 4; y++) {
    for (let at = y * TILE + 3; at < (y + 1) * TILE - 4; at++) if (test(at)) count++;
  }
  return count;
}

function blurred(grey: Pixels, passes: number): Pixels {
  const copy = { ...grey, data: grey.data.slice() };
  for (let pass = 0; pass < passes; pass++) soften(copy);
  return copy;
}

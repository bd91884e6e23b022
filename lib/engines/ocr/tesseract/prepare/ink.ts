// A picture of ink is grey, with 0 for bare paper and 255 for full black.
import { height, width } from "#base/box.ts";
import { weightedMedian } from "#base/statistics.ts";
import { brightestOfCells, dilated, eroded, meanOfCells } from "#engines/image/filters.ts";
import { blank, type Pixels } from "#engines/image/pixels.ts";
import { type Region, regionsOf } from "#engines/image/regions.ts";

/** A connected component of ink, such as a letter, with the strength of its darkest pixel. */
export interface Component extends Region {
  strength: number;
}

/** What is known of a letter before it is read. */
export interface Letter {
  height: number;
  strength: number;
}

const CELL = 4;
/** Paper darker than this is taken as this dark, or the grain of a black border would count as ink. */
const DARKEST_PAPER = 90;
const FAINTEST_INK = 24;
/** A stroke ends where its ink falls below this share of the darkest nearby. */
const STROKE_SHARE = 0.42;
/** A component may be a letter if it is this many pixels high, and neither side is this many times the other. */
const [LOWEST_LETTER, MOST_ELONGATED] = [4, 12];
/** Tall letters weigh more in finding the usual one, up to this many pixels, so that a logo does not outweigh the text. */
const HEAVIEST_HEIGHT = 60;

/** How much darker each pixel is than the paper around it, whatever the lighting. */
export function inkOf(grey: Pixels): Pixels {
  const { width, height, data } = grey;
  const paper = paperOf(grey);
  const ink = blank(grey, 1, 0);
  const out = ink.data;
  for (let y = 0; y < height; y++) {
    const cells = Math.floor(y / CELL) * paper.width;
    for (let x = 0, at = y * width; x < width; x++, at++) {
      const shade = paper.data[cells + (x / CELL | 0)];
      if (data[at] < shade) out[at] = (shade - data[at]) * 255 / Math.max(shade, DARKEST_PAPER);
    }
  }
  return ink;
}

/** The shade of the paper in each cell: the picture with its text taken away, and the edges of shadows where they are. */
function paperOf(grey: Pixels): Pixels {
  const cells = brightestOfCells(meanOfCells(grey, 2), CELL / 2);
  const closed = (across: number, down: number): Pixels => eroded(dilated(cells, across, down), across + 1, down + 1);
  // Wider than any stroke.
  const radius = Math.ceil(Math.max(40, Math.min(grey.width, grey.height) / 30) / CELL / 2);
  const paper = closed(radius, radius);
  // A shaded row of a table may be lower than that, but is longer than any stroke.
  const bands = closed(2 * radius, Math.ceil(radius / 3)).data;
  return { ...paper, data: paper.data.map((shade, at) => bands[at] < shade - FAINTEST_INK ? bands[at] : shade) };
}

/** The pixels that belong to strokes, judged against the darkest ink nearby so that faint text counts too. */
export function strokesOf(ink: Pixels, strength = 0): Pixels {
  const { width, height, data } = ink;
  const peaks = dilated(brightestOfCells(ink, CELL), 1);
  const floor = Math.max(FAINTEST_INK, 0.16 * strength, 2.5 * grainOf(ink));
  const strokes = blank(ink, 1, 0);
  for (let y = 0; y < height; y++) {
    const cells = Math.floor(y / CELL) * peaks.width;
    for (let x = 0, at = y * width; x < width; x++, at++) {
      if (data[at] > floor && data[at] > STROKE_SHARE * peaks.data[cells + (x / CELL | 0)]) strokes.data[at] = 1;
    }
  }
  return strokes;
}

/** The ink of an ordinary pixel, which is the paper's own noise. */
export function grainOf({ data }: Pixels): number {
  const counts = new Uint32Array(256);
  let total = 0;
  for (let at = 0; at < data.length; at += 7, total++) counts[data[at]]++;
  let grain = 0;
  for (let seen = counts[0]; seen < total / 2;) seen += counts[++grain];
  return grain;
}

/** The connected components of the strokes. */
export function componentsOf(strokes: Pixels, { width, data }: Pixels): Component[] {
  return regionsOf(strokes).map((region) => {
    let strength = 0;
    for (const { y, start, end } of region.runs) {
      for (let at = y * width + start; at < y * width + end; at++) if (data[at] > strength) strength = data[at];
    }
    return Object.assign(region, { strength });
  });
}

/** A page's usual letter. */
export function usualLetter(components: Component[]): Letter {
  const letters = components.filter((component) =>
    height(component) >= LOWEST_LETTER && width(component) < MOST_ELONGATED * height(component) &&
    height(component) < MOST_ELONGATED * width(component)
  );
  const weight = (component: Component): number =>
    Math.min(height(component), HEAVIEST_HEIGHT) * component.strength ** 2;
  return {
    height: weightedMedian(letters, height, weight),
    strength: weightedMedian(letters, ({ strength }) => strength, weight),
  };
}

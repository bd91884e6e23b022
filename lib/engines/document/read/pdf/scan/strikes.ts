// Struck-out text in a scan. OCR misreads it and does not see the line, so the line is found from the pixels.
import { type Box, centreY, height, mapEdges, overlapX, unionOf, width } from "#base/box.ts";
import { chunkBy } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { fraction, median } from "#base/statistics.ts";
import type { Region } from "#engines/image/regions.ts";
import type { Word } from "../text/marks.ts";
import type { Ink } from "./ink.ts";
import type { Raster } from "./raster.ts";

/** A line through text. `box` is in points. `slices` are the pixels where it touches no letter, a column each. */
export interface Strike {
  box: Box;
  slices: Box[];
}

interface Pixel {
  x: number;
  y: number;
}

/** In points: the shortest strike, the thickest, and the height of the letters that it may cross. */
const SHORTEST = 8;
const THICKEST = 1.6;
const LETTERS = { least: 3.5, most: 16 };
/** A scan is crooked by at most this much rise for each step along. */
const STEEPEST = 0.05;
/** In points: along a shorter line, a crooked scan makes less of a slant than the bar of a "4" at its end would. */
const SLANT_SHOWS = 30;
/** A strike runs through this fraction of the ink that it joins, which may include a letter at each end. */
const THROUGH = 0.6;
/**
 * Along a strike, this fraction of the columns have nothing else, and this fraction have ink both above and below it.
 * Letters that merely touch lack the first. Underlines, arrows and joined scripts lack the second.
 */
const ALONG = { bare: 0.08, crossed: 0.3 };
/** A strike shows by itself before, between and after its letters, so in at least this many places. */
const FEWEST_GAPS = 3;
/** Letters are solid, so a region with less ink than this, in points for each column, is only a rule. */
const LEAST_INK = 1.2;

/** The lines that strike out text on a page that is about upright. */
export function scannedStrikes(ink: Ink): Strike[] {
  const { scale } = ink.raster;
  const mayBeStruck = (region: Region): boolean =>
    width(region) >= Math.max(SHORTEST * scale, height(region)) && height(region) >= LETTERS.least * scale &&
    height(region) <= LETTERS.most * scale + STEEPEST * width(region) &&
    region.area > LEAST_INK * scale * width(region) && region.area < LETTERS.most * scale * width(region) / 2;
  return ink.regions.filter(mayBeStruck).flatMap((region) => {
    const line = longestLine(region, ink);
    return line.length >= Math.max(SHORTEST * scale, THROUGH * width(region))
      ? strikeAlong(line, region, ink) ?? []
      : [];
  });
}

/** The longest straight and nearly level run of ink in a region. */
function longestLine(region: Region, ink: Ink): Pixel[] {
  const length = width(region);
  const mostRise = Math.min(Math.floor(STEEPEST * length), height(region));
  const yAt = (step: number, top: number, rise: number): number => top + Math.round(rise * step / length);
  // A run that is long enough passes the middle, so only lines through the ink there are tried.
  const middle = length >> 1;
  let best = { from: 0, to: 0, top: 0, rise: 0 };
  for (let y = region.top; y < region.bottom; y++) {
    if (!ink.has(region.left + middle, y)) continue;
    for (let rise = -mostRise; rise <= mostRise; rise++) {
      const top = y - yAt(middle, 0, rise);
      let [from, to] = [middle, middle];
      while (from > 0 && ink.has(region.left + from - 1, yAt(from - 1, top, rise))) from--;
      while (to < length && ink.has(region.left + to, yAt(to, top, rise))) to++;
      if (to - from > best.to - best.from) best = { from, to, top, rise };
    }
  }
  const { from, to, top, rise } = best;
  return Array.from(
    { length: to - from },
    (_, step) => ({ x: region.left + from + step, y: yAt(from + step, top, rise) }),
  );
}

function strikeAlong(line: Pixel[], region: Region, ink: Ink): Strike | undefined {
  const { scale } = ink.raster;
  const thickest = Math.ceil(THICKEST * scale);
  const reach = Math.round(LETTERS.most * scale / 2);
  const columns = line.map(({ x, y }) => {
    let [top, bottom] = [y, y + 1];
    while (top > region.top && ink.has(x, top - 1)) top--;
    while (bottom < region.bottom && ink.has(x, bottom)) bottom++;
    const box = { left: x, top, right: x + 1, bottom };
    const above = ink.fraction({ ...box, top: Math.max(y - reach, region.top), bottom: y - thickest + 1 }) > 0;
    const below = ink.fraction({ ...box, top: y + thickest, bottom: Math.min(y + reach, region.bottom) }) > 0;
    return { box, isBare: !above && !below, isCrossed: above && below };
  });
  const bare = columns.filter(({ isBare }) => isBare).map(({ box }) => box);
  if (chunkBy(bare, (box, run) => box.left === run.at(-1)!.right).length < FEWEST_GAPS) return undefined;
  const thickness = median(bare.map(height));
  const centreAt = lineThrough(bare.filter((box) => height(box) <= thickness), line.length > SLANT_SHOWS * scale);
  // The run of ink may go on into a letter that only touches the strike's end.
  const isThin = (box: Box): boolean => height(box) <= thickness + 1;
  const box = unionOf(
    columns.map(({ box }) => box).filter((box) => isThin(box) && Math.abs(centreY(box) - centreAt(box.left)) <= 1),
  );
  const own = columns.filter((column) => overlapX(column.box, box) > 0);
  const slices = own.map(({ box }) => box).filter(isThin);
  const isStrike = thickness <= thickest && own.length >= SHORTEST * scale &&
    fraction(own, ({ isBare }) => isBare) >= ALONG.bare && fraction(own, ({ isCrossed }) => isCrossed) >= ALONG.crossed;
  return isStrike ? { box: mapEdges(box, (edge) => edge / scale), slices } : undefined;
}

/** The straight line through the middles of most of these columns, by medians, which a few strays do not move. */
function lineThrough(columns: Box[], maySlant: boolean): (x: number) => number {
  const half = columns.length >> 1;
  const slope = !maySlant ? 0 : median(
    columns.slice(half).map((box, index) =>
      (centreY(box) - centreY(columns[index])) / (box.left - columns[index].left)
    ),
  );
  const start = median(columns.map((box) => centreY(box) - slope * box.left));
  return (x) => start + slope * x;
}

/** Paints out strikes, with their blurred edges, wherever they touch no letter. */
export function eraseStrikes({ data, width }: Raster, strikes: Strike[], paper: number): void {
  for (const { left, top, bottom } of strikes.flatMap(({ slices }) => slices)) {
    for (let y = top - 1; y <= bottom; y++) data[y * width + left] = paper;
  }
}

/** Marks the words that strikes cross. A word that is crossed in part, as "30" is in "3045", is cut in two. */
export function withStrikes(words: Word[], strikes: Strike[]): Word[] {
  if (strikes.length === 0) return words;
  const index = new SpatialIndex(strikes);
  return words.flatMap((word) => {
    const crossing = index.meeting(word.box).filter(({ box }) =>
      centreY(box) > word.box.top && centreY(box) < word.baseline
    );
    if (word.turned || crossing.length === 0) return [word];
    const pitch = width(word.box) / [...word.text].length;
    const letters = [...word.text].map((text, at) => {
      const left = word.box.left + at * pitch;
      const struck = crossing.some(({ box }) => box.left < left + pitch / 2 && box.right > left + pitch / 2);
      return { text, left, struck };
    });
    return chunkBy(letters, (letter, [first]) => letter.struck === first.struck).map((part, at): Word => ({
      ...word,
      text: part.map(({ text }) => text).join(""),
      box: { ...word.box, left: part[0].left, right: part.at(-1)!.left + pitch },
      struck: part[0].struck,
      ...at > 0 && { glued: true },
    }));
  });
}

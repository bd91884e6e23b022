// Finds the lines of a picture. The network marks the core of each, which is then grown to the whole line (DBNet).
import type { Box } from "#base/box.ts";
import { clamp, sum, weightedMedian } from "#base/statistics.ts";
import { blank, crop, paste, type Pixels, type Point, type Size } from "#engines/image/pixels.ts";
import { type Region, regionsOf } from "#engines/image/regions.ts";
import { resize } from "#engines/image/resize.ts";
import type { Network } from "./model.ts";

/** A rectangle around a line of text. Its `length` runs at `angle`, in degrees clockwise from level. */
export interface TextLine {
  centre: Point;
  length: number;
  thickness: number;
  angle: number;
}

/** The lines of a picture, and the angle at which most of them run. Text may be upside down at that angle. */
export interface Detection {
  lines: TextLine[];
  angle: number;
}

/** The picture is scaled so that its usual letter is this many pixels high, and its area stays within bounds. */
const LETTER_HEIGHT = 10;
const [LEAST_PIXELS, MOST_PIXELS] = [400_000, 8_000_000];
const MOST_ENLARGED = 2;
/** The network takes sides that are multiples of this. */
const STRIDE = 32;
/** A larger picture is looked at in tiles, which bounds the memory. Each has a margin of one stride. */
const TILE_PIXELS = 640_000;
const LONGEST_TILE = 1_600;
/** A tile whose shades differ by less than this is blank. */
const FAINTEST_TEXT = 24;
/** The probability from which a pixel is in a core, and the mean probability that a core needs. */
const [IN_CORE, LIKELY_TEXT] = [0.3, 0.5];
const THINNEST_CORE = 2.5;
/** A core grows on each side by this many times its area over its perimeter. */
const UNCLIP = 1.6;
/** A core shows its own direction when it is this many times as long as it is thick. */
const ELONGATED = 4;

/** Finds the lines of a grey picture. `letterHeight` is a guess at its usual letter, or 0. */
export async function detect(grey: Pixels, letterHeight: number, network: Network): Promise<Detection> {
  const fitting = (pixels: number): number => Math.sqrt(pixels / grey.data.length);
  const wanted = Math.max(letterHeight > 0 ? LETTER_HEIGHT / letterHeight : 0, fitting(LEAST_PIXELS));
  const scale = Math.min(wanted, fitting(MOST_PIXELS), MOST_ENLARGED);
  const size = { width: Math.ceil(grey.width * scale), height: Math.ceil(grey.height * scale) };
  const map = await probabilityMap(padded(resize(grey, size)), network);
  const cores = regionsOf({ ...map, data: map.data.map((value) => Number(value > 255 * IN_CORE)) })
    .filter((core) => meanIn(core, map) > 255 * LIKELY_TEXT);
  const free = cores.map((core) => rectangleOf(core, axisOf(core)));
  const angle = usualAngle(free);
  const lines = cores.flatMap((core, index) => {
    const own = free[index];
    const line = own.length > ELONGATED * own.thickness
      ? { ...own, angle: angle + turnBetween(angle, own.angle) }
      : rectangleOf(core, angle);
    if (Math.min(line.length, line.thickness) < THINNEST_CORE) return [];
    const margin = UNCLIP * line.length * line.thickness / (2 * (line.length + line.thickness));
    return [{
      centre: { x: line.centre.x * grey.width / size.width, y: line.centre.y * grey.height / size.height },
      length: (line.length + 2 * margin) / scale,
      thickness: (line.thickness + 2 * margin) / scale,
      angle: line.angle,
    }];
  });
  return { lines, angle };
}

/** The picture, with its last column and row repeated up to a multiple of the stride. */
function padded(pixels: Pixels): Pixels {
  const [width, height] = [pixels.width, pixels.height].map((side) => Math.ceil(side / STRIDE) * STRIDE);
  const result = blank({ width, height }, 1);
  for (let y = 0; y < height; y++) {
    const start = Math.min(y, pixels.height - 1) * pixels.width;
    result.data.fill(pixels.data[start + pixels.width - 1], y * width, (y + 1) * width);
    result.data.set(pixels.data.subarray(start, start + pixels.width), y * width);
  }
  return result;
}

/** For each pixel, the probability that it is in the core of a line, from 0 to 255. */
async function probabilityMap(pixels: Pixels, network: Network): Promise<Pixels> {
  const map = blank(pixels, 1, 0);
  for (const tile of tilesOf(pixels)) {
    const [left, right] = [tile.left - STRIDE, tile.right + STRIDE].map((x) => clamp(x, 0, pixels.width));
    const [top, bottom] = [tile.top - STRIDE, tile.bottom + STRIDE].map((y) => clamp(y, 0, pixels.height));
    const input = crop(pixels, { left, top, right, bottom });
    if (input.data.every((shade) => Math.abs(shade - input.data[0]) < FAINTEST_TEXT)) continue;
    const output = { ...input, data: new Uint8Array((await network.run(input)).map((value) => 255 * value)) };
    const own = { left: tile.left - left, top: tile.top - top, right: tile.right - left, bottom: tile.bottom - top };
    paste(map, crop(output, own), { x: tile.left, y: tile.top });
  }
  return map;
}

function tilesOf({ width, height }: Size): Box[] {
  const evenPart = (side: number, most: number): number => Math.ceil(side / Math.ceil(side / most) / STRIDE) * STRIDE;
  const across = evenPart(width, LONGEST_TILE);
  const down = evenPart(height, TILE_PIXELS / across);
  const tiles: Box[] = [];
  for (let top = 0; top < height; top += down) {
    for (let left = 0; left < width; left += across) {
      tiles.push({ left, top, right: Math.min(left + across, width), bottom: Math.min(top + down, height) });
    }
  }
  return tiles;
}

function meanIn({ runs, area }: Region, { width, data }: Pixels): number {
  return sum(runs, ({ y, start, end }) => sum([...data.subarray(y * width + start, y * width + end)])) / area;
}

/** The angle of a region's principal axis. */
function axisOf({ runs, area, left, top }: Region): number {
  let [sumX, sumY, sumXX, sumYY, sumXY] = [0, 0, 0, 0, 0];
  for (const run of runs) {
    const y = run.y - top;
    for (let x = run.start - left; x < run.end - left; x++) {
      sumX += x;
      sumY += y;
      sumXX += x * x;
      sumYY += y * y;
      sumXY += x * y;
    }
  }
  const covariance = sumXY - sumX * sumY / area;
  return Math.atan2(2 * covariance, sumXX - sumX ** 2 / area - sumYY + sumY ** 2 / area) * 90 / Math.PI;
}

/** The smallest rectangle at this angle that holds a region. */
function rectangleOf({ runs }: Region, angle: number): TextLine {
  const [sin, cos] = [Math.sin(angle * Math.PI / 180), Math.cos(angle * Math.PI / 180)];
  const ends = runs.flatMap(({ y, start, end }) => [start + 0.5, end - 0.5].map((x) => ({ x, y: y + 0.5 })));
  const [along, across] = [ends.map(({ x, y }) => x * cos + y * sin), ends.map(({ x, y }) => y * cos - x * sin)]
    .map((places) => {
      const [least, most] = [Math.min(...places), Math.max(...places)];
      return { middle: (least + most) / 2, extent: most - least + 1 };
    });
  return {
    centre: { x: along.middle * cos - across.middle * sin, y: along.middle * sin + across.middle * cos },
    length: along.extent,
    thickness: across.extent,
    angle,
  };
}

/** The smallest turn, from -90 to 90 degrees, that lays one axis on another. */
function turnBetween(from: number, to: number): number {
  return to - from - 180 * Math.round((to - from) / 180);
}

/** The angle, from -45 up to 135 degrees, of most of the text. */
function usualAngle(lines: TextLine[]): number {
  const long = lines.filter(({ length, thickness }) => length > ELONGATED * thickness);
  const lengthAt = (angle: number): number =>
    sum(long.filter((line) => Math.abs(turnBetween(angle, line.angle)) <= 45), ({ length }) => length);
  const rough = lengthAt(90) > lengthAt(0) ? 90 : 0;
  const turns = long.map(({ angle, length }) => ({ turn: turnBetween(rough, angle), length }));
  return rough +
    weightedMedian(turns.filter(({ turn }) => Math.abs(turn) <= 45), ({ turn }) => turn, ({ length }) => length);
}

// Finds the lines of a picture. The network marks the core of each, which is then grown to the whole line (DBNet).
import type { Box } from "#base/box.ts";
import { sum, weightedMedian } from "#base/statistics.ts";
import { blank, crop, grown, paste, type Pixels, type Size } from "#engines/image/pixels.ts";
import { type Region, regionsOf } from "#engines/image/regions.ts";
import { resize } from "#engines/image/resize.ts";
import type { PieceWork } from "../two_cores.ts";
import { loadNetwork } from "./model.ts";
import { type TextLine, withoutOverlaps } from "./text_line.ts";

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
/** A picture is cut into tiles, to bound the memory and to share the work. Each has a margin of one stride. */
const TILE_PIXELS = 320_000;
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

/** Runs `tileDetection` on each of some tiles. */
type MapTiles = (tiles: Pixels[]) => Promise<Pixels[]>;

/** For each pixel of a tile, the probability that it is in the core of a line, from 0 to 255. */
export const tileDetection: PieceWork<string, Pixels, Pixels> = {
  kind: "ocrTiles",
  async run(tile, folder) {
    if (tile.data.every((shade) => Math.abs(shade - tile.data[0]) < FAINTEST_TEXT)) return blank(tile, 1, 0);
    const probabilities = await (await loadNetwork(folder, "detector")).run(tile);
    return { ...tile, data: new Uint8Array(probabilities.map((value) => 255 * value)) };
  },
};

/** Finds the lines of a grey picture. `letterHeight` is a guess at its usual letter, or 0. */
export async function detect(grey: Pixels, letterHeight: number, mapTiles: MapTiles): Promise<Detection> {
  const fitting = (pixels: number): number => Math.sqrt(pixels / grey.data.length);
  const wanted = Math.max(letterHeight > 0 ? LETTER_HEIGHT / letterHeight : 0, fitting(LEAST_PIXELS));
  const scale = Math.min(wanted, fitting(MOST_PIXELS), MOST_ENLARGED);
  const size = { width: Math.ceil(grey.width * scale), height: Math.ceil(grey.height * scale) };
  const map = await probabilityMap(padded(resize(grey, size)), mapTiles);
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
  return { lines: withoutOverlaps(lines), angle };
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

/** The detector's output for a whole picture, put together from that for its tiles. */
async function probabilityMap(pixels: Pixels, mapTiles: MapTiles): Promise<Pixels> {
  const tiles = tilesOf(pixels).map((own) => ({ own, withMargin: grown(own, STRIDE, pixels) }));
  const outputs = await mapTiles(tiles.map(({ withMargin }) => crop(pixels, withMargin)));
  const map = blank(pixels, 1, 0);
  tiles.forEach(({ own, withMargin: { left, top } }, index) => {
    const inOutput = { left: own.left - left, top: own.top - top, right: own.right - left, bottom: own.bottom - top };
    paste(map, crop(outputs[index], inOutput), { x: own.left, y: own.top });
  });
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

import { area, type Box, unionOf } from "#base/box.ts";
import { brightestOfCells, dilated } from "#engines/image/filters.ts";
import { blank, grown, type Pixels } from "#engines/image/pixels.ts";
import { type Region, regionsOf } from "#engines/image/regions.ts";
import type { Aligned } from "./align.ts";

/** `mask` is 1 for each changed pixel, `share` is from 0 to 1, and `regions` come largest first. */
export interface Changes {
  mask: Pixels;
  share: number;
  regions: Box[];
}

/** Changes within a few cells of each other, such as the letters of a word, are one region. */
const CELL = 6;
const RED = [230, 0, 40];
const MAX_FRAMES = 200;

/** Finds the pixels that differ. */
export function changesBetween({ first, second, shared, covered, tolerance }: Aligned): Changes {
  const mask = blank(first, 1, 0);
  const [a, b] = [first.data, second.data];
  let [changed, total] = [0, 0];
  for (let y = 0; y < mask.height; y++) {
    const both = y < shared.height ? shared.width : 0;
    const either = Math.max(...covered.map(({ width, height }) => y < height ? width : 0));
    total += either;
    for (let x = 0, at = y * mask.width, from = 3 * at; x < either; x++, at++, from += 3) {
      const most = Math.max(
        Math.abs(a[from] - b[from]),
        Math.abs(a[from + 1] - b[from + 1]),
        Math.abs(a[from + 2] - b[from + 2]),
      );
      if (x >= both || most > tolerance) changed += mask.data[at] = 1;
    }
  }
  const regions = regionsOf(dilated(brightestOfCells(mask, CELL), 1)).map((cells) => tightBox(cells, mask));
  return { mask, share: changed / total, regions: regions.sort((a, b) => area(b) - area(a)) };
}

/** The box around the changed pixels in some cells. */
function tightBox({ runs }: Region, { width, height, data }: Pixels): Box {
  return unionOf(runs.flatMap((run) => {
    const rows: Box[] = [];
    for (let y = run.y * CELL; y < Math.min((run.y + 1) * CELL, height); y++) {
      const row = data.subarray(y * width + run.start * CELL, y * width + Math.min(run.end * CELL, width));
      const [first, start] = [row.indexOf(1), run.start * CELL];
      if (first >= 0) rows.push({ left: start + first, top: y, right: start + row.lastIndexOf(1) + 1, bottom: y + 1 });
    }
    return rows;
  }));
}

/** The picture faded, with its changed pixels tinted red and a frame around each region. */
export function markedUp(pixels: Pixels, { mask, regions }: Changes): Pixels {
  const data = pixels.data.map((value, at) => (value + (mask.data[at / 3 | 0] ? RED[at % 3] : 255)) / 2);
  const paint = (x: number, y: number): void => data.set(RED, 3 * (y * pixels.width + x));
  for (const region of regions.slice(0, MAX_FRAMES)) {
    const { left, top, right, bottom } = grown(region, 3, pixels);
    for (let x = left; x < right; x++) for (const y of [top, bottom - 1]) paint(x, y);
    for (let y = top; y < bottom; y++) for (const x of [left, right - 1]) paint(x, y);
  }
  return { ...pixels, data };
}

import type { Box } from "#base/box.ts";
import { median } from "#base/statistics.ts";
import { type Region, regionsOf } from "#engines/image/regions.ts";
import type { Raster } from "./raster.ts";

/** A pixel is ink if it is darker than this fraction of the paper's shade. */
const INK = 0.72;
/** The paper's shade is the median of this many pixels. */
const PAPER_SAMPLES = 2_000;

/** Measures the ink of a scan, in boxes of whole pixels. Past the edge of the page there is none. */
export class Ink {
  readonly paper: number;
  readonly threshold: number;
  /** The connected parts of the ink. Most are single letters. */
  readonly regions: Region[];

  constructor(readonly raster: Raster) {
    const { data } = raster;
    const step = (data.length - 1) / PAPER_SAMPLES;
    this.paper = median(Array.from({ length: PAPER_SAMPLES }, (_, index) => data[Math.floor(index * step)]));
    const threshold = this.threshold = INK * this.paper;
    const inked = new Uint8Array(data.length);
    for (let at = 0; at < data.length; at++) if (data[at] < threshold) inked[at] = 1;
    this.regions = regionsOf({ ...raster, data: inked });
  }

  has(x: number, y: number): boolean {
    const { data, width } = this.raster;
    return x >= 0 && x < width && data[y * width + x] < this.threshold;
  }

  /** The fraction of a box that is ink. */
  fraction({ left, top, right, bottom }: Box): number {
    let inked = 0;
    for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) if (this.has(x, y)) inked++;
    return inked / ((right - left) * (bottom - top) || 1);
  }

  /** The fraction of a box's rows that have any ink. */
  rowsInked({ left, top, right, bottom }: Box): number {
    let inked = 0;
    for (let y = top; y < bottom; y++) {
      let x = left;
      while (x < right && !this.has(x, y)) x++;
      if (x < right) inked++;
    }
    return inked / (bottom - top);
  }

  /** The fraction of a box's columns that have any ink. */
  columnsInked({ left, top, right, bottom }: Box): number {
    let inked = 0;
    for (let x = left; x < right; x++) {
      let y = top;
      while (y < bottom && !this.has(x, y)) y++;
      if (y < bottom) inked++;
    }
    return inked / (right - left);
  }
}

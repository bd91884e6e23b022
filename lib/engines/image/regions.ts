import type { Box } from "#base/box.ts";
import type { Pixels } from "./pixels.ts";

/** A stretch of one row, from `start` up to but not including `end`. */
export interface Run {
  y: number;
  start: number;
  end: number;
}

/** Runs that touch each other, from the top down, and the box around them. */
export interface Region<Part extends Run = Run> extends Box {
  area: number;
  runs: Part[];
}

/** The connected regions of the pixels that are not zero in a grey picture. Corners count as touching. */
export function regionsOf({ width, height, data }: Pixels): Region[] {
  const runs: Run[] = [];
  for (let y = 0; y < height; y++) {
    for (let x = 0, row = y * width; x < width; x++) {
      if (data[row + x] === 0) continue;
      const start = x;
      while (x < width && data[row + x] !== 0) x++;
      runs.push({ y, start, end: x });
    }
  }
  return connect(runs);
}

/** Groups runs, given in reading order, that touch and are `alike`. */
export function connect<Part extends Run>(runs: Part[], alike?: (a: Part, b: Part) => boolean): Region<Part>[] {
  const parents = new Int32Array(runs.length).map((_, index) => index);
  const rootOf = (index: number): number => {
    while (parents[index] !== index) index = parents[index] = parents[parents[index]];
    return index;
  };
  for (let index = 0, first = 0; index < runs.length; index++) {
    const run = runs[index];
    while (runs[first].y < run.y - 1 || (runs[first].y < run.y && runs[first].end < run.start)) first++;
    for (let above = first; runs[above].y < run.y && runs[above].start <= run.end; above++) {
      if (!alike || alike(runs[above], run)) parents[rootOf(index)] = rootOf(above);
    }
  }
  const regions: Region<Part>[] = [];
  const places = new Int32Array(runs.length);
  runs.forEach((run, index) => {
    const place = places[rootOf(index)] ||= regions.push({
      left: run.start,
      top: run.y,
      right: run.end,
      bottom: run.y + 1,
      area: 0,
      runs: [],
    });
    const region = regions[place - 1];
    region.left = Math.min(region.left, run.start);
    region.right = Math.max(region.right, run.end);
    region.bottom = run.y + 1;
    region.area += run.end - run.start;
    region.runs.push(run);
  });
  return regions;
}

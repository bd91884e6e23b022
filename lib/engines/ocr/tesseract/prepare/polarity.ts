// Turns light text on dark into dark on light: the whole picture, and each panel, bar and button by itself.
import { area, height, width } from "#base/box.ts";
import { inverted } from "#engines/image/filters.ts";
import type { Pixels } from "#engines/image/pixels.ts";
import { connect, type Region, type Run } from "#engines/image/regions.ts";

interface FlatRun extends Run {
  shade: number;
}

const TILE = 48;
/** Shades this close count as one, which allows for JPEG's ripples. */
const TOLERANCE = 10;
/** The paper's own grain, or what is left of dithering, stays this near to its shade. */
const RIPPLE = 32;
const PALE = 200;
const MIN_RUN = 3;
const MIN_CONTRAST = 40;

/** A copy of a grey picture in which all text is darker than what lies around it. */
export function darkOnLight(grey: Pixels): Pixels {
  const isNegative = isMostlyLightOnDark(grey);
  const result = isNegative ? inverted(grey) : { ...grey, data: grey.data.slice() };
  const grounds = connect(flatRuns(result), (a, b) => Math.abs(a.shade - b.shade) <= TOLERANCE / 3).filter(isPanel);
  const source = isNegative ? inverted(grey) : grey;
  // A button lies inside a panel, so it is painted after it.
  for (const ground of grounds.sort((a, b) => area(b) - area(a))) repaint(ground, source, result);
  return result;
}

/** Text is the lesser part of a tile, so it pulls the tile's mean away from its median, towards its own shade. */
function isMostlyLightOnDark({ width, height, data }: Pixels): boolean {
  const side = Math.max(TILE, Math.round(Math.min(width, height) / 24));
  const step = Math.floor(side / 24);
  const counts = new Uint32Array(256);
  let votes = 0;
  for (let top = 0; top < height; top += side) {
    for (let left = 0; left < width; left += side) {
      counts.fill(0);
      let total = 0;
      for (let y = top; y < Math.min(top + side, height); y += step) {
        for (let x = left; x < Math.min(left + side, width); x += step, total++) {
          counts[data[y * width + x]]++;
        }
      }
      let median = 0;
      for (let seen = counts[0]; seen < total / 2;) seen += counts[++median];
      const pull = counts.reduce(
        (sum, count, shade) => Math.abs(shade - median) > RIPPLE ? sum + count * (shade - median) : sum,
        0,
      );
      if (Math.abs(pull) > 2 * total) votes += Math.sign(pull);
    }
  }
  return votes > 0;
}

function flatRuns({ width, height, data }: Pixels): FlatRun[] {
  const runs: FlatRun[] = [];
  for (let y = 0; y < height; y++) {
    for (let x = 0, row = y * width; x < width;) {
      const start = x;
      let sum = data[row + x];
      let [low, high] = [sum, sum];
      for (x++; x < width; x++) {
        const shade = data[row + x];
        if (shade < low) low = shade;
        else if (shade > high) high = shade;
        if (high - low > TOLERANCE) break;
        sum += shade;
      }
      if (x - start >= MIN_RUN) runs.push({ y, start, end: x, shade: Math.round(sum / (x - start)) });
    }
  }
  return runs;
}

/** Whether a flat region is a ground that text could stand on, and not the stroke of a large letter. */
function isPanel(region: Region<FlatRun>): boolean {
  const { runs, top } = region;
  const [across, down] = [width(region), height(region)];
  if (across < 20 || down < 10) return false;
  if (runs[0].shade > PALE || runs.length >= 6 * down) return true;
  const wide = runs.filter(({ start, end }) => end - start >= 0.7 * across);
  const isClosed = wide.length >= 4 && wide[1].y < top + down / 4 && wide.at(-2)!.y > top + down * 0.7;
  const holdsLetters = runs.some((run, index) => runs[index + 3]?.y === run.y);
  return isClosed && holdsLetters && region.area >= 0.5 * area(region);
}

/** Makes a ground white and what stands on it dark, if its text is light or if it is of one even shade. */
function repaint({ runs, area }: Region<FlatRun>, { width, data }: Pixels, result: Pixels): void {
  const shade = Math.round(runs.reduce((sum, run) => sum + run.shade * (run.end - run.start), 0) / area);
  // A band of a gradient is flat enough to be a region, but its runs end in another shade than they start in.
  const offShade = ({ y, start, end }: Run): number =>
    Math.abs(data[y * width + start + 1] - shade) + Math.abs(data[y * width + end - 2] - shade);
  const unevenness = runs.reduce((sum, run) => sum + offShade(run) * (run.end - run.start), 0) / area / 2;
  // What lies between two runs of a row stands on the ground, unless it is too wide to be a word.
  const ends = runs.map((run, index) => runs[index + 1]?.y === run.y ? runs[index + 1].start : run.end);
  let [lighter, darker] = [0, 0];
  runs.forEach(({ y, end }, index) => {
    if (ends[index] - end > 80) return;
    for (let at = y * width + end; at < y * width + ends[index]; at++) {
      if (data[at] > shade + MIN_CONTRAST) lighter++;
      else if (data[at] < shade - MIN_CONTRAST) darker++;
    }
  });
  const isLight = lighter > 2 * darker && lighter > 0.01 * area;
  if (!isLight && (unevenness > 1 || shade === 255)) return;
  runs.forEach(({ y, start, end }, index) => {
    const last = ends[index] - end > 200 ? end : ends[index];
    for (let at = y * width + start; at < y * width + last; at++) result.data[at] = 255 - Math.abs(data[at] - shade);
  });
}

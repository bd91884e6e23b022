import { type Axis, type Box, boxAround, centreY, height, transpose, width } from "#base/box.ts";
import { clusters } from "#base/spatial_index.ts";
import type { Rule } from "../text/marks.ts";
import type { Raster } from "./raster.ts";

/** A straight border between two shades. A drawn line is two of them, back to back. */
interface Border {
  box: Box;
  darkens: boolean;
}

/** Out of 255: less than the step to the palest shading, and more than a scanner's grain. */
const FAINTEST = 9;
/** In points. */
const SHORTEST = 9;
const THICKEST = 3.5;
/** In pixels: a line may break off for this long. */
const LAPSE = 2;

/** The horizontal (x) or vertical (y) lines of a page, but for those that its letters make. */
export function straightLines(raster: Raster, lettered: Uint8Array, axis: Axis): Rule[] {
  const borders = bordersOf(raster, lettered, axis);
  const lines = clusters(borders, 0.75 * THICKEST).flatMap((group) => {
    const box = boxAround(group);
    // A thick band of borders is the grain of a photograph.
    if (height(box) > 2 * THICKEST) return [];
    const faint = group.every(({ darkens }) => darkens === group[0].darkens);
    return width(box) < SHORTEST
      ? []
      : [{ box: { left: box.left, top: centreY(box), right: box.right, bottom: centreY(box) }, faint }];
  });
  return axis === "x" ? lines : lines.map(({ box, faint }) => ({ box: transpose(box), faint }));
}

/** Borders along an axis, as if that were level. */
function bordersOf({ data, width, height, scale }: Raster, lettered: Uint8Array, axis: Axis): Border[] {
  const [length, breadth, along, aside] = axis === "x" ? [width, height, 1, width] : [height, width, width, 1];
  const borders: Border[] = [];
  for (let line = 1; line < breadth - 1; line++) {
    // Of the pixels that show the border, `clear` counts those that lie outside words.
    let start = 0, last = 0, sign = 0, hits = 0, clear = 0, earlier = 0, previous = 0;
    for (let step = 0, at = line * aside; step <= length + LAPSE; step++, at += along) {
      // The mean of three steps evens out the grain of the paper.
      const latest = step < length ? data[at + aside] - data[at - aside] : 0;
      const change = (earlier + previous + latest) / 3;
      earlier = previous, previous = latest;
      const here = change > FAINTEST ? 1 : change < -FAINTEST ? -1 : 0;
      if (sign !== 0 && here !== sign && step - last > LAPSE) {
        if (last - start >= SHORTEST * scale && clear > 0.5 * (last - start) && hits > 0.75 * (last - start)) {
          const y = (line + 0.5) / scale;
          borders.push({
            box: { left: (start - 1) / scale, top: y, right: (last + 1) / scale, bottom: y },
            darkens: sign < 0,
          });
        }
        sign = 0;
      }
      if (sign === 0 && here !== 0) [start, sign, hits, clear] = [step, here, 0, 0];
      if (here !== 0 && here === sign) {
        last = step;
        hits++;
        clear += 1 - lettered[at];
      }
    }
  }
  return borders;
}

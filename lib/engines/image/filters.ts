// Filters for grey pictures.
import { blank, type Pixels } from "./pixels.ts";

/** One pixel for each square of `side` pixels: the brightest in it. */
export function brightestOfCells({ width, height, data }: Pixels, side: number): Pixels {
  const cells = blank({ width: Math.ceil(width / side), height: Math.ceil(height / side) }, 1, 0);
  const out = cells.data;
  for (let y = 0; y < height; y++) {
    const rowEnd = (y + 1) * width;
    for (let at = y * width, cell = Math.floor(y / side) * cells.width; at < rowEnd; cell++) {
      let most = out[cell];
      for (const end = Math.min(at + side, rowEnd); at < end; at++) if (data[at] > most) most = data[at];
      out[cell] = most;
    }
  }
  return cells;
}

/** One pixel for each square of `side` pixels: their mean. */
export function meanOfCells({ width, height, data }: Pixels, side: number): Pixels {
  const cells = blank({ width: Math.ceil(width / side), height: Math.ceil(height / side) }, 1);
  const sums = new Uint32Array(cells.width * side);
  const out = cells.data;
  for (let top = 0, to = 0; top < height; top += side) {
    const rows = Math.min(side, height - top);
    sums.set(data.subarray(top * width, (top + 1) * width));
    for (let y = top + 1; y < top + rows; y++) {
      for (let x = 0, at = y * width; x < width; x++, at++) sums[x] += data[at];
    }
    for (let left = 0; left < width; left += side) {
      const count = rows * Math.min(side, width - left);
      let sum = count >> 1;
      for (let x = left; x < left + side; x++) sum += sums[x];
      out[to++] = sum / count;
    }
  }
  return cells;
}

/** Each pixel becomes the brightest within `across` of it to the sides, and `down` above and below. */
export function dilated(pixels: Pixels, across: number, down: number = across): Pixels {
  const { width, height } = pixels;
  const data = pixels.data.slice();
  for (const step of stepsTo(across)) {
    for (let y = 0; y < height; y++) spread(data.subarray(y * width, (y + 1) * width), step);
  }
  for (const step of stepsTo(down)) spread(data, step * width);
  return { ...pixels, data };
}

/** Each pass reaches as far again as those before it, so a wide window takes few. */
function* stepsTo(radius: number): Generator<number> {
  for (let reach = 0; reach < radius; reach = 2 * reach + 1) yield Math.min(reach + 1, radius - reach);
}

function spread(data: Uint8Array, step: number): void {
  for (let at = 0; at < data.length - step; at++) if (data[at + step] > data[at]) data[at] = data[at + step];
  for (let at = data.length - 1; at >= step; at--) if (data[at - step] > data[at]) data[at] = data[at - step];
}

/** Each pixel becomes the darkest within that reach of it. */
export function eroded(pixels: Pixels, across: number, down: number = across): Pixels {
  return inverted(dilated(inverted(pixels), across, down));
}

/** The negative of a picture. */
export function inverted(pixels: Pixels): Pixels {
  const data = new Uint8Array(pixels.data.length);
  for (let at = 0; at < data.length; at++) data[at] = 255 - pixels.data[at];
  return { ...pixels, data };
}

/** Blurs a picture a little, in place. */
export function soften({ width, data }: Pixels): void {
  for (const step of [1, width]) {
    const source = data.slice();
    for (let at = step; at < data.length - step; at++) {
      data[at] = (source[at - step] + 2 * source[at] + source[at + step] + 2) >> 2;
    }
  }
}

import type { Pixels, Size } from "./pixels.ts";

/** For each pixel of the result, the first source pixel that feeds it and the weights of `taps` from there. */
interface Filter {
  taps: number;
  starts: Int32Array;
  weights: Float32Array;
}

/** The picture at another size, by a cubic filter that widens as it shrinks, so that thin strokes survive. */
export function resize(pixels: Pixels, { width, height }: Size): Pixels {
  if (width === pixels.width && height === pixels.height) return pixels;
  // The pass along rows costs more for each pixel, so it gets the picture with fewer rows.
  return height < pixels.height
    ? resizeRows(resizeColumns(pixels, height), width)
    : resizeColumns(resizeRows(pixels, width), height);
}

/** The picture with both sides multiplied by a factor. */
export function scaled(pixels: Pixels, factor: number): Pixels {
  const side = (length: number): number => Math.max(Math.round(length * factor), 1);
  return resize(pixels, { width: side(pixels.width), height: side(pixels.height) });
}

/** The picture, shrunk if need be so that neither side passes `side`. */
export function fitted(pixels: Pixels, side: number): Pixels {
  return scaled(pixels, Math.min(side / Math.max(pixels.width, pixels.height), 1));
}

function resizeRows(pixels: Pixels, width: number): Pixels {
  const { height, channels, data } = pixels;
  const { taps, starts, weights } = filterFor(pixels.width, width);
  const result = new Uint8ClampedArray(width * height * channels);
  for (let y = 0, to = 0; y < height; y++) {
    const row = y * pixels.width;
    for (let x = 0; x < width; x++) {
      for (let channel = 0; channel < channels; channel++) {
        let sum = 0;
        let from = (row + starts[x]) * channels + channel;
        for (let tap = x * taps, end = tap + taps; tap < end; tap++, from += channels) sum += data[from] * weights[tap];
        result[to++] = sum;
      }
    }
  }
  return { width, height, channels, data: new Uint8Array(result.buffer) };
}

function resizeColumns(pixels: Pixels, height: number): Pixels {
  const { width, channels, data } = pixels;
  const { taps, starts, weights } = filterFor(pixels.height, height);
  const length = width * channels;
  const result = new Uint8ClampedArray(length * height);
  const sums = new Float32Array(length);
  for (let y = 0; y < height; y++) {
    sums.fill(0);
    for (let tap = 0; tap < taps; tap++) {
      const weight = weights[y * taps + tap];
      const from = (starts[y] + tap) * length;
      if (weight !== 0) { for (let x = 0; x < length; x++) sums[x] += data[from + x] * weight; }
    }
    result.set(sums, y * length);
  }
  return { width, height, channels, data: new Uint8Array(result.buffer) };
}

function filterFor(from: number, to: number): Filter {
  const step = from / to;
  const spread = Math.max(step, 1);
  const taps = Math.min(Math.ceil(4 * spread), from);
  const starts = new Int32Array(to);
  const weights = new Float32Array(to * taps);
  for (let index = 0; index < to; index++) {
    const centre = (index + 0.5) * step - 0.5;
    const start = starts[index] = Math.min(Math.max(Math.floor(centre - 2 * spread) + 1, 0), from - taps);
    let total = 0;
    for (let tap = 0; tap < taps; tap++) total += weights[index * taps + tap] = cubic((start + tap - centre) / spread);
    for (let tap = 0; tap < taps; tap++) weights[index * taps + tap] /= total;
  }
  return { taps, starts, weights };
}

/** The Catmull-Rom kernel. */
function cubic(distance: number): number {
  const x = Math.abs(distance);
  return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? ((2.5 - 0.5 * x) * x - 4) * x + 2 : 0;
}

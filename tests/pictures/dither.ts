// The two ways in which a fax or a scanner turns grey into black and white.
import { shaded } from "./draw.ts";

/** Threshold maps: dots that are spread out, and dots that grow in clusters as in a halftone. */
export const DITHER_MAPS = {
  dispersed: [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]],
  clustered: [[3, 1, 6, 4], [2, 0, 7, 5], [6, 4, 3, 1], [7, 5, 2, 0]],
};

/** Ordered dithering, with one of `DITHER_MAPS`. */
export function ordered(picture, map: number[][]) {
  const levels = Math.max(...map.flat()) + 2;
  return shaded(picture, (grey, x, y) => Number(grey * levels >= map[y % 4][x % 4] + 1));
}

/** Floyd and Steinberg's error diffusion. */
export function diffused(picture) {
  const stride = picture.getWidth() + 2;
  const errors = new Float32Array(stride * (picture.getHeight() + 1));
  const shares = [[1, 7], [stride - 1, 3], [stride, 5], [stride + 1, 1]];
  return shaded(picture, (grey, x, y) => {
    const at = y * stride + x + 1;
    const wanted = grey + errors[at];
    const shown = Number(wanted >= 0.5);
    for (const [step, share] of shares) errors[at + step] += (wanted - shown) * share / 16;
    return shown;
  });
}

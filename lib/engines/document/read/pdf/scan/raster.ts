import { type Box, mapEdges } from "#base/box.ts";
import { clamp } from "#base/statistics.ts";
import type { Pixels } from "#engines/image/pixels.ts";

/** An upright page in grey, with `scale` pixels for each point. */
export interface Raster extends Pixels {
  scale: number;
}

/** The pixels that a box in points covers, kept inside the raster. */
export function inPixels(box: Box, { width, height, scale }: Raster): Box {
  const { left, top, right, bottom } = mapEdges(box, (edge) => Math.round(edge * scale));
  return {
    left: clamp(left, 0, width),
    top: clamp(top, 0, height),
    right: clamp(right, 0, width),
    bottom: clamp(bottom, 0, height),
  };
}

/** The shades of the paper and of the ink in a word's box. Either may be the darker. */
export function shadesIn(box: Box, raster: Raster): { paper: number; ink: number } {
  const { data, width } = raster;
  const { left, top, right, bottom } = inPixels(box, raster);
  const counts = new Uint32Array(256);
  for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) counts[data[y * width + x]]++;
  const shadeAt = (part: number): number => {
    let below = part * (right - left) * (bottom - top);
    return counts.findIndex((count) => (below -= count) < 0);
  };
  const [dark, middle, light] = [0.01, 0.5, 0.99].map(shadeAt);
  return middle - dark > light - middle ? { paper: shadeAt(0.7), ink: dark } : { paper: shadeAt(0.3), ink: light };
}

/** Gives a box in points one shade. */
export function paint(raster: Raster, box: Box, shade: number): void {
  const { left, top, right, bottom } = inPixels(box, raster);
  for (let y = top; y < bottom; y++) raster.data.fill(shade, y * raster.width + left, y * raster.width + right);
}

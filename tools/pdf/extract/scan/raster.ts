import type { Pixels } from "../../../../lib/image/pixels.ts";
import type { Box } from "../blocks.ts";

/** An upright page in grey, with `scale` pixels for each point. */
export interface Raster extends Pixels {
  scale: number;
}

/** The pixels that a box in points covers, kept inside the raster. */
export function inPixels(box: Box, { width, height, scale }: Raster): Box {
  return box.map((edge, side) => Math.min(Math.max(Math.round(edge * scale), 0), side % 2 ? height : width)) as Box;
}

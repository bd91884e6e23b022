import type { Matrix, Point, Quad } from "mupdf";
import type { Box } from "#base/box.ts";

/** The middle of four corners. */
export function middleOf(quad: Quad): Point {
  return [(quad[0] + quad[6]) / 2, (quad[1] + quad[7]) / 2];
}

/** The upright box around a transformed one. */
export function transform({ left, top, right, bottom }: Box, [a, b, c, d, e, f]: Matrix): Box {
  return {
    left: Math.min(a * left, a * right) + Math.min(c * top, c * bottom) + e,
    top: Math.min(b * left, b * right) + Math.min(d * top, d * bottom) + f,
    right: Math.max(a * left, a * right) + Math.max(c * top, c * bottom) + e,
    bottom: Math.max(b * left, b * right) + Math.max(d * top, d * bottom) + f,
  };
}

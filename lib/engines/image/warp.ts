// Cuts a four-sided part out of a picture and makes it a rectangle, which undoes both a slant and perspective.
import { type Box, unionOf } from "#base/box.ts";
import { blank, type Pixels, type Point, type Size } from "./pixels.ts";

/** Where a rectangle's top left, top right, bottom right and bottom left corners lie. */
export type Quad = [Point, Point, Point, Point];

/** The corners of a picture of this size. */
export function cornersOf({ width, height }: Size): Quad {
  return [{ x: 0, y: 0 }, { x: width, y: 0 }, { x: width, y: height }, { x: 0, y: height }];
}

/** The box around a box whose corners have been moved. */
export function movedBox({ left, top, right, bottom }: Box, move: (point: Point) => Point): Box {
  const corners = [left, right].flatMap((x) => [top, bottom].map((y) => move({ x, y })));
  return unionOf(corners.map(({ x, y }) => ({ left: x, top: y, right: x, bottom: y })));
}

/** The distance between two points. */
export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** The size at which a quad loses no detail: that of its longer sides. */
export function sizeOf([a, b, c, d]: Quad): Size {
  return {
    width: Math.max(Math.round(Math.max(distance(a, b), distance(d, c))), 1),
    height: Math.max(Math.round(Math.max(distance(a, d), distance(b, c))), 1),
  };
}

/** The homography from a rectangle of this size onto a quad, as the rows of its matrix (Heckbert, 1989). */
function homography([p0, p1, p2, p3]: Quad, { width, height }: Size): number[] {
  const [sumX, sumY] = [p0.x - p1.x + p2.x - p3.x, p0.y - p1.y + p2.y - p3.y];
  const determinant = (p1.x - p2.x) * (p3.y - p2.y) - (p3.x - p2.x) * (p1.y - p2.y);
  const g = (sumX * (p3.y - p2.y) - (p3.x - p2.x) * sumY) / determinant;
  const h = ((p1.x - p2.x) * sumY - sumX * (p1.y - p2.y)) / determinant;
  return [
    [p1.x - p0.x + g * p1.x, p3.x - p0.x + h * p3.x, p0.x],
    [p1.y - p0.y + g * p1.y, p3.y - p0.y + h * p3.y, p0.y],
    [g, h, 1],
  ].flatMap(([across, down, constant]) => [across / width, down / height, constant]);
}

/** Tells where a point of the rectangle lies in the quad. */
export function projection(quad: Quad, size: Size): (point: Point) => Point {
  const [a, b, c, d, e, f, g, h] = homography(quad, size);
  return ({ x, y }) => ({ x: (a * x + b * y + c) / (g * x + h * y + 1), y: (d * x + e * y + f) / (g * x + h * y + 1) });
}

/** The part of a grey picture inside a quad, as a rectangle. Past its edges, the picture's last pixels repeat. */
export function warp({ width, height, data }: Pixels, quad: Quad, size: Size = sizeOf(quad)): Pixels {
  const [a, b, c, d, e, f, g, h] = homography(quad, size);
  const result = blank(size, 1);
  const out = result.data;
  for (let row = 0.5, to = 0; row < size.height; row++) {
    for (let column = 0.5; column < size.width; column++) {
      const depth = g * column + h * row + 1;
      const x = Math.min(Math.max((a * column + b * row + c) / depth - 0.5, 0), width - 1);
      const y = Math.min(Math.max((d * column + e * row + f) / depth - 0.5, 0), height - 1);
      const left = x | 0, top = y | 0, at = top * width + left;
      const right = x > left ? 1 : 0, below = y > top ? width : 0;
      const upper = data[at] + (data[at + right] - data[at]) * (x - left);
      const lower = data[at + below] + (data[at + below + right] - data[at + below]) * (x - left);
      out[to++] = upper + (lower - upper) * (y - top) + 0.5;
    }
  }
  return result;
}

// Convex polygons, with their corners in clockwise order as seen in a picture.
import { maxBy } from "#base/lists.ts";
import { sum } from "#base/statistics.ts";
import type { Point } from "./pixels.ts";
import type { Run } from "./regions.ts";
import type { Quad } from "./warp.ts";

/** Twice the area of a triangle; negative if its corners run anticlockwise. */
function cross(a: Point, b: Point, c: Point): number {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/** The convex hull of some runs of pixels (Andrew's monotone chain). */
export function hullOf(runs: Run[]): Point[] {
  const points = runs.flatMap(({ y, start, end }) => [start, end].flatMap((x) => [{ x, y }, { x, y: y + 1 }]))
    .sort((a, b) => a.x - b.x || a.y - b.y);
  return [points, points.toReversed()].flatMap((sorted) => {
    const chain: Point[] = [];
    for (const point of sorted) {
      while (chain.length >= 2 && cross(chain.at(-2)!, chain.at(-1)!, point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  });
}

/** Each side of a polygon, as its two ends. */
export function sidesOf(polygon: Point[]): [Point, Point][] {
  return polygon.map((corner, index) => [corner, polygon[(index + 1) % polygon.length]]);
}

/** The area of a polygon. */
export function areaOf(polygon: Point[]): number {
  return sum(sidesOf(polygon), ([from, to]) => cross(polygon[0], from, to)) / 2;
}

/** Where a level line enters a polygon and leaves it. If it misses, the start lies after the end. */
export function spanAt(polygon: Point[], y: number): [start: number, end: number] {
  const crossings = sidesOf(polygon).filter(([from, to]) => from.y <= y !== to.y <= y)
    .map(([from, to]) => from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y));
  return [Math.min(...crossings), Math.max(...crossings)];
}

/** A tight quad around a polygon, from its top left corner. It restores corners that are rounded, folded or cut off. */
export function quadAround(polygon: Point[]): Quad | undefined {
  let corners = polygon;
  while (corners.length > 4) {
    // A side is dropped by extending its two neighbours until they meet. The one that adds least area goes first.
    const choices = corners.flatMap((_, index) => {
      const [before, from, to, after] = [0, 1, 2, 3].map((step) => corners[(index + step) % corners.length]);
      const reach = cross(to, after, from) / (cross(to, after, before) - cross(to, after, from));
      const meeting = { x: from.x + (from.x - before.x) * reach, y: from.y + (from.y - before.y) * reach };
      return reach >= 0 && Number.isFinite(reach) ? [{ from, to, meeting }] : [];
    });
    const best = maxBy(choices, ({ from, meeting, to }) => -cross(from, meeting, to));
    if (!best) return undefined;
    corners = corners.filter((corner) => corner !== best.to).map((one) => one === best.from ? best.meeting : one);
  }
  if (corners.length < 4) return undefined;
  const [topLeft] = maxBy(sidesOf(corners), ([from, to]) => Math.cos(Math.atan2(to.y - from.y, to.x - from.x)))!;
  return [0, 1, 2, 3].map((step) => corners[(corners.indexOf(topLeft) + step) % 4]) as Quad;
}

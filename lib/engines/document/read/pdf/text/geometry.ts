import type { Matrix, Point, Quad } from "mupdf";
import type { Box } from "./blocks.ts";

/** Anything with a place on the page. */
export interface Boxed {
  box: Box;
}

export const width = (box: Box): number => box[2] - box[0];
export const height = (box: Box): number => box[3] - box[1];
export const area = (box: Box): number => Math.max(width(box), 0) * Math.max(height(box), 0);
export const centreX = (box: Box): number => (box[0] + box[2]) / 2;
export const centreY = (box: Box): number => (box[1] + box[3]) / 2;

/** A number held between two bounds. */
export function clamp(number: number, least: number, most: number): number {
  return Math.min(Math.max(number, least), most);
}

/** The width that two boxes share; when negative, the gap between them. */
export const overlapX = (a: Box, b: Box): number => Math.min(a[2], b[2]) - Math.max(a[0], b[0]);

/** The height that two boxes share; when negative, the gap between them. */
export const overlapY = (a: Box, b: Box): number => Math.min(a[3], b[3]) - Math.max(a[1], b[1]);

/** Whether two boxes meet. */
export const touches = (a: Box, b: Box): boolean => overlapX(a, b) >= 0 && overlapY(a, b) >= 0;

/** The part that two boxes share, which has no area if they do not meet. */
export function intersection(a: Box, b: Box): Box {
  return [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
}

/** The share of `inner`, from 0 to 1, that lies in `outer`. */
export function shareInside(inner: Box, outer: Box): number {
  return area(intersection(inner, outer)) / (area(inner) || 1);
}

/** Whether a point lies in a box. */
export function covers(box: Box, x: number, y: number): boolean {
  return x >= box[0] && x <= box[2] && y >= box[1] && y <= box[3];
}

/** Whether the middle of `inner` lies in `outer`. */
export function holds(outer: Box, inner: Box): boolean {
  return covers(outer, centreX(inner), centreY(inner));
}

/** The middle of four corners. */
export function middleOf(quad: Quad): Point {
  return [(quad[0] + quad[6]) / 2, (quad[1] + quad[7]) / 2];
}

/** The smallest box around both. */
export function union(a: Box, b: Box): Box {
  return [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
}

/** The smallest box around all of these. */
export function boxAround(items: Boxed[]): Box {
  return items.reduce<Box>((all, { box }) => union(all, box), [Infinity, Infinity, -Infinity, -Infinity]);
}

/** A box with a margin added on each side. */
export function grow(box: Box, x: number, y = x): Box {
  return [box[0] - x, box[1] - y, box[2] + x, box[3] + y];
}

/** The upright box around a transformed one. */
export function transform([x0, y0, x1, y1]: Box, [a, b, c, d, e, f]: Matrix): Box {
  return [
    Math.min(a * x0, a * x1) + Math.min(c * y0, c * y1) + e,
    Math.min(b * x0, b * x1) + Math.min(d * y0, d * y1) + f,
    Math.max(a * x0, a * x1) + Math.max(c * y0, c * y1) + e,
    Math.max(b * x0, b * x1) + Math.max(d * y0, d * y1) + f,
  ];
}

const STRIP = 16;
// Far enough for the largest page that the format allows.
const LAST_STRIP = 1_000;

/** Finds the items that meet a box without looking at them all. */
export class BoxIndex<Item extends Boxed> {
  #strips = new Map<number, Item[]>();

  constructor(items: Item[] = []) {
    for (const item of items) this.add(item);
  }

  /** An item may grow sideways after this, but not up or down. */
  add(item: Item): void {
    for (let strip = stripOf(item.box[1]); strip <= stripOf(item.box[3]); strip++) {
      const items = this.#strips.get(strip);
      if (items) items.push(item);
      else this.#strips.set(strip, [item]);
    }
  }

  meeting(box: Box): Item[] {
    const found: Item[] = [];
    const first = stripOf(box[1]);
    for (let strip = first; strip <= stripOf(box[3]); strip++) {
      for (const item of this.#strips.get(strip) ?? []) {
        if (touches(item.box, box) && (strip === first || stripOf(item.box[1]) === strip)) found.push(item);
      }
    }
    return found;
  }
}

function stripOf(y: number): number {
  return clamp(Math.floor(y / STRIP), -LAST_STRIP, LAST_STRIP);
}

/** Groups items that come within `reach` of one another, directly or through others. */
export function clusters<Item extends Boxed>(items: Item[], reach: number): Item[][] {
  const index = new BoxIndex(items);
  const seen = new Set<Item>();
  return items.flatMap((first) => {
    if (seen.has(first)) return [];
    seen.add(first);
    const group = [first];
    for (const member of group) {
      for (const other of index.meeting(grow(member.box, reach))) {
        if (!seen.has(other)) group.push(other);
        seen.add(other);
      }
    }
    return [group];
  });
}

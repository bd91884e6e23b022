/** An upright rectangle, measured from the top left: in points on a page, and in pixels in a picture. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Anything with a place on a page or in a picture. */
export interface Boxed {
  box: Box;
}

/** A box as `[left, top, right, bottom]`, the form that MuPDF, arguments and results use. */
export type Edges = [number, number, number, number];

export const boxOf = ([left, top, right, bottom]: Edges): Box => ({ left, top, right, bottom });
export const edgesOf = ({ left, top, right, bottom }: Box): Edges => [left, top, right, bottom];

export const width = (box: Box): number => box.right - box.left;
export const height = (box: Box): number => box.bottom - box.top;
export const area = (box: Box): number => Math.max(width(box), 0) * Math.max(height(box), 0);
export const centreX = (box: Box): number => (box.left + box.right) / 2;
export const centreY = (box: Box): number => (box.top + box.bottom) / 2;

/** The width that two boxes share; when negative, the gap between them. */
export const overlapX = (a: Box, b: Box): number => Math.min(a.right, b.right) - Math.max(a.left, b.left);

/** The height that two boxes share; when negative, the gap between them. */
export const overlapY = (a: Box, b: Box): number => Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);

/** Whether two boxes touch or overlap. */
export const touches = (a: Box, b: Box): boolean => overlapX(a, b) >= 0 && overlapY(a, b) >= 0;

/** The part that two boxes share, which has no area if they do not meet. */
export function intersection(a: Box, b: Box): Box {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** The smallest box around both. */
export function union(a: Box, b: Box): Box {
  return {
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  };
}

/** The smallest box around all of these boxes. */
export function unionOf(boxes: Box[]): Box {
  return boxes.reduce(union, { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity });
}

/** The smallest box around all of these. */
export function boxAround(items: Boxed[]): Box {
  let left = Infinity, top = Infinity, right = -Infinity, bottom = -Infinity;
  for (const { box } of items) {
    left = Math.min(left, box.left);
    top = Math.min(top, box.top);
    right = Math.max(right, box.right);
    bottom = Math.max(bottom, box.bottom);
  }
  return { left, top, right, bottom };
}

/** A box with a margin added on each side. */
export function grow({ left, top, right, bottom }: Box, x: number, y = x): Box {
  return { left: left - x, top: top - y, right: right + x, bottom: bottom + y };
}

/** The fraction of `inner`, from 0 to 1, that lies in `outer`. */
export function fractionInside(inner: Box, outer: Box): number {
  return area(intersection(inner, outer)) / (area(inner) || 1);
}

/** Whether a point lies in a box. */
export function covers(box: Box, x: number, y: number): boolean {
  return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
}

/** Whether the middle of `inner` lies in `outer`. */
export function holds(outer: Box, inner: Box): boolean {
  return covers(outer, centreX(inner), centreY(inner));
}

/** A box with a function applied to each of its edges. */
export function mapEdges({ left, top, right, bottom }: Box, change: (edge: number) => number): Box {
  return { left: change(left), top: change(top), right: change(right), bottom: change(bottom) };
}

/** A box with x and y swapped, so that code for rows can work on columns. */
export function transpose({ left, top, right, bottom }: Box): Box {
  return { left: top, top: left, right: bottom, bottom: right };
}

/** The direction across a page, or down it. */
export type Axis = "x" | "y";

/** Where a box starts and ends along an axis. */
export const startOn = (box: Box, axis: Axis): number => axis === "x" ? box.left : box.top;
export const endOn = (box: Box, axis: Axis): number => axis === "x" ? box.right : box.bottom;

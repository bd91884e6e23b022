import type { Matrix, Path } from "mupdf";
import { type Box, height, union, width } from "#base/box.ts";

/** One unbroken part of a path. */
export interface Outline {
  box: Box;
  /** Its horizontal and vertical sides. */
  sides: Box[];
  /** How many of its sides are slanted or curved. */
  bends: number;
}

/** In points: how far a horizontal or vertical side may deviate from straight. */
const STRAIGHT = 0.6;

const pointBox = (x: number, y: number): Box => ({ left: x, top: y, right: x, bottom: y });

/** The parts of a path, on the page. A filled one is closed whether it says so or not. */
export function outlinesOf(path: Path, [a, b, c, d, e, f]: Matrix, filled: boolean): Outline[] {
  const outlines: Outline[] = [];
  let open: Outline | undefined;
  let startX = 0, startY = 0, lastX = 0, lastY = 0;

  const reach = (x: number, y: number, curved = false): void => {
    if (!open) outlines.push(open = { box: pointBox(lastX, lastY), sides: [], bends: 0 });
    const side = union(pointBox(x, y), pointBox(lastX, lastY));
    if (curved || Math.min(width(side), height(side)) > STRAIGHT) open.bends++;
    else if (width(side) + height(side) > 0) open.sides.push(side);
    open.box = union(open.box, side);
    lastX = x;
    lastY = y;
  };
  const close = (): void => open && reach(startX, startY);

  path.walk({
    moveTo(x, y) {
      if (filled) close();
      open = undefined;
      startX = lastX = a * x + c * y + e;
      startY = lastY = b * x + d * y + f;
    },
    lineTo: (x, y) => reach(a * x + c * y + e, b * x + d * y + f),
    curveTo: (...[, , , , x, y]) => reach(a * x + c * y + e, b * x + d * y + f, true),
    closePath: close,
  });
  if (filled) close();
  return outlines;
}

/** Whether an outline is an upright rectangle. */
export function isRectangle({ sides, bends }: Outline): boolean {
  return bends === 0 && sides.length <= 5;
}

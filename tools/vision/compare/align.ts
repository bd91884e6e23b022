import { requireSize } from "#engines/image/limits.ts";
import { blank, paste, type Pixels, type Size } from "#engines/image/pixels.ts";
import { resize } from "#engines/image/resize.ts";

/** A picture in RGB, and whether its format may have altered its pixels. */
export interface Compared {
  pixels: Pixels;
  isLossy: boolean;
}

/** Two pictures of one size. */
export interface Aligned {
  first: Pixels;
  second: Pixels;
  /** The corner that both cover; anything outside it that `covered` holds is in only one. */
  shared: Size;
  covered: Size[];
  /** The difference in a channel that is not yet a change. */
  tolerance: number;
  /** How they were compared, in words. */
  method: string;
}

const TOLERANCE = { exact: 0, lossy: 32, scaled: 64 };

/** Brings two pictures to one size: by scaling if they have the same shape, and else from their top left corners. */
export function aligned(before: Compared, after: Compared): Aligned {
  const [a, b] = [before.pixels, after.pixels];
  const shared = { width: Math.min(a.width, b.width), height: Math.min(a.height, b.height) };
  const whole = { width: Math.max(a.width, b.width), height: Math.max(a.height, b.height) };
  const sizes = `The sizes differ, ${sizeOf(a)} and ${sizeOf(b)}`;
  const isRescaled = a.width !== b.width && a.height !== b.height &&
    Math.abs(a.width / a.height / (b.width / b.height) - 1) < 0.01;
  if (isRescaled) {
    const method = `${sizes}, so the larger was scaled to ${sizeOf(shared)}. ${ignoring(TOLERANCE.scaled)}`;
    const [first, second] = [resize(a, shared), resize(b, shared)];
    return { first, second, shared, covered: [shared], tolerance: TOLERANCE.scaled, method };
  }
  requireSize(whole, "The area that the two images cover");
  const tolerance = before.isLossy || after.isLossy ? TOLERANCE.lossy : TOLERANCE.exact;
  const how = sizeOf(a) === sizeOf(b)
    ? `Both are ${sizeOf(a)}.`
    : `${sizes}, so they were aligned at the top left, and what only one covers counts as changed.`;
  const method = tolerance ? `${how} ${ignoring(tolerance)}` : how;
  return { first: padded(a, whole), second: padded(b, whole), shared, covered: [a, b], tolerance, method };
}

function sizeOf({ width, height }: Size): string {
  return `${width}x${height}`;
}

function ignoring(tolerance: number): string {
  return `Differences of up to ${tolerance} in 255 were taken for noise.`;
}

function padded(pixels: Pixels, size: Size): Pixels {
  if (sizeOf(pixels) === sizeOf(size)) return pixels;
  const whole = blank(size, 3);
  paste(whole, pixels, { x: 0, y: 0 });
  return whole;
}

import { ToolError } from "#base/errors.ts";
import type { Size } from "./pixels.ts";

/** The largest file that is read as a picture. */
export const MAX_IMAGE_BYTES = 200 * 1024 * 1024;

/** The most pixels on one page: an A3 scan at 600 dpi fits. */
export const MAX_PIXELS = 80_000_000;

/** The most pages in one TIFF. */
export const MAX_TIFF_PAGES = 2_000;

/** Refuses a picture by the size in its header, before any of it is decoded. */
export function requireSize({ width, height }: Size, name: string): void {
  if (width * height <= MAX_PIXELS) return;
  const happened = `${name} is ${width}x${height} pixels, past the limit of ${MAX_PIXELS / 1e6} million`;
  throw new ToolError("too_large", happened, "Scale it down, or cut it into parts");
}

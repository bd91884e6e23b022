import type { Image, Matrix } from "mupdf";
import { MAX_PIXELS } from "#engines/image/limits.ts";
import type { Size } from "#engines/image/pixels.ts";
import { drawOn } from "#engines/image/pixmap.ts";
import { borrow } from "#engines/mupdf.ts";
import { withPage } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { storedBytes, usedStreams } from "./streams.ts";

/** An image that is smaller costs less than a JPEG's header would. */
const WORTH_RECODING = 2_000;

/** The largest size in points at which the pages show each image, by the number of its object. */
export function shownSizes({ mupdf, document, pageCount }: OpenPdf): Map<number, Size> {
  // A device is told of an image but not of its object. While an image is held, MuPDF gives that same one again.
  const held = new Map<number, { number: number; image: Image }>();
  for (const stream of usedStreams(document)) {
    const pixels = stream.get("Width").asNumber() * stream.get("Height").asNumber();
    if (stream.get("Subtype").asName() !== "Image" || pixels > MAX_PIXELS) continue;
    if (storedBytes(stream) + storedBytes(stream.get("SMask")) < WORTH_RECODING) continue;
    try {
      const image = document.loadImage(stream);
      held.set(image.pointer, { number: stream.asIndirect(), image });
    } catch {
      // A broken image stays as it is.
    }
  }
  const sizes = new Map<number, Size>();
  const fillImage = (image: Image, [a, b, c, d]: Matrix): void => {
    const number = borrow(image, () => held.get(image.pointer)?.number);
    if (number === undefined) return;
    const { width = 0, height = 0 } = sizes.get(number) ?? {};
    sizes.set(number, { width: Math.max(width, Math.hypot(a, b)), height: Math.max(height, Math.hypot(c, d)) });
  };
  drawOn(new mupdf.Device({ fillImage }), (device) => {
    for (let index = 0; index < pageCount && held.size > 0; index++) {
      withPage(document, index, (page) => page.run(device, mupdf.Matrix.identity));
    }
  });
  for (const { image } of held.values()) image.destroy();
  return sizes;
}

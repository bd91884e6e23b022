import type { Device, Image, Matrix, Rect } from "mupdf";
import { type Box, boxOf, edgesOf, grow, height, intersection, width } from "#base/box.ts";
import { drawOn, painted, pixelsOf } from "#engines/image/pixmap.ts";
import { borrow, type Mupdf } from "#engines/mupdf.ts";
import { withPage } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import type { Run } from "../page/survey.ts";

/** An image where a page draws it. */
export interface Placed {
  image: Image;
  ctm: Matrix;
}

/** Shades, out of 255, that differ by less are one blank area to the eye and to OCR. */
const BLANK_SPREAD = 48;

/** Runs work on the images that `run` draws through a matrix, in their order, and frees them. */
export function withImages<Result>(
  mupdf: Mupdf,
  { run, matrix }: { run: Run; matrix: Matrix },
  work: (images: Placed[]) => Result,
): Result {
  const images: Placed[] = [];
  const keep = (image: Image, ctm: Matrix): void => void images.push({ image, ctm });
  try {
    drawOn(new mupdf.Device({ fillImage: keep, fillImageMask: keep }), (device) => run(device, matrix));
    return work(images);
  } finally {
    for (const { image } of images) image.destroy();
  }
}

/** Draws an image by itself, with its transparency. A stencil is drawn in black. */
export function drawImage({ ColorSpace }: Mupdf, device: Device, { image, ctm }: Placed): void {
  const mask = image.getMask();
  if (mask) borrow(mask, () => device.clipImageMask(mask, ctm));
  if (image.getImageMask()) device.fillImageMask(image, ctm, ColorSpace.DeviceGray, [0], 1);
  else device.fillImage(image, ctm, 1);
  if (mask) device.popClip();
}

/** The first of some boxes in which one of a page's images is not blank, under whatever covers it. */
export function firstInked({ mupdf, document }: OpenPdf, index: number, boxes: Box[]): Box | undefined {
  const matrix = mupdf.Matrix.scale(2, 2);
  const isInked = (box: Box, { image, ctm }: Placed): boolean => {
    const own = boxOf(mupdf.Rect.transform([0, 0, 1, 1], ctm));
    const shared = intersection(boxOf(mupdf.Rect.transform(edgesOf(box), matrix)), own);
    // JPEG rings at the edges, and a picture of few pixels is erased only to the nearest.
    const pixel = Math.max(
      Math.hypot(ctm[0], ctm[1]) / image.getWidth(),
      Math.hypot(ctm[2], ctm[3]) / image.getHeight(),
    );
    const middle = grow(shared, -Math.max(Math.min(width(shared), height(shared)) / 4, 2 * pixel, 1));
    if (width(middle) < 1 || height(middle) < 1) return false;
    const canvas = { bounds: edgesOf(middle).map(Math.round) as Rect, space: mupdf.ColorSpace.DeviceGray };
    const { data } = borrow(painted(mupdf, canvas, (device) => drawImage(mupdf, device, { image, ctm })), pixelsOf);
    return data.some((shade) => Math.abs(shade - data[0]) >= BLANK_SPREAD);
  };
  return withPage(
    document,
    index,
    (page) =>
      withImages(
        mupdf,
        { run: page.runPageContents.bind(page), matrix },
        (images) => boxes.find((box) => images.some((image) => isInked(box, image))),
      ),
  );
}

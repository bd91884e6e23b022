import { deflateSync } from "node:zlib";
import type { PDFDocument, PDFObject } from "mupdf";
import { orientationOf } from "#engines/image/headers.ts";
import { openPicture } from "#engines/image/picture.ts";
import type { Pixels } from "#engines/image/pixels.ts";
import { borrow, type Mupdf } from "#engines/mupdf.ts";
import type { EmbeddedImage } from "./boxes.ts";

/** The resolution of a picture that states none, as in CSS. */
export const SCREEN_DPI = 96;

const PNG_UP_FILTER = 2;

/** Embeds each page of an image with no loss, at the size that it has on a screen. `dpi` is what the file states. */
export async function* embedPictures(
  source: { name: string; bytes: Uint8Array },
  { mupdf, document }: { mupdf: Mupdf; document: PDFDocument },
): AsyncGenerator<EmbeddedImage & { dpi: number }> {
  using file = await openPicture(source);
  const { bytes } = source;
  const dpi = resolutionOf(bytes, mupdf);
  const sized = (object: PDFObject, orientation = 1): EmbeddedImage & { dpi: number } => {
    const sides = ["Width", "Height"].map((side) => object.get(side).asNumber() * 72 / SCREEN_DPI);
    const [width, height] = orientation > 4 ? sides.reverse() : sides;
    return { object, width, height, orientation, dpi };
  };
  for (let page = 1; page <= file.pageCount; page++) {
    // A JPEG goes in as it is. Anything else is decoded, which also finds its damage.
    const pixels = file.format === "JPEG" ? undefined : await file.page(page);
    if (pixels && !(file.format === "PNG" && isTransparent(bytes))) {
      yield sized(addPixels(document, pixels));
    } else {
      const object = borrow(new mupdf.Image(bytes), (image) => document.addImage(image));
      yield sized(object, orientationOf(bytes, file.format));
    }
  }
}

function resolutionOf(bytes: Uint8Array, mupdf: Mupdf): number {
  try {
    return borrow(new mupdf.Image(bytes), (image) => image.getXResolution());
  } catch {
    // MuPDF reads no WebP.
    return SCREEN_DPI;
  }
}

function isTransparent(png: Uint8Array): boolean {
  const [COLOR_TYPE_AT, HAS_ALPHA] = [25, 4];
  return (png[COLOR_TYPE_AT] & HAS_ALPHA) !== 0 ||
    new TextDecoder("latin1").decode(png.subarray(0, 4096)).includes("tRNS");
}

/** Stores RGB pixels in as few bits as hold them: a fax takes one each. */
function addPixels(document: PDFDocument, { width, height, data }: Pixels): PDFObject {
  let [isGrey, isBilevel] = [true, true];
  for (let at = 0; at < data.length && isGrey; at += 3) {
    isGrey = data[at] === data[at + 1] && data[at] === data[at + 2];
    isBilevel &&= isGrey && (data[at] === 0 || data[at] === 255);
  }
  const [Colors, BitsPerComponent] = [isGrey ? 1 : 3, isBilevel ? 1 : 8];
  const stride = 1 + Math.ceil(width * Colors * BitsPerComponent / 8);
  const rows = new Uint8Array(stride * height);
  for (let y = 0; y < height; y++) {
    const [from, to] = [y * width * 3, y * stride + 1];
    if (!isGrey) rows.set(data.subarray(from, from + width * 3), to);
    else if (isBilevel) { for (let x = 0; x < width; x++) rows[to + (x >> 3)] |= data[from + x * 3] & 0x80 >> (x & 7); }
    else for (let x = 0; x < width; x++) rows[to + x] = data[from + x * 3];
  }
  for (let at = rows.length - 1; at >= 0; at--) {
    if (at % stride === 0) rows[at] = PNG_UP_FILTER;
    else if (at > stride) rows[at] -= rows[at - stride];
  }
  return document.addRawStream(deflateSync(rows), {
    Type: "XObject",
    Subtype: "Image",
    Width: width,
    Height: height,
    ColorSpace: isGrey ? "DeviceGray" : "DeviceRGB",
    BitsPerComponent,
    Filter: "FlateDecode",
    DecodeParms: { Predictor: 15, Colors, BitsPerComponent, Columns: width },
  });
}

import { deflateSync } from "node:zlib";
import type { ColorSpace, Image, Matrix, PDFObject, Pixmap } from "mupdf";
import type { Pixels, Size } from "#engines/image/pixels.ts";
import { painted, pixelsOf } from "#engines/image/pixmap.ts";
import { resize } from "#engines/image/resize.ts";
import { borrow, type Mupdf } from "#engines/mupdf.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { filtersOf, store, storedBytes } from "./streams.ts";

/** The resolution to come down to, and the quality of JPEG from 1 to 100. */
export interface Quality {
  dpi: number;
  jpeg: number;
}

/** `shown` is the image's size on the page, in points. */
type Target = Quality & { shown: Size };

/** Resampling blurs, so it is done only for this many times the pixels that are wanted along a side. */
const EXCESS = 1.25;
/** A new encoding loses detail, so it must leave no more than this share of the bytes. */
const WORTHWHILE = 0.85;
/** A JPEG with fewer bytes to a pixel is as small as it would become. */
const LEAN_JPEG = 0.0008;
/** JPEG smears sharp edges, so a drawing may be this many times larger to go without it. */
const LOSSLESS_PREMIUM = 1.3;

/** Stores an image with fewer pixels or as a JPEG, if that makes it much smaller. Its transparency stays. */
export function recodeImage({ mupdf, document }: OpenPdf, stream: PDFObject, target: Target): void {
  // A colour key needs exact colours, and a matte needs a mask of the image's own size.
  if (stream.get("Mask").isArray() || stream.get("SMask", "Matte").isArray()) return;
  if (stream.get("SMaskInData").asNumber() > 0 || stream.get("BitsPerComponent").asNumber() === 1) return;
  if (stream.get("ImageMask").asBoolean()) return;
  borrow(document.loadImage(stream), (image) => {
    const mask = image.getMask();
    if (mask) borrow(mask, () => shrinkMask(stream.get("SMask"), mask, target));
    const size = reducedSize(image, target);
    const isLean = size.width === image.getWidth() && filtersOf(stream).includes("DCTDecode") &&
      storedBytes(stream) < LEAN_JPEG * target.jpeg * size.width * size.height;
    if (isLean) return;
    // MuPDF writes a JPEG in a device's colours only, whatever profile the pixels have.
    const own = image.getColorSpace();
    const name = own && borrow(own, () => own.isGray()) ? "DeviceGray" : "DeviceRGB";
    const pixmap = draw(mupdf, image, { ...size, space: mupdf.ColorSpace[name] });
    const { bytes, filter } = borrow(pixmap, () => encode(pixmap, target));
    if (bytes.length > WORTHWHILE * storedBytes(stream)) return;
    replace(stream, size, bytes, filter);
    stream.put("ColorSpace", name);
  });
  mupdf.emptyStore();
}

function reducedSize(image: Image, { shown, dpi }: Target): Size {
  const side = (pixels: number, points: number): number => {
    const wanted = Math.max(Math.round(points / 72 * dpi), 16);
    return pixels > EXCESS * wanted ? wanted : pixels;
  };
  return { width: side(image.getWidth(), shown.width), height: side(image.getHeight(), shown.height) };
}

/** Drawing lets MuPDF decode a JPEG at a fraction of its size, which is several times faster than resizing it. */
function draw(mupdf: Mupdf, image: Image, { width, height, space }: Size & { space: ColorSpace }): Pixmap {
  const filling: Matrix = [width, 0, 0, height, 0, 0];
  return painted(mupdf, { bounds: [0, 0, width, height], space }, (device) => device.fillImage(image, filling, 1));
}

function encode(pixmap: Pixmap, { jpeg }: Quality): { bytes: Uint8Array; filter: string } {
  const pixels = pixelsOf(pixmap);
  const lossy = pixmap.asJPEG(jpeg);
  const exact = isDrawing(pixels) ? deflateSync(pixels.data) : undefined;
  return exact && exact.length < LOSSLESS_PREMIUM * lossy.length
    ? { bytes: exact, filter: "FlateDecode" }
    : { bytes: lossy, filter: "DCTDecode" };
}

/** Whether most pixels repeat their neighbour, as in a chart or a screenshot. */
function isDrawing({ data, channels }: Pixels): boolean {
  let repeats = 0;
  for (let at = channels; at < data.length; at += channels) if (data[at] === data[at - channels]) repeats++;
  return repeats > 0.7 * data.length / channels;
}

function shrinkMask(stream: PDFObject, mask: Image, target: Target): void {
  const size = reducedSize(mask, target);
  if (!stream.isStream() || size.width * size.height === mask.getWidth() * mask.getHeight()) return;
  const [width, height] = [mask.getWidth(), mask.getHeight()];
  const data = borrow(mask.toPixmap(), (pixmap) => new Uint8Array(pixmap.getPixels()));
  if (data.length !== width * height) return;
  const bytes = deflateSync(resize({ width, height, channels: 1, data }, size).data);
  if (bytes.length < WORTHWHILE * storedBytes(stream)) replace(stream, size, bytes, "FlateDecode");
}

function replace(stream: PDFObject, { width, height }: Size, bytes: Uint8Array, filter: string): void {
  store(stream, bytes, filter);
  stream.put("Width", width);
  stream.put("Height", height);
  stream.put("BitsPerComponent", 8);
  stream.delete("Decode");
}

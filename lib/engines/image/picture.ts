import type { Document, Image } from "mupdf";
import { messageOf, ToolError } from "#base/errors.ts";
import { borrow, loadMupdf, type Mupdf, unlock } from "#engines/mupdf.ts";
import { type Format, formatOf } from "./formats.ts";
import { orientationOf, tiffDirectories, webpSize } from "./headers.ts";
import { MAX_TIFF_PAGES, requireSize } from "./limits.ts";
import { oriented, type Pixels, toGrey } from "./pixels.ts";
import { drawOn, pixelsOf, renderPage } from "./pixmap.ts";
import { resize } from "./resize.ts";

/** An open image or PDF. Hold it with `using`. */
export interface Picture extends Disposable {
  format: Format;
  pageCount: number;
  /** One page, counted from 1, upright as its EXIF says and with no transparency. */
  page(number: number, options?: PageOptions): Promise<Pixels>;
}

/** `channels` is 3 unless given. `dpi` is for a PDF; an image keeps its own pixels. */
export interface PageOptions {
  channels?: 1 | 3;
  dpi?: number;
}

/** `name` is what errors call the file. */
interface Source {
  bytes: Uint8Array;
  name: string;
  password?: string;
}

interface Pages {
  count: number;
  load(index: number, options: PageOptions & { channels: 1 | 3 }): Pixels | Promise<Pixels>;
  document?: Document;
}

/** Opens a PNG, JPEG, WebP, GIF, BMP, TIFF or PDF. Whatever is wrong with it is a `ToolError` that names the file. */
export async function openPicture(source: Source): Promise<Picture> {
  const format = formatOf(source.bytes, source.name);
  const mupdf = await loadMupdf();
  const explained = <Result>(work: () => Result | Promise<Result>): Promise<Result> =>
    Promise.try(work).catch((error) => Promise.reject(explain(error, `${source.name} (${format})`)));
  const open = format === "PDF" ? pdfPages : format === "TIFF" ? tiffPages : format === "WebP" ? webpPage : singlePage;
  const pages = await explained(() => open(source, mupdf, format));
  return {
    format,
    pageCount: pages.count,
    page: (number, { channels = 3, dpi } = {}) =>
      explained(() => pages.load(number - 1, { channels, dpi })).finally(() => mupdf.emptyStore()),
    [Symbol.dispose]: () => pages.document?.destroy(),
  };
}

function explain(error: unknown, file: string): ToolError {
  if (error instanceof ToolError) return error;
  const reason = error instanceof RangeError ? "it is cut short, or its header is wrong" : messageOf(error);
  if (/too (large|wide|high)|overflow|malloc/i.test(reason)) {
    return new ToolError(
      "too_large",
      `${file} is too large to decode: ${reason}`,
      "Scale it down, or cut it into parts",
    );
  }
  return new ToolError("invalid_input", `${file} is damaged: ${reason}`, "Save, export or download it again");
}

function singlePage({ bytes, name }: Source, mupdf: Mupdf, format: Format): Pages {
  borrow(new mupdf.Image(bytes), (image) => requireSize({ width: image.getWidth(), height: image.getHeight() }, name));
  const orientation = orientationOf(bytes, format);
  return {
    count: 1,
    load: (_index, { channels }) =>
      oriented(borrow(new mupdf.Image(bytes), (image) => decode(image, mupdf, channels)), orientation),
  };
}

function webpPage({ bytes, name }: Source): Pages {
  requireSize(webpSize(bytes), name);
  const orientation = orientationOf(bytes, "WebP");
  return {
    count: 1,
    async load(_index, { channels }) {
      const pixels = await (await import("./webp.ts")).decodeWebp(bytes);
      return oriented(channels === 1 ? toGrey(pixels) : pixels, orientation);
    },
  };
}

function tiffPages({ bytes, name }: Source, mupdf: Mupdf): Pages {
  const directories = tiffDirectories(bytes, MAX_TIFF_PAGES + 1);
  if (directories.length === 0) throw new Error("it has no pages");
  if (directories.length > MAX_TIFF_PAGES) {
    throw new ToolError("too_large", `${name} has more than ${MAX_TIFF_PAGES} pages`, "Split it, as with tiffsplit");
  }
  for (const directory of directories) requireSize(directory, name);
  const document = mupdf.Document.openDocument(bytes, "image/tiff");
  const load: Pages["load"] = (index, { channels }) => {
    // Only a device is handed the page's image itself, with its own pixels and its transparency.
    let drawn: Image | undefined;
    drawOn(new mupdf.Device({ fillImage: (image) => void (drawn = image) }), (device) => {
      borrow(document.loadPage(index), (page) => page.run(device, mupdf.Matrix.identity));
    });
    if (!drawn) throw new Error(`page ${index + 1} has no image`);
    const pixels = borrow(drawn, (image) => squared(decode(image, mupdf, channels), image));
    return oriented(pixels, directories[index].orientation);
  };
  return { count: directories.length, load, document };
}

/** A fax has half as many rows to the inch as columns. */
function squared(pixels: Pixels, image: Image): Pixels {
  const stretch = image.getXResolution() / image.getYResolution();
  if (stretch < 1.2 || stretch > 4) return pixels;
  return resize(pixels, { width: pixels.width, height: Math.round(pixels.height * stretch) });
}

function pdfPages({ bytes, name, password }: Source, mupdf: Mupdf): Pages {
  const document = mupdf.Document.openDocument(bytes, "application/pdf");
  const load: Pages["load"] = async (index, options) => {
    const page = document.loadPage(index);
    return await renderPage(page, options).finally(() => page.destroy());
  };
  try {
    unlock(document, name, password);
    const count = document.countPages();
    if (count < 1) throw new Error("it has no pages");
    return { count, load, document };
  } catch (error) {
    document.destroy();
    throw error;
  }
}

function decode(image: Image, { ColorSpace }: Mupdf, channels: 1 | 3): Pixels {
  return borrow(image.toPixmap(), (pixmap) => {
    if (pixmap.getNumberOfComponents() - pixmap.getAlpha() === channels) return pixelsOf(pixmap);
    // A colour profile takes longer to apply than the picture does to decode, and grey has no use for it.
    if (pixmap.getColorSpace()?.isRGB()) return toGrey(pixelsOf(pixmap));
    const space = channels === 1 ? ColorSpace.DeviceGray : ColorSpace.DeviceRGB;
    return borrow(pixmap.convertToColorSpace(space, true), pixelsOf);
  });
}

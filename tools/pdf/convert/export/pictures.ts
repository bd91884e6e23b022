import type { Pixmap } from "mupdf";
import { area, type Box, boxOf, type Edges, edgesOf } from "#base/box.ts";
import { ToolError } from "#base/errors.ts";
import type { ImageFile } from "#engines/document/write/images.ts";
import { MAX_PIXELS } from "#engines/image/limits.ts";
import { painted } from "#engines/image/pixmap.ts";
import { borrow } from "#engines/mupdf.ts";
import { withPage } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import type { Job, Written } from "./job.ts";

const JPEG_QUALITY = 88;
/** A picture inside a document is drawn with fewer dots rather than with more pixels than this. */
const MAX_EMBEDDED_PIXELS = 12_000_000;

/** Writes each page as a PNG. */
export function writePng(job: Job): Promise<Written> {
  return writePages(job, (pixmap) => pixmap.asPNG());
}

/** Writes each page as a JPEG. */
export function writeJpeg(job: Job): Promise<Written> {
  return writePages(job, (pixmap) => pixmap.asJPEG(JPEG_QUALITY));
}

/** A part of a page, as a PNG unless a JPEG is far smaller, as it is for a photograph. */
export function pictureOf({ pdf, request }: Job, page: number, box: Box): Promise<ImageFile> {
  const most = 72 * Math.sqrt(MAX_EMBEDDED_PIXELS / area(box));
  return pdf.guard(() =>
    borrow(draw(pdf, page, { box, dpi: Math.min(request.dpi, most) }), (pixmap): ImageFile => {
      const [exact, lossy] = [pixmap.asPNG(), pixmap.asJPEG(JPEG_QUALITY)];
      return exact.length > 2 * lossy.length ? { type: "jpg", data: lossy } : { type: "png", data: exact };
    })
  );
}

async function writePages({ pdf, request, context }: Job, encode: (pixmap: Pixmap) => Uint8Array): Promise<Written> {
  const { pages, dpi, output } = request;
  const outputs = [];
  for (const page of pages) {
    context.signal.throwIfAborted();
    const bytes = await pdf.guard(() => {
      const box = withPage(pdf.document, page - 1, (loaded) => boxOf(loaded.getBounds()));
      const most = Math.floor(72 * Math.sqrt(MAX_PIXELS / area(box)));
      if (dpi <= most) return borrow(draw(pdf, page, { box, dpi }), encode);
      const happened = `Page ${page} would have more than ${MAX_PIXELS / 1e6} million pixels`;
      throw new ToolError("too_large", happened, `Pass a "dpi" of ${most} or less`);
    });
    outputs.push(await context.publish(bytes, pages.length > 1 || output.includes("{n}") ? page : undefined));
    context.progress(outputs.length, pages.length);
  }
  return { outputs };
}

function draw({ mupdf, document }: OpenPdf, page: number, { box, dpi }: { box: Box; dpi: number }): Pixmap {
  const matrix = mupdf.Matrix.scale(dpi / 72, dpi / 72);
  const [left, top, right, bottom] = mupdf.Rect.transform(edgesOf(box), matrix).map(Math.round);
  const bounds: Edges = [left, top, Math.max(right, left + 1), Math.max(bottom, top + 1)];
  const pixmap = withPage(
    document,
    page - 1,
    (loaded) => painted(mupdf, { bounds }, (device) => loaded.run(device, matrix)),
  );
  pixmap.setResolution(Math.round(dpi), Math.round(dpi));
  return pixmap;
}

import type { Matrix, Page, Pixmap } from "mupdf";
import { area, type Box, boxOf, edgesOf, height, width } from "#base/box.ts";
import type { Attachment, Context } from "#sdk";
import { requirePage } from "#sdk/pages.ts";
import { painted } from "#engines/image/pixmap.ts";
import { borrow, type Mupdf } from "#engines/mupdf.ts";
import { openPdf, type PdfSource } from "#engines/pdf/open.ts";
import { parseRegion } from "./region.ts";

/** What `view_page` says of its image. Lengths are in points, but for `pixels`. */
export interface PageView {
  page: number;
  page_count: number;
  width: number;
  height: number;
  region: number[];
  pixels: number[];
}

// Models scale a larger picture down to about this, so more would only cost time.
const LONGEST_SIDE = 1_568;
const MAX_PIXELS = 1_200_000;
const MAX_DPI = 400;
const MAX_PNG_BYTES = 500_000;

/** Attaches a page, or a region of it, as an image. */
export async function view(
  request: PdfSource & { page: number; region?: string },
  context: Context,
): Promise<PageView> {
  using pdf = await openPdf(request, context);
  requirePage(request.page, pdf.pageCount, pdf.path);
  return await pdf.guard(() =>
    borrow(pdf.document.loadPage(request.page - 1), (page) => {
      const bounds = boxOf(page.getBounds());
      const region = parseRegion(request.region ?? "", bounds);
      return borrow(draw(pdf.mupdf, page, region), (pixmap) => {
        context.attach(encode(pixmap));
        return {
          page: request.page,
          page_count: pdf.pageCount,
          width: Math.round(width(bounds)),
          height: Math.round(height(bounds)),
          region: edgesOf(region).map(Math.round),
          pixels: [pixmap.getWidth(), pixmap.getHeight()],
        };
      });
    })
  );
}

function draw(mupdf: Mupdf, page: Page, region: Box): Pixmap {
  const longest = Math.max(width(region), height(region));
  const scale = Math.min(MAX_DPI / 72, LONGEST_SIDE / longest, Math.sqrt(MAX_PIXELS / area(region)));
  const [across, down] = [width(region), height(region)].map((side) => Math.max(Math.round(side * scale), 1));
  const matrix: Matrix = [scale, 0, 0, scale, -region.left * scale, -region.top * scale];
  return painted(mupdf, { bounds: [0, 0, across, down] }, (device) => page.run(device, matrix));
}

/** PNG keeps text sharp, but is several times too large for a scan or a photograph. */
function encode(pixmap: Pixmap): Attachment {
  const png = pixmap.asPNG();
  if (png.length <= MAX_PNG_BYTES) return { bytes: png, mimeType: "image/png" };
  return { bytes: pixmap.asJPEG(85), mimeType: "image/jpeg" };
}

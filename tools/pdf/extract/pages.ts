import { borrow } from "../../../lib/image/pixmap.ts";
import type { OpenPdf } from "../open.ts";
import type { PdfContext } from "../settings.ts";
import type { PageContent } from "./blocks.ts";
import { height, width } from "./geometry.ts";
import { readInk } from "./ink/read.ts";
import { layOut } from "./layout/page.ts";

/** Which pages to read, counted from 1, and how to treat scans. */
export interface ReadRequest {
  pages: number[];
  ocr?: "auto" | "always" | "never";
  language?: string;
}

/** Reads pages as blocks, in the order asked for. Load this module with `import()`. */
export async function* readPages(
  pdf: OpenPdf,
  request: ReadRequest,
  _context: PdfContext,
): AsyncGenerator<PageContent> {
  for (const number of request.pages) {
    yield await pdf.guard(() =>
      borrow(pdf.document.loadPage(number - 1), (page) => {
        const { marks, hidden } = readInk(pdf.mupdf, page);
        const bounds = page.getBounds();
        return {
          page: number,
          width: width(bounds),
          height: height(bounds),
          ocr: false,
          blocks: layOut(marks),
          hidden,
        };
      })
    );
  }
}

import type { OcrOptions } from "../../../lib/ocr/recognize.ts";
import type { OpenPdf } from "../open.ts";
import type { PageContent } from "./blocks.ts";
import { height, width } from "./geometry.ts";
import { readInk } from "./ink/read.ts";
import { layOut } from "./layout/page.ts";
import { ocrNeed } from "./scan/need.ts";

/** When to read a page from its pixels. */
export type OcrMode = "auto" | "always" | "never";

/** How to read a page. */
export interface PageOptions extends OcrOptions {
  ocr: OcrMode;
  /** Awaited when the page turns out to need OCR. */
  beforeOcr?(): Promise<void>;
}

const UNREAD = {
  scan: "This page is a picture, and OCR is off",
  garbled: "This page's text is garbled, and OCR is off",
};

/** Reads one page, by itself, from its text or else from its pixels. */
export function readPage(pdf: OpenPdf, number: number, options: PageOptions): Promise<PageContent> {
  return pdf.guard(async () => {
    const page = pdf.document.loadPage(number - 1);
    try {
      const { marks, hidden } = readInk(pdf.mupdf, page);
      const need = ocrNeed(marks);
      const wanted = options.ocr === "always" || (options.ocr === "auto" && need);
      if (wanted) await options.beforeOcr?.();
      const scan = wanted ? await (await import("./scan/read.ts")).readScan(page, options) : undefined;
      const bounds = page.getBounds();
      return {
        page: number,
        width: width(bounds),
        height: height(bounds),
        ocr: scan !== undefined,
        blocks: layOut(scan ?? marks),
        hidden,
        ...need && !wanted && { warning: UNREAD[need] },
      };
    } finally {
      page.destroy();
    }
  });
}

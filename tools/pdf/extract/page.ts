import type { OcrOptions } from "../../../lib/ocr/recognize.ts";
import type { OpenPdf } from "../open.ts";
import type { PageContent } from "./blocks.ts";
import { height, width } from "./geometry.ts";
import { type PageInk, readInk } from "./ink/read.ts";
import { layOut } from "./layout/page.ts";
import type { Marks } from "./marks.ts";
import { isBetter, ocrNeed } from "./scan/need.ts";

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
  doubtful: "This page's text may be garbled, and OCR is off",
};
/** OCR's confidence, out of 100, under which its text is not to be relied on. */
const UNSURE = 60;

/** Reads one page, by itself, from its text or else from its pixels. */
export function readPage(pdf: OpenPdf, number: number, options: PageOptions): Promise<PageContent> {
  return pdf.guard(async () => {
    const page = pdf.document.loadPage(number - 1);
    try {
      const ink = readInk(pdf.mupdf, page);
      const { marks, ...how } = await bestMarks(ink, options);
      const bounds = page.getBounds();
      const size = { width: width(bounds), height: height(bounds) };
      return { page: number, ...size, ...how, blocks: layOut(marks), hidden: ink.hidden };
    } finally {
      page.destroy();
    }
  });
}

async function bestMarks(
  { marks, view }: PageInk,
  options: PageOptions,
): Promise<{ marks: Marks } & Pick<PageContent, "ocr" | "warning">> {
  const need = ocrNeed(marks);
  if (options.ocr === "always" || (options.ocr === "auto" && need)) {
    await options.beforeOcr?.();
    const { marksOfReading, recognizePage } = await import("./scan/read.ts");
    const reading = await recognizePage(view.page, options);
    const scan = marksOfReading(reading, view);
    if (options.ocr === "always" || isBetter(scan, marks, need!)) {
      const unsure = scan.words.length > 0 && reading.confidence < UNSURE;
      const warning = `OCR is unsure of this page: look at it with view_page, or name its "language"`;
      return { marks: scan, ocr: true, ...unsure && { warning } };
    }
  }
  return {
    marks: marks.scanned ? (await import("./scan/read.ts")).withPixels(marks, view) : marks,
    ocr: false,
    ...need && options.ocr === "never" && { warning: UNREAD[need] },
  };
}

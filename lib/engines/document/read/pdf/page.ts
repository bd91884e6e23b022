import type { Buffer, PDFPage } from "mupdf";
import { boxOf, height, width } from "#base/box.ts";
import { borrow } from "#engines/mupdf.ts";
import type { OcrOptions } from "#engines/ocr/recognize.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { type PageInk, readInk } from "./ink/read.ts";
import { isCrowded, plainLines } from "./layout/crowded.ts";
import { layOut } from "./layout/page.ts";
import { isBetter, ocrNeed } from "./scan/need.ts";
import type { Marks } from "./text/marks.ts";
import type { PdfPage } from "./text/page.ts";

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
/** Packing and encrypting nothing at all takes up to this many bytes. */
const EMPTY_STREAM_BYTES = 32;

const CROWDED = "This page has too much text to find its structure, so it is given line by line";
const DAMAGED = "This page is damaged, and cannot be read";

/** Reads one page, by itself, from its text or else from its pixels. */
export function readPage(pdf: OpenPdf, number: number, options: PageOptions): Promise<PdfPage> {
  return pdf.guard(async () => {
    const page = pdf.document.loadPage(number - 1);
    try {
      const ink = readInk(pdf.mupdf, page);
      const { marks, ...how } = await bestMarks(ink, options);
      const bounds = boxOf(page.getBounds());
      const size = { width: width(bounds), height: height(bounds) };
      const content = { kind: "page" as const, number, style: { size }, ...how, hidden: ink.hidden };
      if (isCrowded(marks)) return { ...content, blocks: plainLines(marks), warning: CROWDED };
      const blocks = layOut(marks);
      return { ...content, blocks, ...blocks.length === 0 && hasLostContent(page) && { warning: DAMAGED } };
    } finally {
      page.destroy();
    }
  });
}

/** MuPDF shows a page that is missing, or whose content is missing or cannot be unpacked, as a blank one. */
function hasLostContent(page: PDFPage): boolean {
  const object = page.getObject();
  if (!object.isDictionary()) return true;
  const contents = object.get("Contents");
  const streams = contents.isArray()
    ? Array.from({ length: contents.length }, (_, at) => contents.get(at))
    : [contents];
  const lengthOf = (buffer: Buffer): number => borrow(buffer, () => buffer.length);
  return streams.some((stream) =>
    stream.isStream()
      ? lengthOf(stream.readStream()) === 0 && lengthOf(stream.readRawStream()) > EMPTY_STREAM_BYTES
      : stream.isIndirect()
  );
}

async function bestMarks(
  { marks, view }: PageInk,
  options: PageOptions,
): Promise<{ marks: Marks } & Pick<PdfPage, "ocr" | "warning">> {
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

import type { Buffer, PDFPage } from "mupdf";
import { type Box, boxOf, height, holds, mapEdges, width } from "#base/box.ts";
import { fraction } from "#base/statistics.ts";
import { borrow } from "#engines/mupdf.ts";
import type { OcrOptions } from "#engines/ocr/recognize.ts";
import { describeUnread, warningOf } from "#engines/ocr/report.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { withLabelledValues } from "./forms/values.ts";
import { type PageInk, readInk } from "./ink/read.ts";
import { withComments } from "./layout/comments.ts";
import { isCrowded, plainLines } from "./layout/crowded.ts";
import { layOut } from "./layout/page.ts";
import { withinRegions, withScannedBlocks } from "./scan/merge.ts";
import { isBetter, isWorded, ocrNeed } from "./scan/need.ts";
import { unreadRegions } from "./scan/unread.ts";
import type { Marks } from "./text/marks.ts";
import type { HiddenPassage, PdfPage } from "./text/page.ts";
import { isXfaPlaceholder, XFA_WARNING, xfaValues } from "./xfa.ts";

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
  partly: "Part of this page's text is in a picture, and OCR is off",
};
/** An empty stream can take up to this many bytes once it is compressed and encrypted. */
const EMPTY_STREAM_BYTES = 32;

/** A hidden passage is a pasted scan's own OCR layer if OCR finds this fraction of its words in the picture. */
const MIN_CONFIRMED = 0.7;
/** OCR of a formula or handwriting has less than this fraction of real words and amounts. Such text is left out. */
const MIN_WORDED = 0.4;

const ILLEGIBLE = "A picture on this page has writing that OCR cannot read: look at it with view_page";
const CROWDED = "This page has too much text to find its structure, so it is given line by line";
const DAMAGED = "This page is damaged, and cannot be read";

/** Reads one page, by itself, from its text or else from its pixels. */
export function readPage(pdf: OpenPdf, number: number, options: PageOptions): Promise<PdfPage> {
  return pdf.guard(async () => {
    const page = pdf.document.loadPage(number - 1);
    try {
      const ink = readInk(pdf.mupdf, page);
      const bounds = boxOf(page.getBounds());
      const style = { size: { width: width(bounds), height: height(bounds) } };
      const section = { kind: "page" as const, number, style, ocr: false, hidden: ink.hidden };
      if (number === 1 && isXfaPlaceholder(pdf, ink.marks)) {
        return { ...section, blocks: await xfaValues(pdf, ink.marks), warning: XFA_WARNING };
      }
      const { marks, pasted, ...how } = await bestMarks(ink, options);
      if (isCrowded(marks)) return { ...section, ...how, blocks: plainLines(marks), warning: CROWDED };
      const laidOut = pasted ? withScannedBlocks(layOut(marks), layOut(pasted)) : layOut(marks);
      const blocks = withComments(laidOut, ink.markup, marks);
      return { ...section, ...how, blocks, ...blocks.length === 0 && hasLostContent(page) && { warning: DAMAGED } };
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

/** What a page is laid out from, and how that was read. `pasted` is what OCR found beside the page's own text. */
interface Source extends Partial<Pick<PdfPage, "ocr" | "ocrEngine" | "warning" | "hidden">> {
  marks: Marks;
  pasted?: Marks;
}

async function bestMarks(ink: PageInk, options: PageOptions): Promise<Source> {
  const { view } = ink;
  const marks = withLabelledValues(ink.marks, view);
  const need = ocrNeed(marks);
  const regions = need || options.ocr === "always" ? [] : unreadRegions(marks, view);
  const reason = regions.length > 0 ? "partly" : need;
  if (options.ocr === "always" || (options.ocr === "auto" && reason)) {
    await options.beforeOcr?.();
    const { marksOfReading, recognizePage } = await import("./scan/read.ts");
    const reading = await recognizePage(view.page, options);
    const scan = marksOfReading(reading, view);
    const how = { ocrEngine: reading.engine, ...warningOf(reading, options) };
    if (options.ocr === "always" || (need && isBetter(scan, marks, need))) return { marks: scan, ocr: true, ...how };
    const pictures = need === "scan" ? unreadRegions(marks, view) : regions;
    // The page's own text may be in a script that OCR lacks, which does not matter.
    const unread = reading.unread.filter((line) =>
      pictures.some((picture) => holds(picture, mapEdges(line, (edge) => edge / reading.scale)))
    );
    const added = withPasted({ ...ink, marks }, scan, pictures);
    if (added) {
      return { ...added, ...added.ocr && { ocrEngine: reading.engine }, ...warningOf({ ...reading, unread }, options) };
    }
    if (unread.length > 0) return { marks, warning: describeUnread("The text in this page's pictures", options) };
  }
  return {
    marks: marks.scanned ? (await import("./scan/read.ts")).withPixels(marks, view) : marks,
    ...reason && options.ocr === "never" && { warning: UNREAD[reason] },
  };
}

/** A page's own text together with what OCR found in these regions, if it found anything. */
function withPasted({ marks, hidden }: PageInk, scan: Marks, regions: Box[]): Source | undefined {
  const pasted = withinRegions(scan, marks, regions);
  if (pasted.words.length === 0) return undefined;
  if (fraction(pasted.words, isWorded) < MIN_WORDED) return { marks, warning: ILLEGIBLE };
  const read = new Set(pasted.words.map(({ text }) => text));
  const isLayer = ({ text }: HiddenPassage): boolean =>
    fraction(text.split(" "), (word) => read.has(word)) > MIN_CONFIRMED;
  return { marks, pasted, ocr: true, hidden: hidden.filter((passage) => !isLayer(passage)) };
}

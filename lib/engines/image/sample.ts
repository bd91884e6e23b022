import type { Page } from "mupdf";
import { borrow, loadMupdf, type Mupdf } from "#engines/mupdf.ts";

/** Runs a check on a small page that holds one line of plain words. */
export async function withSamplePage<Result>(
  line: string,
  work: (page: Page, mupdf: Mupdf) => Result | Promise<Result>,
): Promise<Result> {
  const mupdf = await loadMupdf();
  const document = new mupdf.PDFDocument();
  try {
    const Font = { F: borrow(new mupdf.Font("Helvetica"), (font) => document.addSimpleFont(font)) };
    document.insertPage(0, document.addPage([0, 0, 200, 200], 0, { Font }, `BT /F 12 Tf 20 100 Td (${line}) Tj ET`));
    return await work(document.loadPage(0), mupdf);
  } finally {
    document.destroy();
  }
}

import type { PDFDocument, Point, Rect } from "mupdf";
import { renderPage } from "#engines/image/pixmap.ts";
import { type OcrOptions, recognize } from "#engines/ocr/recognize.ts";
import type { Glyph } from "./survey.ts";

/** A word that was read from pixels, with the box around its ink. */
export interface ScannedWord extends Glyph {
  box: Rect;
}

/** Reads a page, counted from 0, from its pixels, as lines of words. */
export async function scannedWords(
  document: PDFDocument,
  index: number,
  options: OcrOptions,
): Promise<{ lines: ScannedWord[][]; confidence: number }> {
  const page = document.loadPage(index);
  const [left, top] = page.getBounds();
  const { scale, ...pixels } = await renderPage(page).finally(() => page.destroy());
  const { lines, confidence } = await recognize(pixels, options);
  const onPage = (x: number, y: number): Point => [left + x / scale, top + y / scale];
  return {
    confidence,
    lines: lines.map(({ words, size, baseline: [first, last] }) => {
      const angle = Math.atan2(last.y - first.y, last.x - first.x);
      const up: Point = [Math.sin(angle) * size / scale, -Math.cos(angle) * size / scale];
      return words.map(({ text, box, baseline: [start, end] }) => ({
        text,
        origin: onPage(start.x, start.y),
        along: [(end.x - start.x) / scale, (end.y - start.y) / scale],
        up,
        box: [...onPage(box.x, box.y), ...onPage(box.x + box.width, box.y + box.height)],
      }));
    }),
  };
}

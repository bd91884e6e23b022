import type { PDFDocument, Point } from "mupdf";
import { type Box, boxOf } from "#base/box.ts";
import type { Pixels } from "#engines/image/pixels.ts";
import { renderPage } from "#engines/image/pixmap.ts";
import type { EngineName } from "#engines/ocr/reading.ts";
import { type OcrOptions, recognize } from "#engines/ocr/recognize.ts";
import type { Glyph } from "./survey.ts";

/** A word that was read from pixels, with the box around its ink. */
export interface ScannedWord extends Glyph {
  box: Box;
  /** From 0 to 100. */
  confidence: number;
}

/** A part of a page as pixels: `scale` for each point, from the point at `left` and `top`. */
export interface Raster {
  pixels: Pixels;
  left: number;
  top: number;
  scale: number;
}

/** What OCR read, as lines of words. */
export interface Scan {
  lines: ScannedWord[][];
  confidence: number;
  engine: EngineName;
  /** The lines that could not be read. */
  unread: Box[];
}

/** Whether a piece of text was read from pixels. */
export function isScannedWord(piece: Glyph): piece is ScannedWord {
  return "confidence" in piece;
}

/** Reads a page, counted from 0, from its pixels. */
export async function scannedWords(
  document: PDFDocument,
  index: number,
  options: OcrOptions,
): Promise<Scan> {
  const page = document.loadPage(index);
  const [left, top] = page.getBounds();
  const { scale, ...pixels } = await renderPage(page).finally(() => page.destroy());
  return await readRaster({ pixels, left, top, scale }, options);
}

/** Reads a part of a page, and places its words on that page. */
export async function readRaster({ pixels, left, top, scale }: Raster, options: OcrOptions): Promise<Scan> {
  const { lines, confidence, engine, unread } = await recognize(pixels, options);
  const onPage = (x: number, y: number): Point => [left + x / scale, top + y / scale];
  const boxOnPage = (box: Box): Box => boxOf([...onPage(box.left, box.top), ...onPage(box.right, box.bottom)]);
  return {
    confidence,
    engine,
    unread: unread.map(boxOnPage),
    lines: lines.map(({ words, size, baseline: [first, last] }) => {
      const angle = Math.atan2(last.y - first.y, last.x - first.x);
      const up: Point = [Math.sin(angle) * size / scale, -Math.cos(angle) * size / scale];
      return words.map(({ text, confidence, box, baseline: [start, end] }) => ({
        text,
        confidence,
        origin: onPage(start.x, start.y),
        along: [(end.x - start.x) / scale, (end.y - start.y) / scale],
        up,
        box: boxOnPage(box),
      }));
    }),
  };
}

import type { Page } from "mupdf";
import { renderPage } from "../../../../lib/image/pixmap.ts";
import { type OcrOptions, recognize } from "../../../../lib/ocr/recognize.ts";
import { median } from "../lists.ts";
import { type Marks, textBox, type Word } from "../marks.ts";

/** Reads a page from its pixels. */
export async function readScan(page: Page, options: OcrOptions): Promise<Marks> {
  const { scale, ...pixels } = await renderPage(page);
  const reading = await recognize(pixels, options);
  const usual = median(reading.lines.map(({ size }) => size));
  const words = reading.lines.flatMap((line) => {
    const size = (Math.abs(line.size / usual - 1) < 0.2 ? usual : line.size) / scale;
    const baseline = median(line.words.map(({ upright }) => upright.y + upright.height)) / scale;
    const style = { font: "", size, bold: false, italic: false, mono: false, color: 0 };
    return line.words.map(({ text, upright: { x, width } }): Word => (
      { ...style, text, baseline, box: textBox([x / scale, (x + width) / scale], baseline, size) }
    ));
  });
  return { box: page.getBounds(), words, across: [], down: [], shapes: [], scanned: true, toPage: [1, 0, 0, 1, 0, 0] };
}

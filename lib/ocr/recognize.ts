import { enclosing, type Pixels, toGrey } from "../image/pixels.ts";
import type { OcrSettings } from "./config.ts";
import { languagesOf } from "./languages.ts";
import type { Line, Reading } from "./reading.ts";
import { loadTesseract, type RawLine } from "./tesseract.ts";

/** `language` is a tool's argument of that name. */
export interface OcrOptions extends OcrSettings {
  language?: string;
}

/** Reads the text of one page. Load this module with `import()`, since it brings the engine. */
export async function recognize(pixels: Pixels, options: OcrOptions = {}): Promise<Reading> {
  const engine = await loadTesseract(languagesOf(options.language, options), options);
  const lines = engine.read(toGrey(pixels), "page").map(placed);
  const gap = (index: number): string => index > 0 && lines[index - 1].paragraph !== lines[index].paragraph ? "\n" : "";
  return {
    text: lines.map(({ text }, index) => gap(index) + text).join("\n"),
    lines,
    confidence: meanConfidence(lines.flatMap(({ words }) => words)),
    turn: 0,
    skew: 0,
    upright: { width: pixels.width, height: pixels.height },
  };
}

function meanConfidence(words: { confidence: number }[]): number {
  return words.reduce((sum, { confidence }) => sum + confidence, 0) / (words.length || 1);
}

function placed({ words, baseline: { x0, y0, x1, y1 }, ...rest }: RawLine): Line {
  const at = (x: number) => ({ x, y: y0 + (y1 - y0) * (x - x0) / (x1 - x0 || 1) });
  const box = enclosing(words.map(({ box }) => box));
  return {
    ...rest,
    text: words.map(({ text }) => text).join(" "),
    confidence: meanConfidence(words),
    box,
    upright: box,
    baseline: [at(box.x), at(box.x + box.width)],
    words: words.map((word) => ({
      ...word,
      upright: word.box,
      baseline: [at(word.box.x), at(word.box.x + word.box.width)],
    })),
  };
}

import { enclosing, type Pixels, type Size } from "#engines/image/pixels.ts";
import type { OcrSettings } from "./config.ts";
import { languagesOf } from "./languages.ts";
import { baselineAt } from "./layout/metrics.ts";
import { inPicture, type Sheet } from "./prepare/sheet.ts";
import { confidenceOf, type SheetWord } from "./read_row.ts";
import { readRows } from "./read_rows.ts";
import type { Line, Reading, Word } from "./reading.ts";
import { weightedMedian } from "./statistics.ts";
import { loadTesseract } from "./tesseract.ts";
import { startsParagraph, textOf } from "./text.ts";
import { uprightPage } from "./upright.ts";

/** `language` is a tool's argument of that name. */
export interface OcrOptions extends OcrSettings {
  language?: string;
}

/** A line's size for each pixel that its capitals are high. */
const SIZE_PER_ASCENT = 1.3;

/** Reads the text of one page. Load this module with `import()`, since it brings the engine. */
export async function recognize(pixels: Pixels, options: OcrOptions = {}): Promise<Reading> {
  const languages = languagesOf(options.language, options);
  const { sheet, blocks } = uprightPage(pixels, await loadTesseract(languages, options));
  const words = await readRows({ rows: blocks.flat(), ink: sheet.ink, languages, tessdata: options.tessdata });
  const lines: Line[] = [];
  blocks.forEach((rows, block) => {
    const read = words.splice(0, rows.length).filter((row) => row.length > 0);
    const placed = read.map((row) => lineOf(row, sheet, pixels));
    let paragraph = lines.at(-1)?.paragraph ?? -1;
    placed.forEach((line, index) => {
      if (startsParagraph(placed, index)) paragraph++;
      lines.push({ ...line, block, paragraph });
    });
  });
  return {
    text: textOf(lines),
    lines,
    confidence: confidenceOf(lines.flatMap(({ words }) => words)),
    turn: sheet.turn,
    skew: sheet.skew,
    upright: { width: sheet.ink.width / sheet.scale, height: sheet.ink.height / sheet.scale },
  };
}

function lineOf(found: SheetWord[], sheet: Sheet, picture: Size): Omit<Line, "block" | "paragraph"> {
  const words = found.map((word) => wordOf(word, sheet, picture));
  const across = words.toSorted((a, b) => a.upright.x - b.upright.x);
  const ascent = weightedMedian(found, ({ phrase }) => phrase.ascent, ({ box }) => box.width);
  return {
    text: words.map(({ text }) => text).join(" "),
    confidence: confidenceOf(words),
    box: enclosing(words.map(({ box }) => box)),
    upright: enclosing(words.map(({ upright }) => upright)),
    baseline: [across[0].baseline[0], across.at(-1)!.baseline[1]],
    words,
    size: SIZE_PER_ASCENT * ascent / sheet.scale,
  };
}

function wordOf({ text, confidence, box, phrase }: SheetWord, sheet: Sheet, picture: Size): Word {
  const { x: left, y: top, width, height } = box;
  const { scale } = sheet;
  const sides = [left, left + width];
  const corners = sides.flatMap((x) => [top, top + height].map((y) => inPicture({ x, y }, sheet, picture)));
  const [start, end] = sides.map((x) => inPicture({ x, y: baselineAt(phrase, x) }, sheet, picture));
  return {
    text,
    confidence,
    box: enclosing(corners.map(({ x, y }) => ({ x: Math.round(x), y: Math.round(y), width: 0, height: 0 }))),
    upright: { x: left / scale, y: top / scale, width: width / scale, height: height / scale },
    baseline: [start, end],
  };
}

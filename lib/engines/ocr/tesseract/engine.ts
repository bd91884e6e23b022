import type { OcrSettings } from "../config.ts";
import type { FoundWord, OcrEngine } from "../engine.ts";
import { loadTesseract } from "./api.ts";
import { inPicture } from "./prepare/sheet.ts";
import type { SheetWord } from "./read_row.ts";
import { readRows } from "./read_rows.ts";
import { baselineAt } from "./segment/metrics.ts";
import { uprightPage } from "./upright.ts";

/** Tesseract, for these languages. */
export function tesseractEngine(languages: string[], settings: OcrSettings): OcrEngine {
  return {
    async read(pixels) {
      const { sheet, blocks } = uprightPage(pixels, await loadTesseract(languages, settings));
      const { ink, scale, turn, skew } = sheet;
      const words = await readRows({ rows: blocks.flat(), ink, languages, tessdata: settings.tessdata });
      return {
        blocks: blocks.map((rows) => words.splice(0, rows.length).map((row) => row.map(foundWord))),
        size: { width: ink.width, height: ink.height },
        scale,
        turn,
        skew,
        inPicture: (point) => inPicture(point, sheet, pixels),
      };
    },
  };
}

function foundWord({ phrase, ...word }: SheetWord): FoundWord {
  return {
    ...word,
    baseline: [baselineAt(phrase, word.box.left), baselineAt(phrase, word.box.right)],
    ascent: phrase.ascent,
  };
}

import type { Pixels } from "#engines/image/pixels.ts";
import type { OcrSettings } from "../config.ts";
import type { PieceWork } from "../two_cores.ts";
import { loadTesseract } from "./api.ts";
import { readRow, type SheetWord } from "./read_row.ts";
import type { Measured } from "./segment/metrics.ts";

/** The ink of a sheet, and the languages to read it in. */
interface RowContext extends OcrSettings {
  ink: Pixels;
  languages: string[];
}

/** Reads one row. */
export const rowReading: PieceWork<RowContext, Measured[], SheetWord[]> = {
  kind: "ocrRows",
  run: async (row, context) =>
    readRow(row, { ink: context.ink, engine: await loadTesseract(context.languages, context) }),
};

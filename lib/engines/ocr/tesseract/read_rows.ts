import { sum } from "#base/statistics.ts";
import type { Pixels } from "#engines/image/pixels.ts";
import type { OcrSettings } from "../config.ts";
import { idleThread, mapPieces, type PieceWork } from "../two_cores.ts";
import { loadTesseract } from "./api.ts";
import { readRow, type SheetWord } from "./read_row.ts";
import type { Measured } from "./segment/metrics.ts";

/** The ink of a sheet, and the languages to read it in. */
interface RowContext extends OcrSettings {
  ink: Pixels;
  languages: string[];
}

/** Fewer letters than this are read before a second engine has started. */
const HELP_FROM_LETTERS = 400;

/** Reads one row. */
export const rowReading: PieceWork<RowContext, Measured[], SheetWord[]> = {
  kind: "ocrRows",
  run: async (row, context) =>
    readRow(row, { ink: context.ink, engine: await loadTesseract(context.languages, context) }),
};

/** The words of each row, read on two cores where that is quicker. */
export async function readRows(rows: Measured[][], context: RowContext): Promise<SheetWord[][]> {
  const isLong = sum(rows.flat(), ({ letters }) => letters.length) >= HELP_FROM_LETTERS;
  return await mapPieces(rowReading, { pieces: rows, context }, isLong ? await idleThread() : undefined);
}

import type { Pixels } from "#engines/image/pixels.ts";
import type { ThreadWork } from "#sdk/thread.ts";
import type { OcrOptions } from "./recognize.ts";
import type { SharedRows } from "./tesseract/read_rows.ts";

/** The second thread's part in OCR, for the `threadWork` of each toolset that reads pictures. */
export const ocrWork: ThreadWork = {
  ocrPage: async ({ page, options }: { page: Pixels; options: OcrOptions }) =>
    (await import("./recognize.ts")).recognize(page, options),
  ocrRows: async (rows: SharedRows) => (await import("./tesseract/read_rows.ts")).helpWithRows(rows),
};

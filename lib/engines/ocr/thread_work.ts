import type { Pixels } from "#engines/image/pixels.ts";
import type { ThreadWork } from "#sdk/thread.ts";
import type { OcrOptions } from "./recognize.ts";
import { runFreePieces } from "./two_cores.ts";

/** The second thread's part in OCR, for the `threadWork` of each toolset that reads pictures. */
export const ocrWork: ThreadWork = {
  ocrPage: async ({ page, options }: { page: Pixels; options: OcrOptions }) =>
    (await import("./recognize.ts")).recognize(page, options),
  ocrRows: async (job) => runFreePieces((await import("./tesseract/read_rows.ts")).rowReading, job),
  ocrTiles: async (job) => runFreePieces((await import("./neural/detect.ts")).tileDetection, job),
  ocrLines: async (job) => runFreePieces((await import("./neural/read_line.ts")).lineReading, job),
};

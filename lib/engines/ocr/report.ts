// What tools tell the user about a reading. This loads no engine.
import { getModelCommand } from "#sdk/models.ts";
import type { OcrSettings } from "./config.ts";
import { DOWNLOADS, hasModel } from "./languages.ts";
import type { Reading } from "./reading.ts";

/** The confidence, out of 100, under which a reading is not to be relied on. */
export const UNSURE = 60;
/** Under this confidence the OCR model would read a page better. */
const WORTH_THE_MODEL = 85;

/** Says that some text could not be read, and what would add its script. `what` is the subject, such as "Page 2". */
export function describeUnread(what: string, settings: OcrSettings): string {
  const model = hasModel(settings) ? "" : `For Chinese, Japanese or a poor photo, run "${getModelCommand("ocr")}". `;
  return `${what} could not be read: it is in a script that OCR has no data for, handwritten, or too unclear. ${model}` +
    `For Cyrillic, Arabic or another script, put its file from ${DOWNLOADS} in the config's "ocr.tessdata" folder`;
}

/** How to read better than with this confidence, if the OCR model would and is missing. */
export function modelHint(confidence: number, settings: OcrSettings): string | undefined {
  if (confidence >= WORTH_THE_MODEL || hasModel(settings)) return undefined;
  return `"${getModelCommand("ocr")}" adds an engine that reads photos, receipts and forms better`;
}

/** Why a page's reading is incomplete or doubtful, if it is. */
export function warningOf({ text, unread, confidence }: Reading, settings: OcrSettings): { warning?: string } {
  if (unread.length > 0) {
    return { warning: describeUnread(text ? "Some of this page's text" : "This page's text", settings) };
  }
  if (!text || confidence >= UNSURE) return {};
  const hint = modelHint(confidence, settings);
  return { warning: `OCR is unsure of this page, so look at it yourself${hint ? `. ${hint}` : ""}` };
}

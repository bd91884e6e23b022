import { covers } from "#base/box.ts";
import { formatPages, parsePages } from "#sdk/pages.ts";
import { readInk } from "#engines/document/read/pdf/ink/read.ts";
import { unreadRegions } from "#engines/document/read/pdf/scan/unread.ts";
import { languagesOf } from "#engines/ocr/languages.ts";
import { type EngineName, engineOfAll } from "#engines/ocr/reading.ts";
import { describeUnread, modelHint, UNSURE } from "#engines/ocr/report.ts";
import { withPage } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import type { PdfContext } from "../../settings.ts";
import { refuseDynamicXfa } from "../form/fields.ts";
import { erase, EVERYWHERE, quadOf } from "../page/erase.ts";
import { type ScannedWord, scannedWords } from "../page/scanned_words.ts";
import { type Glyph, picturedShare, pointIn, readable, survey } from "../page/survey.ts";
import { prepareRewrite, saveEdited } from "../save.ts";
import { BlankFont } from "./blank_font.ts";
import { addLayer } from "./layer.ts";

/** What `ocr_pdf` did with each page that it was asked about. */
export interface Layered {
  ocr_pages: number[];
  /** Those that had text already. */
  skipped_pages: number[];
  /** Those on which no text was found. */
  empty_pages: number[];
  /** Those with text that could not be read, which is in no layer. */
  unread_pages: number[];
  /** What read the pages: "tesseract", "pp-ocr" or "tesseract+pp-ocr". */
  engine?: EngineName;
  /** Those that there was no time for. */
  remaining_pages?: string;
  warnings: string[];
}

/** A scan may carry this much real text, such as a stamp or a page number. */
const STAMP_CHARACTERS = 100;
/** The milliseconds that are kept for writing the file. */
const RESERVE = 8_000;

/** Gives the pages that need one a text layer. A file that needs none comes back as it was. */
export async function ocr(
  pdf: OpenPdf,
  request: { pages?: string; language?: string; force?: boolean },
  context: PdfContext,
): Promise<Layered & { file: Uint8Array }> {
  const { mupdf, document } = pdf;
  refuseDynamicXfa(pdf);
  const options = { ...context.settings.ocr, language: languagesOf(request.language, context.settings.ocr).join("+") };
  const asked = parsePages(request.pages, pdf.pageCount, pdf.path);
  const result: Layered = { ocr_pages: [], skipped_pages: [], empty_pages: [], unread_pages: [], warnings: [] };
  const doubtful: number[] = [];
  const font = new BlankFont(document);
  let slowest = 0;
  for (const [done, number] of asked.entries()) {
    if (slowest > 0 && context.timeLeft() < RESERVE + 1.5 * slowest) {
      result.remaining_pages = formatPages(asked.slice(done));
      break;
    }
    context.signal.throwIfAborted();
    context.progress(done, asked.length, `Page ${number}`);
    const [found, bounds] = withPage(
      document,
      number - 1,
      (page) => [survey(mupdf, page.runPageContents.bind(page)), page.getBounds()] as const,
    );
    const text = readable(found.glyphs);
    const hasLayer = text.some(({ invisible }) => invisible);
    const isStampedScan = text.length < STAMP_CHARACTERS && picturedShare(found, bounds) > 0.5;
    const lacksText = text.length === 0 || (!hasLayer && (isStampedScan || hasUnreadWriting(pdf, number)));
    if (!lacksText && !request.force) {
      result.skipped_pages.push(number);
      continue;
    }
    const start = performance.now();
    const { lines, confidence, engine, unread } = await scannedWords(document, number - 1, options);
    slowest = Math.max(slowest, performance.now() - start);
    mupdf.emptyStore();
    const fresh = notYetText(lines, text.filter(({ invisible }) => !invisible));
    result.engine = engineOfAll([{ engine }, { engine: result.engine ?? engine }]);
    if (unread.length > 0) result.unread_pages.push(number);
    if (fresh.length === 0) {
      if (unread.length === 0) result[text.length > 0 ? "skipped_pages" : "empty_pages"].push(number);
      continue;
    }
    if (found.glyphs.some(({ invisible }) => invisible)) {
      erase(document, number - 1, "invisible text", [quadOf(EVERYWHERE)]);
    }
    addLayer(pdf, number - 1, fresh, font);
    result.ocr_pages.push(number);
    if (confidence < UNSURE) doubtful.push(number);
  }
  if (result.unread_pages.length > 0) {
    result.warnings.push(
      `${describeUnread(`Text on page ${formatPages(result.unread_pages)}`, options)}. It got no text layer.`,
    );
  }
  if (result.ocr_pages.length === 0) return { ...result, file: pdf.bytes };
  font.finish();
  result.warnings.push(...prepareRewrite(pdf));
  if (doubtful.length > 0) {
    const remedy = modelHint(UNSURE, options) ?? "Check the scan";
    result.warnings.push(`The reading is doubtful on page ${formatPages(doubtful)}. ${remedy}.`);
  }
  return { ...result, file: await saveEdited(pdf) };
}

/** Whether a page shows writing beside its real text, as a pasted scan or as outlines. */
function hasUnreadWriting({ mupdf, document }: OpenPdf, number: number): boolean {
  return withPage(document, number - 1, (page) => {
    const { marks, view } = readInk(mupdf, page);
    return unreadRegions(marks, view).length > 0;
  });
}

/** Leaves out the words that the page has as real text, which would otherwise be copied and found twice. */
function notYetText(lines: ScannedWord[][], glyphs: Glyph[]): ScannedWord[][] {
  const middles = glyphs.map((glyph) => pointIn(glyph, 0.5, 0.25));
  const isNew = ({ box }: ScannedWord): boolean => !middles.some(([x, y]) => covers(box, x, y));
  return lines.map((words) => words.filter(isNew)).filter((words) => words.length > 0);
}

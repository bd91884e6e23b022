import { createHash } from "node:crypto";
import { join } from "node:path";
import { ToolError } from "#base/errors.ts";
import { languagesOf } from "#engines/ocr/languages.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import type { PdfContext } from "../../settings.ts";
import { scannedWords } from "../page/scanned_words.ts";
import { type Found, hitsInScan } from "./hits.ts";
import type { Terms } from "./terms.ts";

/** The milliseconds that are kept for the page that is being read. */
const RESERVE = 12_000;

/** The terms that OCR finds on pages, counted from 0. A call that runs out of time leaves their places for the next. */
export async function searchScans(
  pdf: OpenPdf,
  { pages, terms, language }: { pages: number[]; terms: Terms; language?: string },
  context: PdfContext,
): Promise<Map<number, Found>> {
  const options = { ...context.settings.ocr, language: languagesOf(language, context.settings.ocr).join("+") };
  if (pages.length === 0) return new Map();
  const key = createHash("sha256").update(pdf.bytes).update(JSON.stringify([terms, options])).digest("hex");
  const kept = join(context.cache, `redaction-${key}.json`);
  const hits = new Map<number, Found>(await Deno.readTextFile(kept).then(JSON.parse).catch(() => []));
  for (const [turn, index] of pages.filter((index) => !hits.has(index)).entries()) {
    context.signal.throwIfAborted();
    context.progress(hits.size, pages.length, `Reading page ${index + 1}`);
    hits.set(index, hitsInScan((await scannedWords(pdf.document, index, options)).lines, terms));
    pdf.mupdf.emptyStore();
    const isLast = hits.size === pages.length;
    // Erasing takes a while too, so the last pages of a long scan leave that to a call of its own.
    if (context.timeLeft() > RESERVE + (isLast ? 200 * pages.length : 0) || isLast && turn === 0) continue;
    await Deno.writeTextFile(kept, JSON.stringify([...hits]));
    const happened = `Time ran out with ${hits.size} of ${pages.length} scanned pages read, and nothing is written yet`;
    throw new ToolError("timeout", happened, "Call again with the same arguments to go on");
  }
  await Deno.remove(kept).catch(() => {});
  return hits;
}

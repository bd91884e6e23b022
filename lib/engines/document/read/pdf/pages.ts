import type { Context } from "#sdk/tool.ts";
import type { OcrSettings } from "#engines/ocr/config.ts";
import { languagesOf } from "#engines/ocr/languages.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { withRunningText } from "./layout/margins.ts";
import type { OcrMode } from "./page.ts";
import { PageReader } from "./reader.ts";
import { withCarriedHeader } from "./tables/continued.ts";
import type { PdfPage } from "./text/page.ts";

/** Which pages to read, counted from 1, and how to treat scans. */
export interface ReadRequest {
  pages: number[];
  ocr?: OcrMode;
  language?: string;
  /** Ends early, with the pages that are ready, when the call's time is nearly up. */
  partly?: boolean;
}

/** What the reader needs of a call's context. */
export type ReadContext = Pick<
  Context<{ ocr: OcrSettings }>,
  "settings" | "cache" | "timeLeft" | "signal" | "progress"
>;

/** A page is compared with this many on each side, since running headers often alternate between left and right. */
const REACH = 2;
const SPARE_MS = 1_500;
/** The fraction of a call's time that is kept for a page far slower than those before it, such as the first scan. */
const SPARE_FRACTION = 0.2;

/** Reads pages as sections of a document, in the order asked for. Load this module with `import()`. */
export async function* readPages(
  pdf: OpenPdf,
  request: ReadRequest,
  context: ReadContext,
): AsyncGenerator<PdfPage> {
  const { ocr = "auto", partly } = request;
  const pages = [...new Set(request.pages)];
  const language = languagesOf(request.language, context.settings.ocr).join("+");
  using reader = new PageReader(pdf, {
    pages,
    options: { ...context.settings.ocr, language, ocr },
    cache: context.cache,
  });
  const spare = Math.max(context.timeLeft() * SPARE_FRACTION, SPARE_MS);
  const isLate = (): boolean => partly === true && context.timeLeft() < 2 * reader.slowest + spare;
  const near = new Map<number, PdfPage>();
  let taken = 0;
  let last: PdfPage | undefined;
  for (const [index, number] of pages.entries()) {
    while (taken < Math.min(index + REACH + 1, pages.length) && (taken === 0 || !isLate())) {
      context.signal.throwIfAborted();
      near.set(pages[taken], await reader.take(taken));
      context.progress(++taken, pages.length, "Reading pages");
    }
    if (index === taken) return;
    const neighbours: PdfPage[] = [];
    for (let other = Math.max(number - REACH, 1); other <= Math.min(number + REACH, pdf.pageCount); other++) {
      if (other !== number) neighbours.push(near.get(other) ?? await reader.withoutOcr(other));
    }
    const page = withRunningText(near.get(number)!, neighbours);
    last = await withCarriedHeader(page, async (other) => {
      context.signal.throwIfAborted();
      return other === last?.number ? last : withRunningText(await reader.withoutOcr(other), [page, ...neighbours]);
    });
    yield last;
    near.delete(pages[index - REACH]);
  }
}

import { languagesOf } from "../../../lib/ocr/languages.ts";
import type { OpenPdf } from "../open.ts";
import type { PdfContext } from "../settings.ts";
import type { PageContent } from "./blocks.ts";
import { withRunningText } from "./layout/margins.ts";
import { type OcrMode, readPage } from "./page.ts";

/** Which pages to read, counted from 1, and how to treat scans. */
export interface ReadRequest {
  pages: number[];
  ocr?: OcrMode;
  language?: string;
  /** Ends early, with the pages that are ready, when the call's time is nearly up. */
  partly?: boolean;
}

/** Running headers often alternate between left and right pages. */
const NEIGHBOURS = [-2, -1, 1, 2];

/** Reads pages as blocks, in the order asked for. Load this module with `import()`. */
export async function* readPages(pdf: OpenPdf, request: ReadRequest, context: PdfContext): AsyncGenerator<PageContent> {
  const { pages, ocr = "auto" } = request;
  const language = languagesOf(request.language, context.settings.ocr).join("+");
  const asked = new Set(pages);
  const known = new Map<number, PageContent>();
  const get = async (number: number): Promise<PageContent> => {
    const options = { ...context.settings.ocr, language, ocr: asked.has(number) ? ocr : "never" };
    if (!known.has(number)) known.set(number, await readPage(pdf, number, options));
    return known.get(number)!;
  };
  for (const [index, number] of pages.entries()) {
    context.signal.throwIfAborted();
    const neighbours: PageContent[] = [];
    for (const near of NEIGHBOURS.map((step) => number + step)) {
      if (near >= 1 && near <= pdf.pageCount) neighbours.push(await get(near));
    }
    yield withRunningText(await get(number), neighbours);
    context.progress(index + 1, pages.length, `Page ${number}`);
    if (request.partly && context.timeLeft() < 15_000) return;
  }
}

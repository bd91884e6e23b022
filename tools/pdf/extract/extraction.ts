import { edgesOf } from "#base/box.ts";
import { ToolError } from "#base/errors.ts";
import { cutAt } from "#base/format.ts";
import { formatPages, parsePages } from "#sdk/pages.ts";
import { Query } from "#engines/document/query.ts";
import { readPages, type ReadRequest } from "#engines/document/read/pdf/pages.ts";
import type { PdfPage } from "#engines/document/read/pdf/text/page.ts";
import { blockText } from "#engines/document/text.ts";
import { toMarkdown } from "#engines/document/write/markdown.ts";
import { readablePage } from "#engines/document/write/printed_page.ts";
import type { OpenPdf, PdfSource } from "#engines/pdf/open.ts";
import type { PdfContext } from "../settings.ts";
import { type ExtractedPage, type Extras, pageText } from "./page_text.ts";
import { keepForNextCall, openOrResume } from "./unfinished.ts";

/** What `extract_pdf` returns. */
export interface Extraction {
  path: string;
  page_count: number;
  pages: ExtractedPage[];
  /** With a query, every match, shown or not, among the pages that were searched. */
  matching_pages?: number[];
  /** The query's words and phrases that are on none of those pages. */
  missing_terms?: string[];
  /** Where the next call should start, and all the pages that it should ask for. */
  next_page?: number;
  remaining_pages?: string;
  /** Set when `next_page` is too long for one result, and has been begun. */
  next_offset?: number;
}

interface Request extends PdfSource, Extras, Omit<ReadRequest, "pages"> {
  pages?: string;
  query?: string;
  offset?: number;
}

/** Room for the lines that open and close a result. */
const FRAME_CHARS = 150;

/** Reads as many of the pages asked for as fit in one result and in the time allowed. */
export async function extract(request: Request, context: PdfContext): Promise<Extraction> {
  using stack = new DisposableStack();
  const pdf = stack.use(await openOrResume(request, context));
  const extraction = await extractPart(pdf, request, context);
  if (extraction.next_page) {
    stack.move();
    keepForNextCall(pdf);
  }
  return extraction;
}

async function extractPart(pdf: OpenPdf, request: Request, context: PdfContext): Promise<Extraction> {
  const query = request.query?.trim() ? new Query(request.query) : undefined;
  const asked = parsePages(request.pages, pdf.pageCount, request.path);
  const kept: ExtractedPage[] = [];
  let [read, length] = [0, 0];
  for await (const content of readPages(pdf, { ...request, pages: asked, partly: true }, context)) {
    read++;
    if (query && !query.matches(content.blocks.map(blockText).join(" "))) continue;
    kept.push(extracted(content, read === 1 ? request.offset : 0));
    length += pageText(kept.at(-1)!, request).length;
    // A search goes on, to say where all the matches are.
    if (length > context.maxChars && !query) break;
  }

  const numbers = kept.map(({ page }) => page);
  const rest = (shown: number): number[] => [...numbers.slice(shown), ...asked.slice(read)];
  const lists = formatPages(rest(0)).length * (query ? 2 : 1);
  const { pages, cut } = fitting(kept, context.maxChars - FRAME_CHARS - lists, request);
  const remaining = rest(cut ? 0 : pages.length);
  return {
    path: request.path,
    page_count: pdf.pageCount,
    pages,
    ...query && { matching_pages: numbers, missing_terms: query.missing },
    ...remaining.length > 0 && { next_page: remaining[0], remaining_pages: formatPages(remaining) },
    ...cut && { next_offset: cut + (numbers[0] === asked[0] ? request.offset ?? 0 : 0) },
  };
}

/** The first pages that fit; or, if not even one does, its start and the length of that. */
function fitting(all: ExtractedPage[], room: number, extras: Extras): { pages: ExtractedPage[]; cut?: number } {
  let left = room;
  const count = all.findIndex((page) => (left -= pageText(page, extras).length + 2) < 0);
  if (count !== 0) return { pages: count < 0 ? all : all.slice(0, count) };
  const [{ markdown }] = all;
  const most = Math.max(markdown.length + left, Math.floor(room / 2), 100);
  if (most >= markdown.length) return { pages: [all[0]] };
  const lineEnd = markdown.lastIndexOf("\n", most - 1) + 1;
  const start = cutAt(markdown, lineEnd > most / 2 ? lineEnd : most);
  return { pages: [{ ...all[0], markdown: start }], cut: start.length };
}

function extracted({ number, blocks, hidden, ocr, ocrEngine, warning, style }: PdfPage, offset = 0): ExtractedPage {
  const markdown = toMarkdown(readablePage(blocks));
  if (offset > markdown.length) {
    const happened = `"offset" is ${offset}, but page ${number} has ${markdown.length} characters`;
    throw new ToolError("invalid_input", happened, `It counts within the first of "pages"; leave it out to start over`);
  }
  return {
    page: number,
    ...style.size,
    ocr,
    ocr_engine: ocrEngine,
    ...warning && { warning },
    hidden: hidden.map((passage) => ({ ...passage, box: edgesOf(passage.box) })),
    markdown: markdown.slice(offset),
    blocks: blocks.map((block) => ({
      kind: block.kind,
      ...block.kind === "heading" && { level: block.level },
      box: edgesOf(block.box),
      text: blockText(block),
    })),
  };
}

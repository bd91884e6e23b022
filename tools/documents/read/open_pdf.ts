import { parsePages } from "#sdk/pages.ts";
import type { Source } from "#engines/document/formats.ts";
import type { Section } from "#engines/document/model.ts";
import { readPages } from "#engines/document/read/pdf/pages.ts";
import { openPdfBytes } from "#engines/pdf/open.ts";
import type { DocumentContext } from "../settings.ts";
import type { OpenDocument, OpenOptions } from "./open.ts";

/** A PDF, as `extract_pdf` reads it. Its pages are cached, so that a second call gets further than the first. */
export async function openPdfDocument(
  { name, bytes }: Source,
  { pages, password, language, ocr = true }: OpenOptions,
  context: DocumentContext,
): Promise<OpenDocument> {
  using stack = new DisposableStack();
  const pdf = stack.use(await openPdfBytes(bytes as Uint8Array<ArrayBuffer>, { path: name, password }));
  const asked = parsePages(pages, pdf.pageCount, name);
  let given = 0;
  async function* sections(): AsyncGenerator<Section> {
    const request = { pages: asked, language, ocr: ocr ? "auto" as const : "never" as const, partly: true };
    for await (const page of readPages(pdf, request, context)) {
      given++;
      yield page;
    }
  }
  const title = pdf.document.getMetaData("info:Title")?.trim() || undefined;
  const held = stack.move();
  return {
    format: "pdf",
    title,
    sectionCount: pdf.pageCount,
    sections: sections(),
    warnings: [],
    hasMore: () => given < asked.length,
    [Symbol.dispose]: () => held.dispose(),
  };
}

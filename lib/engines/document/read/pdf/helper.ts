import { claim } from "#sdk/thread.ts";
import { type OpenPdf, openPdfBytes, type PdfSource } from "#engines/pdf/open.ts";
import { type PageOptions, readPage } from "./page.ts";

/** A document that two threads read. `claims` is shared, and has a slot for each page. */
export interface SharedDocument extends PdfSource {
  bytes: Uint8Array<ArrayBuffer>;
  options: PageOptions;
  claims: Int32Array;
}

/** To open a document, to read one of its pages unless the other thread has claimed that, or to close it. */
export type HelpRequest = { open: SharedDocument } | { page: number } | { close: true };

let current: { pdf: OpenPdf; options: PageOptions; claims: Int32Array } | undefined;

/** The second thread's part in reading a document. */
export async function help(request: HelpRequest): Promise<unknown> {
  if ("page" in request) {
    if (!current || !claim(current.claims, request.page)) return undefined;
    return await readPage(current.pdf, request.page, current.options);
  }
  current?.pdf[Symbol.dispose]();
  current = undefined;
  if ("open" in request) current = { ...request.open, pdf: await openPdfBytes(request.open.bytes, request.open) };
}

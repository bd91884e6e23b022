// Keeps a PDF open between the calls that read it part by part, so that its index and its fonts are parsed once.
import { Buffer } from "node:buffer";
import { MAX_PDF_BYTES, type OpenPdf, openPdfBytes, type PdfSource } from "#engines/pdf/open.ts";
import type { PdfContext } from "../settings.ts";

/** An open file is in memory twice, so a larger one is closed after each call. */
const MAX_KEPT_BYTES = 16 * 1024 * 1024;

let unfinished: OpenPdf | undefined;

/** Opens a PDF. The file is always read again, and the kept document is used only if it has the very same bytes. */
export async function openOrResume(source: PdfSource, { read }: PdfContext): Promise<OpenPdf> {
  const bytes = await read(source.path, { maxBytes: MAX_PDF_BYTES });
  const kept = unfinished;
  unfinished = undefined;
  const isSame = kept?.path === source.path && kept.password === source.password &&
    Buffer.compare(kept.bytes, bytes) === 0;
  if (isSame) return kept;
  kept?.[Symbol.dispose]();
  return openPdfBytes(bytes, source);
}

/** Takes over a PDF that the next call will probably go on with. */
export function keepForNextCall(pdf: OpenPdf): void {
  if (pdf.bytes.length > MAX_KEPT_BYTES) pdf[Symbol.dispose]();
  else unfinished = pdf;
}

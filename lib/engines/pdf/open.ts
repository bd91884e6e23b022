import type { PDFDocument } from "mupdf";
import { messageOf, ToolError } from "#base/errors.ts";
import type { Context } from "#sdk/tool.ts";
import { loadMupdf, type Mupdf, unlock } from "#engines/mupdf.ts";

/** The largest PDF that is read. */
export const MAX_PDF_BYTES = 256 * 1024 * 1024;
/** The most pages that a PDF may have. */
export const MAX_PDF_PAGES = 10_000;

// Viewers accept a header anywhere in the first kilobyte.
const HEADER_WITHIN = 1024;
const OTHER_FORMATS: [RegExp, string][] = [
  [/^\u2030PNG/, "a PNG image"],
  [/^\xff\xd8\xff/, "a JPEG image"],
  [/^(II\*|MM.\*)/, "a TIFF image"],
  [/^PK/, "a zip or Office file"],
  [/^\s*<(!doctype html|html)/i, "an HTML page"],
];

/** A PDF's path, and its password if it has one. */
export interface PdfSource {
  path: string;
  password?: string;
}

/** An open PDF. Hold it with `using`, since MuPDF frees nothing by itself. */
export interface OpenPdf extends PdfSource, Disposable {
  /** The file as it was read. */
  bytes: Uint8Array<ArrayBuffer>;
  mupdf: Mupdf;
  document: PDFDocument;
  pageCount: number;
  /** True also for a file that opens with no password, and only restricts what viewers allow. */
  encrypted: boolean;
  /** Runs work on the document, and turns what MuPDF throws into an error that says the file is damaged. */
  guard<Result>(work: () => Result | Promise<Result>): Promise<Result>;
}

/** Opens the PDF at one of a call's paths, or says why it cannot be opened. */
export async function openPdf(source: PdfSource, { read }: Pick<Context, "read">): Promise<OpenPdf> {
  return openPdfBytes(await read(source.path, { maxBytes: MAX_PDF_BYTES }), source);
}

/** Opens a PDF that is in memory; `path` names it in errors. */
export async function openPdfBytes(bytes: Uint8Array<ArrayBuffer>, { path, password }: PdfSource): Promise<OpenPdf> {
  requireHeader(bytes, path);
  const mupdf = await loadMupdf();
  const guard = async <Result>(work: () => Result | Promise<Result>): Promise<Result> => {
    try {
      return await work();
    } catch (error) {
      throw explain(error, path);
    }
  };
  const document = await guard(() => mupdf.Document.openDocument(bytes, "application/pdf") as PDFDocument);
  try {
    return await guard(() => {
      unlock(document, path, password);
      const encrypted = (document.getMetaData("encryption") ?? "None") !== "None";
      const pageCount = countPages(document, path);
      const dispose = (): void => document.destroy();
      return { path, password, bytes, mupdf, document, pageCount, encrypted, guard, [Symbol.dispose]: dispose };
    });
  } catch (error) {
    document.destroy();
    throw error;
  }
}

/** A linearized file opens by stating its length, which a later edit makes untrue. */
export function isLinearized(bytes: Uint8Array): boolean {
  const start = new TextDecoder("latin1").decode(bytes.subarray(0, HEADER_WITHIN));
  const dictionary = /<<[^<>]*\/Linearized[^<>]*>>/.exec(start)?.[0] ?? "";
  return Number(/\/L\s+(\d+)/.exec(dictionary)?.[1]) === bytes.length;
}

function requireHeader(bytes: Uint8Array, path: string): void {
  if (bytes.length === 0) throw new ToolError("invalid_input", `${path} is empty`, "Download or save it again");
  const start = new TextDecoder("latin1").decode(bytes.subarray(0, HEADER_WITHIN));
  const format = OTHER_FORMATS.find(([signature]) => signature.test(start))?.[1];
  if (format) throw new ToolError("invalid_input", `${path} is ${format}, not a PDF`, "Convert it with create_pdf");
  if (!start.includes("%PDF-")) {
    throw new ToolError("invalid_input", `${path} is not a PDF`, "Check the file, or convert it with create_pdf");
  }
}

function countPages(document: PDFDocument, path: string): number {
  const count = document.countPages();
  if (count < 1) throw damaged(path, "its list of pages is empty or missing");
  if (count > MAX_PDF_PAGES) {
    const happened = `${path} has ${count} pages, past the limit of ${MAX_PDF_PAGES}`;
    throw new ToolError("too_large", happened, "Split it with another program first");
  }
  return count;
}

/** MuPDF throws plain errors, so any other, and any of the system's, is no fault of the file. */
function explain(error: unknown, path: string): unknown {
  if (!(error instanceof Error) || error.constructor !== Error || /\(os error \d+\)/.test(error.message)) return error;
  if (/alloc.*failed|out of memory|overly large/i.test(error.message)) {
    return new ToolError("too_large", `${path} needs more memory than there is`, "Ask for fewer pages at a time");
  }
  return damaged(path, messageOf(error));
}

function damaged(path: string, cause: string): ToolError {
  return new ToolError("invalid_input", `${path} is damaged past repair (${cause})`, "Get a fresh copy of it");
}

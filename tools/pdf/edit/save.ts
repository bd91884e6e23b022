import type { PDFDocument } from "mupdf";
import { borrow, loadMupdf } from "#engines/mupdf.ts";
import { catalogOf, pageObjects, streamText, takeBytes } from "#engines/pdf/objects.ts";
import type { OpenPdf } from "#engines/pdf/open.ts";
import { dropSignatures } from "./form/fields.ts";

const CLAIMS_PDFA_1 = /pdfaid:part(\s*=\s*["']|[^<>]{0,100}>\s*)1\b/;

/** A file's encryption, in a form from which qpdf can copy it to another. */
export interface Lock {
  path: string;
  password: string;
  holder: Uint8Array;
}

/** How to write a document. `path` names it in errors, and `options` are further work for qpdf. */
export interface Saving {
  path: string;
  lock?: Lock;
  options?: string[];
}

/** Readies a PDF to be written again, and returns what the caller must be told of that. */
export function prepareRewrite(pdf: OpenPdf): string[] {
  const warnings = dropSignatures(pdf);
  if (pdf.document.wasRepaired()) warnings.push(`${pdf.path} was damaged and has been repaired; look over the result.`);
  return warnings;
}

/** A PDF's encryption, if it has any. */
export async function lockOf({ encrypted, document, path, bytes, password = "" }: OpenPdf): Promise<Lock | undefined> {
  if (!encrypted) return undefined;
  const { qpdf } = await import("./qpdf.ts");
  // A file that only restricts viewers opens with no password, and a needless one would be refused.
  const opens = document.authenticatePassword("") ? "" : password;
  document.authenticatePassword(opens);
  const options = [`--password=${opens}`, "--allow-weak-crypto", "--pages", ".", "1", "--"];
  return { path, password: opens, holder: await qpdf({ path, input: bytes, options }) };
}

/** A document as a file that holds nothing unused, nor its earlier versions. */
export async function save(
  document: PDFDocument,
  { path, lock, options = [] }: Saving,
): Promise<Uint8Array<ArrayBuffer>> {
  // Versions of qpdf disagree on where a linearized file keeps thumbnails, and viewers draw their own.
  if (options.includes("--linearize")) {
    for (const page of pageObjects(document)) page.delete("Thumb");
  }
  // Objects are renumbered, or the index has gaps that qpdf warns of. That is done on a fresh copy, since MuPDF loses
  // the data of streams when it renumbers a document that has been looked into.
  const { PDFDocument } = await loadMupdf();
  const copy = borrow(document.saveToBuffer("garbage,compress,encrypt=none"), (saved) => new PDFDocument(saved));
  // PDF/A-1 forbids object streams.
  const packing = CLAIMS_PDFA_1.test(streamText(catalogOf(document).get("Metadata"))) ? "" : ",objstms";
  const input = borrow(copy, () => takeBytes(copy.saveToBuffer(`garbage=compact,compress${packing}`)));
  if (!lock && options.length === 0) return input;
  const { qpdf } = await import("./qpdf.ts");
  const locking = lock
    ? ["--copy-encryption=lock", `--encryption-file-password=${lock.password}`, "--allow-weak-crypto"]
    : [];
  return await qpdf({ path, input, options: [...locking, ...options], others: lock && { lock: lock.holder } });
}

/** An edited PDF as a file, with the password and permissions that it had. */
export async function saveEdited(pdf: OpenPdf, options?: string[]): Promise<Uint8Array<ArrayBuffer>> {
  return await save(pdf.document, { path: pdf.path, lock: await lockOf(pdf), options });
}

import type { PDFDocument } from "mupdf";
import { boxOf, height, width } from "#base/box.ts";
import { readInk } from "#engines/document/read/pdf/ink/read.ts";
import { needsOcr } from "#engines/document/read/pdf/scan/need.ts";
import { borrow } from "#engines/mupdf.ts";
import { hasModel, installedLanguages } from "#engines/ocr/languages.ts";
import {
  isLinearized,
  MAX_PDF_BYTES,
  MAX_PDF_PAGES,
  type OpenPdf,
  openPdf,
  type PdfSource,
} from "#engines/pdf/open.ts";
import { type Bookmark, outlineOf } from "#engines/pdf/outline.ts";
import type { PdfContext, PdfSettings } from "../settings.ts";
import { type Field, type FieldBox, fieldsOn, joinedByName } from "./form.ts";

/** What `pdf_status` says of a file. */
export interface Status {
  path: string;
  bytes: number;
  version: string;
  page_count: number;
  /** Of the first page, in points. */
  page_size: number[];
  encrypted: boolean;
  /** What an encrypted file asks viewers to forbid. */
  restrictions: string[];
  linearized: boolean;
  signed: boolean;
  /** Its index was damaged, and had to be rebuilt to open it. */
  repaired: boolean;
  xfa: boolean;
  /** The pages that `extract_pdf` reads by OCR, in whole or in part. */
  scanned_pages: number[];
  /** How many pages were searched for scans, comments and fields before the deadline. */
  pages_checked: number;
  /** How many notes, highlights and other marks on text reviewers have added. */
  comments: number;
  fields: Field[];
  outline: Bookmark[];
  attachments: string[];
  metadata: Record<string, string>;
}

/** What `pdf_status` says when it is given no file. */
export interface Engines {
  engines: { pdf: string; ocr: string; libreoffice?: string };
  languages: string[];
  limits: { bytes: number; pages: number };
}

const INFO_KEYS = {
  title: "Title",
  author: "Author",
  subject: "Subject",
  keywords: "Keywords",
  creator: "Creator",
  producer: "Producer",
  created: "CreationDate",
  modified: "ModDate",
};
const PERMISSIONS = ["print", "copy", "edit", "annotate", "form", "assemble"] as const;
const SPARE_MS = 3_000;

/** The engines and limits in force. */
export function enginesOf({ libreoffice, ocr }: PdfSettings): Engines {
  return {
    engines: {
      pdf: "MuPDF",
      ocr: hasModel(ocr) ? "Tesseract and PP-OCRv6" : "Tesseract",
      libreoffice: libreoffice?.program?.path,
    },
    languages: installedLanguages(ocr),
    limits: { bytes: MAX_PDF_BYTES, pages: MAX_PDF_PAGES },
  };
}

/** Describes a file. */
export async function statusOf(source: PdfSource, context: PdfContext): Promise<Status> {
  using pdf = await openPdf(source, context);
  const { document } = pdf;
  return await pdf.guard(() => {
    const { fields, ...scans } = survey(pdf, context);
    const bounds = borrow(document.loadPage(0), (page) => boxOf(page.getBounds()));
    return {
      path: pdf.path,
      bytes: pdf.bytes.length,
      version: document.getMetaData("format") ?? "PDF",
      page_count: pdf.pageCount,
      page_size: [width(bounds), height(bounds)].map(Math.round),
      encrypted: pdf.encrypted,
      restrictions: PERMISSIONS.filter((action) => !document.hasPermission(action)),
      linearized: isLinearized(pdf.bytes),
      signed: fields.some(({ type, value }) => type === "signature" && value),
      repaired: document.wasRepaired(),
      xfa: !document.getTrailer().get("Root", "AcroForm", "XFA").isNull(),
      ...scans,
      fields,
      outline: outlineOf(document),
      attachments: Object.keys(document.getEmbeddedFiles()),
      metadata: metadataOf(document),
    };
  });
}

function survey(
  pdf: OpenPdf,
  context: PdfContext,
): Pick<Status, "scanned_pages" | "pages_checked" | "comments" | "fields"> {
  const [scanned, fields]: [number[], FieldBox[][]] = [[], []];
  let comments = 0;
  for (let number = 1; number <= pdf.pageCount && (number === 1 || context.timeLeft() > SPARE_MS); number++) {
    borrow(pdf.document.loadPage(number - 1), (page) => {
      const ink = readInk(pdf.mupdf, page);
      fields.push(fieldsOn(ink, number));
      if (needsOcr(ink)) scanned.push(number);
      comments += ink.markup.length;
    });
    context.progress(number, pdf.pageCount);
  }
  return { scanned_pages: scanned, pages_checked: fields.length, comments, fields: joinedByName(fields.flat()) };
}

function metadataOf(document: PDFDocument): Record<string, string> {
  return Object.fromEntries(
    Object.entries(INFO_KEYS).flatMap(([name, key]) => {
      const value = document.getMetaData(`info:${key}`)?.replace(/\s+/g, " ").trim();
      return value ? [[name, key.endsWith("Date") ? isoDate(value) : value]] : [];
    }),
  );
}

/** "D:20250314093000+01'00'" as "2025-03-14T09:30:00+01:00"; any other spelling as it is. */
function isoDate(text: string): string {
  const parts = /^(?:D:)?(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)?(Z|[+-]\d\d)?'?(\d\d)?)?/.exec(text);
  if (!parts) return text;
  const [, year, month, day, hour, minute, second = "00", zone = "", zoneMinutes = "00"] = parts;
  const time = hour ? `T${hour}:${minute}:${second}${zone.length > 1 ? `${zone}:${zoneMinutes}` : zone}` : "";
  return `${year}-${month}-${day}${time}`;
}

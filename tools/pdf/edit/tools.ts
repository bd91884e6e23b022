import type { AnyTool } from "#sdk";
import type { PdfSettings } from "../settings.ts";
import { compressPdf } from "./compress_pdf.ts";
import { fillPdf } from "./fill_pdf.ts";
import { linearizePdf } from "./linearize_pdf.ts";
import { mergePdf } from "./merge_pdf.ts";
import { ocrPdf } from "./ocr_pdf.ts";
import { protectPdf } from "./protect_pdf.ts";
import { redactPdf } from "./redact_pdf.ts";
import { splitPdf } from "./split_pdf.ts";
import { stampPdf } from "./stamp_pdf.ts";

/** The tools that make a PDF from a PDF. */
export const editTools: AnyTool<PdfSettings>[] = [
  compressPdf,
  ocrPdf,
  mergePdf,
  splitPdf,
  protectPdf,
  linearizePdf,
  fillPdf,
  stampPdf,
  redactPdf,
];

import type { AnyTool } from "#sdk";
import type { PdfSettings } from "../settings.ts";
import { createPdf } from "./create_pdf.ts";
import { exportPdf } from "./export_pdf.ts";

/** The tools that convert to and from PDF. */
export const convertTools: AnyTool<PdfSettings>[] = [createPdf, exportPdf];

import type { AnyTool } from "../../../lib/tool.ts";
import type { PdfSettings } from "../settings.ts";

/** The tools that make a PDF from a PDF. */
export const editTools: AnyTool<PdfSettings>[] = [];

import { extname } from "node:path";
import { ToolError } from "#base/errors.ts";
import type { Published } from "#sdk";
import { parsePages } from "#sdk/pages.ts";
import { openPdf, type PdfSource } from "#engines/pdf/open.ts";
import { refuseDynamicXfa } from "../../edit/form/fields.ts";
import type { PdfContext } from "../../settings.ts";
import { FORMATS } from "./formats.ts";
import { type ExportOptions, Job, type Written } from "./job.ts";

/** What `export_pdf` wrote. `output` and `bytes` are there when that is one file. */
export interface Exported extends Partial<Published>, Written {
  page_count: number;
  warnings: string[];
}

const OTHER_NAMES: Record<string, string> = { jpeg: "jpg", htm: "html", markdown: "md" };

/** Writes pages of a PDF in the format that the output's name asks for. */
export async function exportPages(
  request: PdfSource & ExportOptions & { pages?: string },
  context: PdfContext,
): Promise<Exported> {
  const extension = extname(request.output).slice(1).toLowerCase();
  const format = Object.keys(FORMATS).find((name) => name === extension || name === OTHER_NAMES[extension]);
  if (!format) {
    const happened = `"output" must end in the format to write, and ${request.output} names none that is known`;
    throw new ToolError("invalid_input", happened, `Choose from ${Object.keys(FORMATS).join(", ")}`);
  }
  if (request.stack && format !== "xlsx" && format !== "csv") {
    throw new ToolError("invalid_input", `"stack" is for tables`, `End "output" in .xlsx or .csv, or leave it out`);
  }
  using pdf = await openPdf(request, context);
  refuseDynamicXfa(pdf);
  const job = new Job(pdf, { ...request, pages: parsePages(request.pages, pdf.pageCount, pdf.path) }, context);
  if (pdf.encrypted) job.warnings.push(`${pdf.path} is protected, and this export is not.`);
  const written = await FORMATS[format](job);
  const only = written.outputs.length === 1 && written.outputs[0];
  return { ...only, ...written, page_count: job.request.pages.length, warnings: job.warnings };
}

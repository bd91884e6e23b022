import * as z from "zod";
import { formatBytes, plural } from "#base/format.ts";
import { defineTool, inputFile, pages, password, requiredOutput } from "#sdk";
import { language } from "#engines/ocr/config.ts";
import type { PdfContext } from "../settings.ts";
import { listSome } from "../written.ts";

export const exportPdf = defineTool({
  name: "export_pdf",
  description: "Convert a PDF, scans too, by output's extension: editable docx or pptx; its tables as xlsx or csv; " +
    "md, txt, html; png or jpg, one per page.",
  effect: "makes_file",
  positional: ["path", "output"],
  input: {
    path: inputFile(),
    ...requiredOutput("{n} numbers pages or csv tables"),
    pages,
    stack: z.boolean().describe("All tables in one sheet or csv, columns matched by heading").optional(),
    dpi: z.int().min(18).max(1200).default(150),
    language,
    password,
  },
  run: async (input, context: PdfContext) => (await import("./export/export.ts")).exportPages(input, context),
  render({ outputs, page_count, tables, warnings }, _input, view) {
    const files = listSome(outputs.map(({ output, bytes }) => `${view.path(output)} (${formatBytes(bytes)})`), 5);
    const what = `${tables === undefined ? "" : `${plural(tables, "table")} of `}${plural(page_count, "page")}`;
    return [`Wrote ${what} to ${files}`, ...warnings].join("\nWarning: ");
  },
});

import * as z from "zod";
import { formatBytes, plural } from "#base/format.ts";
import { defineTool, inputPath, outputFile } from "#sdk";
import type { PdfContext } from "../settings.ts";

export const createPdf = defineTool({
  name: "create_pdf",
  description: "Make a PDF from Markdown, HTML, text, CSV, Office, OpenDocument, EPUB, mail, an image, or a folder " +
    "of scans (then see ocr_pdf).",
  effect: "makes_file",
  linksFiles: true,
  positional: ["path"],
  input: {
    path: inputPath("File or folder").optional(),
    content: z.string().describe("Markdown or HTML, in place of path").optional(),
    ...outputFile({ extension: "pdf" }),
    page_size: z.string().describe("Like A4, letter landscape or 100x150mm").optional(),
    encoding: z.string().describe("Of a text file, if not UTF-8").optional(),
  },
  run: async (input, context: PdfContext) => (await import("./create/create.ts")).create(input, context),
  render: ({ output, bytes, page_count, warnings }) =>
    [`Wrote ${output} (${plural(page_count, "page")}, ${formatBytes(bytes)})`, ...warnings].join("\nWarning: "),
});

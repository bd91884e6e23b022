import * as z from "zod";
import { plural } from "#base/format.ts";
import { defineTool, inputFile, outputFile, pages, password } from "#sdk";
import { formatPages } from "#sdk/pages.ts";
import { language } from "#engines/ocr/config.ts";
import { openPdf } from "#engines/pdf/open.ts";
import type { PdfContext } from "../settings.ts";
import { describeWritten } from "../written.ts";

export const ocrPdf = defineTool({
  name: "ocr_pdf",
  description: "Make a scanned PDF searchable with an invisible text layer. To only read it, use extract_pdf.",
  effect: "makes_file",
  input: {
    path: inputFile(),
    pages,
    language,
    force: z.boolean().describe("Also pages that have text").optional(),
    password,
    ...outputFile({ suffix: "ocr" }),
  },
  positional: ["path"],
  async run(input, context: PdfContext) {
    using pdf = await openPdf(input, context);
    const { ocr } = await import("./ocr/ocr.ts");
    const { file, ...rest } = await pdf.guard(() => ocr(pdf, input, context));
    return { ...await context.publish(file), ...rest, encrypted: pdf.encrypted };
  },
  render(data, { force }) {
    const { ocr_pages: read, skipped_pages: skipped, empty_pages: empty, remaining_pages: remaining } = data;
    const summary = read.length > 0
      ? `Added text to ${plural(read.length, "page")}, read by ${data.engine}`
      : "Added no text, so this is a copy";
    return describeWritten(data, summary, [
      ...skipped.length > 0
        ? [`Had text already: ${formatPages(skipped)}.${force ? "" : " force reads them too."}`]
        : [],
      ...empty.length > 0 ? [`No text found: ${formatPages(empty)}.`] : [],
      ...remaining ? [`Time ran out. Call again on the new file with pages="${remaining}".`] : [],
    ]);
  },
});

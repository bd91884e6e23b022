import * as z from "zod";
import { plural } from "#base/format.ts";
import { defineTool, inputFile, outputFile, password } from "#sdk";
import { formatPages } from "#sdk/pages.ts";
import { language } from "#engines/ocr/config.ts";
import { openPdf } from "#engines/pdf/open.ts";
import type { PdfContext } from "../settings.ts";
import { describeWritten } from "../written.ts";

export const redactPdf = defineTool({
  name: "redact_pdf",
  description: "Remove terms for good from a PDF's text, scans, fields, notes, bookmarks and metadata. " +
    "Checks the result, and counts each term.",
  effect: "makes_file",
  input: {
    path: inputFile(),
    terms: z.array(z.string().max(500)).min(1).max(1_000).meta({
      description: "Plain text, in any case",
      secret: true,
    }),
    whole_words: z.boolean().optional(),
    language,
    password,
    ...outputFile({ suffix: "redacted" }),
  },
  positional: ["path", "terms"],
  async run(input, context: PdfContext) {
    using pdf = await openPdf(input, context);
    const { redact } = await import("./redact/redact.ts");
    const { file, ...rest } = await pdf.guard(() => redact(pdf, input, context));
    return { ...await context.publish(file), ...rest, encrypted: pdf.encrypted };
  },
  render(data) {
    const lines = data.terms.filter(({ count }) => count > 0).map(({ term, count, pages, elsewhere }) => {
      const places = [
        pages.length > 0 && `page ${formatPages(pages)}`,
        elsewhere > 0 && `${elsewhere} outside the pages`,
      ];
      return `${JSON.stringify(term)}: ${count} (${places.filter(Boolean).join("; ")})`;
    });
    if (data.not_found.length > 0) {
      lines.push(`NOT FOUND: ${data.not_found.map((term) => JSON.stringify(term)).join(", ")}`);
    }
    return describeWritten(data, `Made ${plural(data.redactions, "redaction")}, and read the file back`, lines);
  },
});

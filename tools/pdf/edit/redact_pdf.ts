import * as z from "zod";
import { plural } from "#base/format.ts";
import { defineTool, inputFile, outputFile, password } from "#sdk";
import { formatPages } from "#sdk/pages.ts";
import { language } from "#engines/ocr/config.ts";
import { openPdf } from "#engines/pdf/open.ts";
import type { PdfContext } from "../settings.ts";
import { describeWritten } from "../written.ts";

/** Texts that the audit trail must not keep. */
function secretList(description: string): z.ZodOptional<z.ZodArray<z.ZodString>> {
  return z.array(z.string().max(500)).max(1_000).meta({ description, secret: true }).optional();
}

export const redactPdf = defineTool({
  name: "redact_pdf",
  description: "Remove terms, patterns or regions for good from a PDF's text, pictures, fields, notes and metadata. " +
    "Checks the result, and writes nothing if in doubt.",
  effect: "makes_file",
  input: {
    path: inputFile(),
    terms: secretList("Plain text, in any case"),
    patterns: secretList("ssn, card, phone, email, iban or a regex"),
    regions: z.array(z.string().max(200)).max(1_000).describe("Like 2:72,100,300,120 (page:box in points)").optional(),
    whole_words: z.boolean().optional(),
    allow_missing: z.boolean().describe("Go on if a term is not found").optional(),
    accept_unread: z.boolean().describe("Leave near matches and unreadable text").optional(),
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
    const counts = [
      ...data.terms.filter(({ count }) => count > 0).map((found) => ({ ...found, name: JSON.stringify(found.term) })),
      ...data.patterns.map((found) => ({ ...found, name: found.pattern })),
    ];
    const lines = counts.map(({ name, count, pages, elsewhere }) => {
      const places = [
        pages.length > 0 && `page ${formatPages(pages)}`,
        elsewhere > 0 && `${elsewhere} outside the pages`,
      ];
      return `${name}: ${count > 0 ? `${count} (${places.filter(Boolean).join("; ")})` : "no match"}`;
    });
    if (data.regions > 0) lines.push(`Erased ${plural(data.regions, "region")}`);
    if (data.not_found.length > 0) {
      lines.push(`NOT FOUND: ${data.not_found.map((term) => JSON.stringify(term)).join(", ")}`);
    }
    return describeWritten(data, `Made ${plural(data.redactions, "redaction")}, and read the file back`, lines);
  },
});

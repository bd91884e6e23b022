import * as z from "zod";
import { plural } from "#base/format.ts";
import { defineTool, inputFile, offset, pages, password } from "#sdk";
import { formatPages } from "#sdk/pages.ts";
import { language } from "#engines/ocr/config.ts";
import type { Extraction } from "./extract/extraction.ts";
import { pageText } from "./extract/page_text.ts";
import type { PdfContext } from "./settings.ts";

export const extractPdf = defineTool({
  name: "extract_pdf",
  description: "Read a PDF as Markdown, with its tables and form values. Scans get OCR. In a long one, use query.",
  effect: "reads",
  input: {
    path: inputFile(),
    pages,
    query: z.string().max(500).describe(`Keep pages with all these words or "phrases"`).optional(),
    ocr: z.enum(["auto", "always", "never"]).default("auto"),
    language,
    blocks: z.boolean().describe("Show each block's kind and box").optional(),
    hidden: z.boolean().describe("Quote text that a reader cannot see").optional(),
    offset,
    password,
  },
  positional: ["path"],
  run: async (input, context: PdfContext) => (await import("./extract/extraction.ts")).extract(input, context),
  render: (data, input) =>
    [summary(data, input.query), ...data.pages.map((page) => pageText(page, input)), sequel(data)]
      .filter(Boolean).join("\n\n"),
  narrow: `Ask for fewer "pages"`,
});

function summary({ page_count, pages, matching_pages, missing_terms = [], next_page }: Extraction, query = ""): string {
  const whole = plural(page_count, "page");
  if (!matching_pages) {
    return pages.length === page_count ? "" : `${whole}; here: ${formatPages(pages.map(({ page }) => page))}.`;
  }
  if (matching_pages.length > 0) return `${whole}; matching: ${formatPages(matching_pages)}.`;
  const cause = missing_terms.length > 0
    ? `Found nowhere: ${missing_terms.map((term) => JSON.stringify(term)).join(", ")}. Try a shorter or another word`
    : "Each word is there, but no page has them all. Try fewer";
  return `${whole}; none${next_page ? " so far" : ""} matches ${JSON.stringify(query)}. ${cause}.`;
}

function sequel({ remaining_pages, next_offset }: Extraction): string {
  if (!remaining_pages) return "";
  return `[More: call again with pages="${remaining_pages}"${next_offset ? ` and offset=${next_offset}` : ""}]`;
}

import * as z from "zod";
import { defineTool, inputFile, offset, pages, password } from "#sdk";
import { formatPages } from "#sdk/pages.ts";
import { language } from "#engines/ocr/config.ts";
import { model } from "./model.ts";
import type { VisionContext } from "./settings.ts";
import type { Transcript } from "./text/read_document.ts";

const MAX_SHOWN_DIFFERENCES = 15;

export const ocr = defineTool({
  name: "ocr",
  description: "Read the exact text of a photo, screenshot or scan, keeping lines and indentation. For a PDF with " +
    "real text use extract_pdf.",
  effect: "reads",
  input: {
    path: inputFile(),
    engine: z.enum(["auto", "ollama", "embedded"]).default("auto"),
    language,
    pages,
    password,
    model,
    offset,
  },
  positional: ["path"],
  paged: "text",
  run: async (input, context: VisionContext) => (await import("./text/read_document.ts")).readDocument(input, context),
  render: (data) =>
    [
      data.text || (data.unread_pages ? "(Unread.)" : "(No text was found.)"),
      "",
      ...notesOn(data).map((note) => `[${note}]`),
    ].join("\n"),
});

function notesOn(
  { engine, model, confidence, fallback, differences = [], page_count, next_pages, ...embedded }: Transcript,
): string[] {
  const shown = differences.slice(0, MAX_SHOWN_DIFFERENCES).map(({ page, model = "nothing", embedded = "nothing" }) =>
    `${model} / ${embedded}${page_count > 1 ? ` (page ${page})` : ""}`
  );
  const more = differences.length > shown.length ? `; and ${differences.length - shown.length} more` : "";
  const { model_pages = [], unread_pages = [] } = embedded;
  const unconfirmed = unread_pages.filter((page) => model_pages.includes(page));
  const isAllFilledIn = unconfirmed.length > 0 && unconfirmed.length === unread_pages.length;
  return [
    engine === "ollama"
      ? `Engine: ollama, ${model}. The embedded engine agrees on ${confidence}% of the words`
      : `Engine: embedded (${[embedded.embedded_engine, ...embedded.languages].join(", ")}), confidence ${confidence}%`,
    ...engine !== "ollama" && model ? [`Page ${formatPages(model_pages)} is as ${model} read it`] : [],
    ...unconfirmed.length > 0
      ? [`Unconfirmed: page ${formatPages(unconfirmed)} has text that only the model could read`]
      : [],
    ...embedded.advice && !isAllFilledIn ? [embedded.advice] : [],
    ...fallback ? [`The model was not used: ${fallback}`] : [],
    ...shown.length > 0
      ? [`Check these numbers, as read by the model / the embedded engine: ${shown.join("; ")}${more}`]
      : [],
    ...next_pages ? [`More: call again with pages="${next_pages}"`] : [],
  ];
}

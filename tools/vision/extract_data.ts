import * as z from "zod";
import { defineTool, inputFile, pages, password } from "#sdk";
import { language } from "#engines/ocr/config.ts";
import { model } from "./model.ts";
import type { VisionContext } from "./settings.ts";

export const extractData = defineTool({
  name: "extract_data",
  description: "Pull fields from an image of a receipt or form as JSON, by a local model. Give fields or schema. " +
    "Flags values that OCR cannot confirm.",
  effect: "reads",
  input: {
    path: inputFile(),
    fields: z.array(z.string()).describe("Names, like total").optional(),
    schema: z.record(z.string(), z.unknown()).describe("A JSON Schema").optional(),
    language,
    pages,
    password,
    model,
  },
  positional: ["path"],
  narrow: "Ask for fewer fields or pages",
  run: async (input, context: VisionContext) => (await import("./data/extract.ts")).extract(input, context),
  render: ({ data, unverified }) =>
    JSON.stringify(data) +
    (unverified.length > 0 ? `\n[Unverified, since OCR did not find them: ${unverified.join(", ")}]` : ""),
});

import * as z from "zod";
import { plural } from "#base/format.ts";
import { defineTool, inputFile, outputFile, password } from "#sdk";
import { openPdf } from "#engines/pdf/open.ts";
import type { PdfContext } from "../settings.ts";
import { describeWritten } from "../written.ts";
import { saveEdited } from "./save.ts";

export const fillPdf = defineTool({
  name: "fill_pdf",
  description: "Fill in a PDF form. pdf_status lists its fields and their options.",
  effect: "makes_file",
  input: {
    path: inputFile(),
    fields: z.record(z.string(), z.unknown()).describe(
      "Name or label to text, option(s), or true/false for a check box",
    ),
    flatten: z.boolean().describe("Make the values part of the page").optional(),
    password,
    ...outputFile({ suffix: "filled" }),
  },
  positional: ["path"],
  async run(input, context: PdfContext) {
    using pdf = await openPdf(input, context);
    const { fill } = await import("./form/fill.ts");
    const result = await pdf.guard(() => fill(pdf, input, context.settings.fontFolders));
    const published = await context.publish(await pdf.guard(() => saveEdited(pdf)));
    return { ...published, ...result, flattened: input.flatten ?? false, encrypted: pdf.encrypted };
  },
  render: (data) =>
    describeWritten(data, `Filled ${data.flattened ? "and flattened " : ""}${plural(data.filled.length, "field")}`),
});

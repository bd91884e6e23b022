import * as z from "zod";
import { formatBytes, plural } from "#base/format.ts";
import { chunks } from "#base/lists.ts";
import { defineTool, inputFile, outputFile, pages, password } from "#sdk";
import { parsePages } from "#sdk/pages.ts";
import { openPdf } from "#engines/pdf/open.ts";
import { warningLines } from "../written.ts";

const LISTED_FILES = 10;

export const splitPdf = defineTool({
  name: "split_pdf",
  description: "Extract, reorder, drop or rotate a PDF's pages into one file, or cut it into several with every.",
  effect: "makes_file",
  input: {
    path: inputFile(),
    pages,
    every: z.int().min(1).describe("Pages per file; {n} in output numbers them").optional(),
    rotate: z.int().refine((degrees) => degrees % 90 === 0, "Give 90, 180 or 270").describe("Degrees clockwise")
      .optional(),
    password,
    ...outputFile({ suffix: "pages" }),
  },
  positional: ["path"],
  async run(input, context) {
    using pdf = await openPdf(input, context);
    const chosen = parsePages(input.pages, pdf.pageCount, pdf.path);
    const wantsOne = (input.pages !== undefined || input.rotate !== undefined) && !input.output?.includes("{n}");
    const size = input.every ?? (wantsOne ? chosen.length : 1);
    const parts = chunks(chosen, size);
    const request = { parts, numbered: input.every !== undefined || !wantsOne, rotate: input.rotate };
    const { split } = await import("./assemble/split.ts");
    const { outputs, warnings } = await pdf.guard(() => split(pdf, request, context));
    return { ...outputs.length === 1 && outputs[0], outputs, encrypted: pdf.encrypted, warnings };
  },
  render(data, _input, view) {
    const lines = data.outputs.map(({ output, bytes, pages }) =>
      `${view.path(output)} (pages ${pages}, ${formatBytes(bytes)})`
    );
    if (lines.length > LISTED_FILES) lines.splice(LISTED_FILES - 2, lines.length - LISTED_FILES + 1, "…");
    const summary = `Wrote ${plural(data.outputs.length, data.encrypted ? "protected file" : "file")}:`;
    return [summary, ...lines, ...warningLines(data)].join("\n");
  },
});

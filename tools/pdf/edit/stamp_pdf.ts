import * as z from "zod";
import { plural } from "#base/format.ts";
import { defineTool, inputFile, outputFile, pages, password, textOrNumber } from "#sdk";
import { openPdf } from "#engines/pdf/open.ts";
import type { PdfContext } from "../settings.ts";
import { describeWritten } from "../written.ts";
import { saveEdited } from "./save.ts";

export const stampPdf = defineTool({
  name: "stamp_pdf",
  description: "Put text or a picture on pages: an answer or signature on a flat form, a watermark, page numbers.",
  effect: "makes_file",
  input: {
    path: inputFile(),
    text: textOrNumber.describe("May hold {page}, {pages}, or a Bates number like {n:6}").optional(),
    image: inputFile().optional(),
    pages,
    region: z.string().describe("left,top,right,bottom in points, or like bottom-right. Omit for a watermark")
      .optional(),
    opacity: z.number().min(0.01).max(1).optional(),
    size: z.number().min(4).max(500).optional(),
    start: z.number().int().min(0).max(1e15).describe("First {n}").optional(),
    password,
    ...outputFile({ suffix: "stamped" }),
  },
  positional: ["path"],
  async run(input, context: PdfContext) {
    using pdf = await openPdf(input, context);
    const { stamp } = await import("./stamp/stamp.ts");
    const result = await pdf.guard(() => stamp(pdf, input, context));
    const published = await context.publish(await pdf.guard(() => saveEdited(pdf)));
    return { ...published, page_count: pdf.pageCount, ...result, encrypted: pdf.encrypted };
  },
  render: (data) =>
    describeWritten(
      data,
      `Stamped ${data.stamped_pages.length} of ${plural(data.page_count, "page")}`,
      data.next_number === undefined ? [] : [`To go on in another file, pass start=${data.next_number}.`],
    ),
});

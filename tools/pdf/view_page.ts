import * as z from "zod";
import { defineTool, inputFile, password } from "#sdk";

export const viewPage = defineTool({
  name: "view_page",
  description: "See one PDF page, or a region enlarged, as an image: for charts, or when extracted text is in doubt.",
  effect: "reads",
  input: {
    path: inputFile(),
    page: z.int().min(1).default(1),
    region: z.string().max(100).describe("left,top,right,bottom in points or %, or like top, bottom-left").optional(),
    password,
  },
  positional: ["path", "page"],
  run: async (input, context) => (await import("./extract/view.ts")).view(input, context),
  render: ({ page, page_count, width, height, region }, input) =>
    `Page ${page} of ${page_count}, ${width}x${height} points${input.region ? `; region ${region}` : ""}.`,
});

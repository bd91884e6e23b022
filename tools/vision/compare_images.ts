import * as z from "zod";
import { plural } from "#base/format.ts";
import { defineTool, inputFile, optionalOutput, password } from "#sdk";
import { model } from "./model.ts";
import type { VisionContext } from "./settings.ts";

export const compareImages = defineTool({
  name: "compare_images",
  description: "Find the regions that differ between two images, with a local model's account if there is one.",
  effect: "makes_file",
  input: {
    first: inputFile(),
    second: inputFile(),
    question: z.string().optional(),
    page: z.int().min(1).optional(),
    ...optionalOutput("A PNG with the changes marked"),
    password,
    model,
  },
  positional: ["first", "second"],
  run: async (input, context: VisionContext) => (await import("./compare/compare.ts")).compare(input, context),
  render: ({ changed_percent, regions, region_count, method, text, model, fallback, output }) =>
    [
      region_count > 0
        ? `${changed_percent}% of the pixels changed, in ${plural(region_count, "region")}.`
        : "No pixel changed.",
      method,
      ...regions.map(({ x, y, width, height }) => `- ${width}x${height} at ${x},${y}`),
      ...regions.length < region_count ? [`- and ${region_count - regions.length} smaller`] : [],
      ...model ? [`${model}: ${text}`] : [],
      ...fallback ? [`[The model was not used: ${fallback}]`] : [],
      ...output ? [`Wrote ${output}`] : [],
    ].join("\n"),
});

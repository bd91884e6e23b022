import * as z from "zod";
import { defineTool, inputFile, pages, password } from "#sdk";
import { ask, model } from "./model.ts";
import type { VisionContext } from "./settings.ts";

const DESCRIBE = "Describe what this shows, including any text that matters.";

export const analyzeImage = defineTool({
  name: "analyze_image",
  description: "Have a local model describe a photo, chart or PDF page, or answer a question about it. " +
    "For exact text use ocr; for fields, extract_data.",
  effect: "reads",
  input: { path: inputFile(), question: z.string().optional(), pages, password, model },
  positional: ["path", "question..."],
  async run({ question, ...source }, context: VisionContext) {
    const { aboutViews, pagesOf, viewsOf } = await import("./pictures.ts");
    const pictures = [];
    for await (const [page, most] of pagesOf(source, context)) pictures.push(...viewsOf(page, most));
    const prompt = `${aboutViews(pictures)}${question?.trim() || DESCRIBE}\nGo only by what can be seen.`;
    return await ask({ prompt, pictures, model: source.model }, context);
  },
  render: ({ text }) => text,
});

import * as z from "zod";
import { ToolError } from "#base/errors.ts";
import { defineTool, inputFile, password } from "#sdk";
import type { Pixels } from "#engines/image/pixels.ts";
import { ask, model } from "./model.ts";
import type { VisionContext } from "./settings.ts";

export const askGemma = defineTool({
  name: "ask_gemma",
  description: "Send your own prompt, with or without images, to the small local model.",
  effect: "reads",
  input: {
    prompt: z.string().trim().min(1),
    images: z.array(inputFile()).optional(),
    system: z.string().optional(),
    password,
    model,
  },
  positional: ["prompt..."],
  async run({ images = [], password, ...question }, context: VisionContext) {
    const pictures = images.length > 0 ? await picturesOf(images, password, context) : [];
    return await ask({ ...question, pictures }, context);
  },
  render: ({ text }) => text,
});

/** One image for each page, since the prompt may speak of "the second image". */
async function picturesOf(paths: string[], password: string | undefined, context: VisionContext): Promise<Pixels[]> {
  const { MAX_VIEWS, open, viewsOf } = await import("./pictures.ts");
  const pictures: Pixels[] = [];
  for (const path of paths) {
    using picture = await open({ path, password }, context);
    if (pictures.length + picture.pageCount > MAX_VIEWS) {
      const happened = `With ${path}, "images" has more than ${MAX_VIEWS} images or pages`;
      throw new ToolError("too_large", happened, `Give fewer, or use analyze_image with "pages"`);
    }
    for (let page = 1; page <= picture.pageCount; page++) pictures.push(...viewsOf(await picture.page(page), 1));
  }
  return pictures;
}

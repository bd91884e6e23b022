import { type Pixels, turned } from "#engines/image/pixels.ts";
import { recognize } from "#engines/ocr/recognize.ts";
import { aboutViews, pagesOf, type Source, viewsOf } from "../pictures.ts";
import type { VisionContext } from "../settings.ts";

/** Some pages as images for the model, the right way up and with a word `about` them, and their text by OCR. */
export async function readPages(
  source: Source & { language?: string; model?: string },
  context: VisionContext,
): Promise<{ pictures: Pixels[]; about: string; text: string }> {
  const pictures: Pixels[] = [];
  const texts: string[] = [];
  for await (const [page, most] of pagesOf(source, context)) {
    const { text, turn } = await recognize(page, { ...context.settings.ocr, language: source.language });
    pictures.push(...viewsOf(turned(page, turn), most));
    context.progress(texts.push(text), undefined, "Reading the text");
  }
  return { pictures, about: aboutViews(pictures), text: texts.join("\n\n") };
}

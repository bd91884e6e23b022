import { ToolError } from "#base/errors.ts";
import { formatDuration } from "#base/format.ts";
import { type Check, checkThat } from "#sdk";
import type { Pixels } from "#engines/image/pixels.ts";
import { renderPage } from "#engines/image/pixmap.ts";
import { withSamplePage } from "#engines/image/sample.ts";
import { installedLanguages } from "#engines/ocr/languages.ts";
import { recognize } from "#engines/ocr/recognize.ts";
import { ask, requireVision, unlessFailing } from "./model.ts";
import type { VisionContext } from "./settings.ts";

const NUMBER = "58317";
const SAMPLE = `The parcel number is ${NUMBER}`;
/** Some faults, such as a GPU's overflow or too small a context, show only on input as long as a real page's. */
const FILLER = Array.from(
  { length: 60 },
  (_, line) => `Line ${line + 1} of this note only makes it as long as a page.`,
);
const NAME = "Vision model";

/** Draws a line of text, and has each engine read it. */
export async function checkVision(context: VisionContext): Promise<Check[]> {
  const sample = await withSamplePage(SAMPLE, (page) => renderPage(page));
  const { ocr } = context.settings;
  const embedded = await checkThat("Embedded OCR", async () => {
    const { text, engine } = await recognize(sample, ocr);
    if (text !== SAMPLE) throw new Error(`It read "${text}" for "${SAMPLE}". Build or download toolbox again.`);
    const name = engine === "pp-ocr" ? "PP-OCRv6" : "Tesseract";
    return `${name} read a line; languages: ${installedLanguages(ocr).join(", ")}`;
  });
  return [embedded, await checkModel(sample, context)];
}

async function checkModel(sample: Pixels, context: VisionContext): Promise<Check> {
  const { model } = context.settings;
  const found = await unlessFailing(requireVision(model, context), context);
  if (found instanceof ToolError) {
    // Having no model is a choice; a wrong setting, or a model that cannot see, is a mistake.
    const status = found.code === "invalid_input" ? "failed" : "warning";
    return { name: NAME, status, detail: `${found.message} Until then only ocr and compare_images work.` };
  }
  return await checkThat(NAME, async () => {
    const start = performance.now();
    const prompt = `${FILLER.join("\n")}\nWhat is the parcel number in the image? Answer with the number alone.`;
    const { text } = await ask({ prompt, pictures: [sample] }, context);
    if (text.includes(NUMBER)) return `${model} read an image in ${formatDuration((performance.now() - start) / 1000)}`;
    const happened = `${model} answered ${JSON.stringify(text.slice(0, 80))} about an image that shows ${NUMBER}`;
    throw new ToolError(
      "unavailable",
      happened,
      `Update Ollama and run "ollama pull ${model}", or set GEMMA_MODEL to another`,
    );
  });
}

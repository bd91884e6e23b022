import { defineToolset } from "#sdk";
import { ollamaGrant } from "#clients/ollama/config.ts";
import { ocrGrant } from "#engines/ocr/config.ts";
import { ocrWork } from "#engines/ocr/thread_work.ts";
import { analyzeImage } from "./analyze_image.ts";
import { askGemma } from "./ask_gemma.ts";
import { compareImages } from "./compare_images.ts";
import { describeScreenshot } from "./describe_screenshot.ts";
import { extractData } from "./extract_data.ts";
import { ocr } from "./ocr.ts";
import { configure, sections } from "./settings.ts";

/** What a call has beyond the model's time, so that it can still answer from OCR when the model hangs. */
const OCR_SECONDS = 55;

export const vision = defineToolset({
  name: "vision",
  summary: "Read images and scans without putting them in your context.",
  content: "prose",
  on: "default",
  sections,
  configure,
  grant: (settings) => ({ ...ocrGrant(settings.ocr), ...ollamaGrant(settings.ollama) }),
  timeout: ({ timeout }) => timeout + OCR_SECONDS,
  tools: [ocr, analyzeImage, describeScreenshot, extractData, compareImages, askGemma],
  threadWork: ocrWork,
  check: async (context) => (await import("./checks.ts")).checkVision(context),
});

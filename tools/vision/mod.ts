import { configureOcr, ocrGrant, ocrSection } from "../../lib/ocr/config.ts";
import { defineToolset } from "../../lib/toolset.ts";
import { ocr } from "./ocr.ts";

export const vision = defineToolset({
  name: "vision",
  summary: "Read images and scans without putting them in your context.",
  on: "default",
  sections: { ocr: ocrSection },
  configure: (config) => ({ ocr: configureOcr(config.ocr) }),
  grant: (settings) => ocrGrant(settings.ocr),
  tools: [ocr],
});

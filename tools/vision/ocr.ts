import { MAX_IMAGE_BYTES } from "../../lib/image/limits.ts";
import { language, type OcrSettings } from "../../lib/ocr/config.ts";
import { parsePages } from "../../lib/pages.ts";
import { inputFile, pages, password } from "../../lib/parameters.ts";
import { type Context, defineTool } from "../../lib/tool.ts";

export const ocr = defineTool({
  name: "ocr",
  description: "Read the exact text of an image or scan.",
  effect: "reads",
  input: { path: inputFile(), language, pages, password },
  positional: ["path"],
  async run({ path, language, pages, password }, { read, settings }: Context<{ ocr: OcrSettings }>) {
    const { openPicture } = await import("../../lib/image/picture.ts");
    const { recognize } = await import("../../lib/ocr/recognize.ts");
    using picture = await openPicture({ bytes: await read(path, { maxBytes: MAX_IMAGE_BYTES }), name: path, password });
    const readings = [];
    for (const page of parsePages(pages, picture.pageCount, path)) {
      readings.push(await recognize(await picture.page(page, { channels: 1 }), { ...settings.ocr, language }));
    }
    const confidence = readings.reduce((sum, { confidence }) => sum + confidence, 0) / readings.length;
    return { text: readings.map(({ text }) => text).join("\n\n"), engine: "embedded", confidence };
  },
  render: ({ text }) => text,
});

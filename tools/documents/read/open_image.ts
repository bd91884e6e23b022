import { parsePages } from "#sdk/pages.ts";
import type { Source } from "#engines/document/formats.ts";
import type { Block, Section } from "#engines/document/model.ts";
import { openPicture } from "#engines/image/picture.ts";
import type { OcrSettings } from "#engines/ocr/config.ts";
import { languagesOf } from "#engines/ocr/languages.ts";
import { readingsOf } from "#engines/ocr/read_pages.ts";
import type { Reading } from "#engines/ocr/reading.ts";
import { warningOf } from "#engines/ocr/report.ts";
import type { DocumentContext } from "../settings.ts";
import type { OpenDocument, OpenOptions } from "./open.ts";

/** An image, or the pages of a TIFF, as the embedded engine of `ocr` reads them. */
export async function openImageDocument(
  source: Source,
  { pages, language, ocr = true }: OpenOptions,
  context: DocumentContext,
): Promise<OpenDocument> {
  const options = { ...context.settings.ocr, language };
  languagesOf(language, options);
  using stack = new DisposableStack();
  const picture = stack.use(await openPicture(source));
  const asked = parsePages(pages, picture.pageCount, source.name);
  let given = 0;
  async function* recognized(): AsyncGenerator<Section> {
    const started = Date.now();
    for await (const { reading } of readingsOf(picture, asked, options)) {
      context.progress(++given, asked.length, "Reading pages");
      yield sectionOf(reading, asked[given - 1], options);
      // Pages are read two at a time, and the estimate is doubled to be safe.
      if (context.timeLeft() < 4 * (Date.now() - started) / given) return;
    }
  }
  const unread = (number: number): Section => (
    { kind: "page", number, blocks: [], hidden: [], warning: "It is a picture, and OCR is off" }
  );
  const held = stack.move();
  return {
    format: "image",
    sectionCount: picture.pageCount,
    sections: ocr ? recognized() : asked.map(unread),
    warnings: [],
    hasMore: () => ocr && given < asked.length,
    [Symbol.dispose]: () => held.dispose(),
  };
}

function sectionOf(reading: Reading, number: number, settings: OcrSettings): Section {
  const blocks = reading.text.split("\n\n").filter(Boolean).map((text): Block => ({
    kind: "paragraph",
    runs: [{ text }],
  }));
  return {
    kind: "page",
    number,
    blocks,
    hidden: [],
    ocr: true,
    ocrEngine: reading.engine,
    ...warningOf(reading, settings),
  };
}

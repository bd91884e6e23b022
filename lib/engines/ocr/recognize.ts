import type { Pixels } from "#engines/image/pixels.ts";
import { readingOf } from "./assemble.ts";
import type { OcrSettings } from "./config.ts";
import { languagesOf } from "./languages.ts";
import type { Reading } from "./reading.ts";
import { tesseractEngine } from "./tesseract/engine.ts";

/** `language` is a tool's argument of that name. */
export interface OcrOptions extends OcrSettings {
  language?: string;
}

/** Reads the text of one page. Load this module with `import()`, since it brings the engine. */
export async function recognize(pixels: Pixels, options: OcrOptions = {}): Promise<Reading> {
  return readingOf(await tesseractEngine(languagesOf(options.language, options), options).read(pixels));
}

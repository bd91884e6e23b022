// Reads a page: crops a photo to its paper, and gives the page to the engine that suits it.
import { findModel } from "#sdk/models.ts";
import { findPaper, flattened, surround } from "#engines/image/paper.ts";
import { type Pixels, toGrey } from "#engines/image/pixels.ts";
import { fitted } from "#engines/image/resize.ts";
import { projection } from "#engines/image/warp.ts";
import { readingOf } from "./assemble.ts";
import type { OcrSettings } from "./config.ts";
import type { FoundPage } from "./engine.ts";
import { isForModel, languagesOf, needsModel, tesseractLanguages } from "./languages.ts";
import type { Reading } from "./reading.ts";
import { hasLegibleText } from "./tesseract/probe.ts";
import { TesseractEngine } from "./tesseract/engine.ts";

/** `language` is a tool's argument of that name. Without it, the page's language is found. */
export interface OcrOptions extends OcrSettings {
  language?: string;
}

/** What lies around a sheet of paper is searched for text at up to this many pixels a side. */
const SURROUND_SIDE = 1_800;

/** Reads the text of one page. Load this module with `import()`, since it brings the engine. */
export async function recognize(pixels: Pixels, options: OcrOptions = {}): Promise<Reading> {
  const grey = toGrey(pixels);
  const paper = findPaper(grey);
  // Text around a bright shape shows that it is a panel, or one sheet of several, and cropping would lose that text.
  if (!paper || await hasLegibleText(fitted(surround(grey, paper), SURROUND_SIDE))) {
    return readingOf(await readWithBestEngine(grey, options));
  }
  const sheet = flattened(grey, paper);
  const page = await readWithBestEngine(sheet, options);
  const inPhoto = projection(paper.corners, sheet);
  return { ...readingOf({ ...page, inPicture: (point) => inPhoto(page.inPicture(point)) }), isCropped: true };
}

async function readWithBestEngine(pixels: Pixels, options: OcrOptions): Promise<FoundPage> {
  const asked = languagesOf(options.language, options);
  const tesseract = new TesseractEngine(asked.filter((name) => !needsModel(name, options)), options);
  const folder = options.model && findModel(options.model);
  if (!folder) return await tesseract.read(pixels);

  const survey = await tesseract.survey(pixels);
  if (!survey.languages.every(isForModel)) return await tesseract.read(pixels);
  const neural = new (await import("./neural/engine.ts")).NeuralEngine(folder, survey.letterHeight);
  // Tesseract reads clean, dense print as well as the model does, in a fifth of the time.
  const staysWithTesseract = survey.isCleanPrint && !asked.some((name) => needsModel(name, options));
  if (staysWithTesseract) return await tesseract.read(pixels, neural);

  const page = await neural.read(pixels);
  // What the model could not read may be in a script that Tesseract has data for.
  const hasOtherScripts = asked.length === 0 && !tesseractLanguages(options).every(isForModel);
  if (!hasOtherScripts || !page.blocks.flat().some(({ isIllegible }) => isIllegible)) return page;
  const mixed = await tesseract.read(pixels, neural);
  return mixed.languages.every(isForModel) ? page : mixed;
}

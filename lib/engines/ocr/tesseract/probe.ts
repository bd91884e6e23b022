import type { Pixels } from "#engines/image/pixels.ts";
import { ENGLISH } from "../languages.ts";
import { loadTesseract } from "./api.ts";
import { inkOfPicture, sheetOf } from "./prepare/sheet.ts";
import { readOnce } from "./read_row.ts";
import { measureRow } from "./segment/metrics.ts";
import { phrasesOf } from "./segment/phrases.ts";
import { isTidy } from "./segment/pictures.ts";

const MOST_PHRASES = 24;
/** The grain of wood or cloth is never read as a word or number with this confidence. */
const SURE = 80;

/** Whether a picture has any word that can be read, at a small part of the cost of reading it. */
export async function hasLegibleText(pixels: Pixels): Promise<boolean> {
  const sheet = sheetOf(inkOfPicture(pixels).ink, { across: false });
  const reader = { ink: sheet.ink, engine: await loadTesseract([ENGLISH], {}) };
  const likeliest = phrasesOf(sheet).filter((phrase) => phrase.letters.length >= 3 && isTidy(phrase))
    .sort((a, b) => b.letters.length - a.letters.length).slice(0, MOST_PHRASES);
  return likeliest.some((phrase) =>
    readOnce(measureRow([phrase]), reader).some(({ text, confidence }) =>
      confidence >= SURE && /\p{L}{4}|\d.?\d.?\d/u.test(text)
    )
  );
}

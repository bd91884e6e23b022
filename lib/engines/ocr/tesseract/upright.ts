import { soften } from "#engines/image/filters.ts";
import type { Pixels } from "#engines/image/pixels.ts";
import { blocksOf } from "../layout/blocks.ts";
import { type Measured, measureRow } from "./segment/metrics.ts";
import { phrasesOf } from "./segment/phrases.ts";
import { rowsOf } from "../layout/rows.ts";
import { inkOfPicture, type Sheet, sheetOf, upsideDown } from "./prepare/sheet.ts";
import { confidenceOf, lengthOf } from "../reading.ts";
import { readOnce, type SheetWord } from "./read_row.ts";
import { loadTesseract, type Tesseract } from "./api.ts";
import type { OcrSettings } from "../config.ts";

/** A sheet and its blocks in reading order, each a list of rows, each a list of phrases. */
export interface LaidOut {
  sheet: Sheet;
  blocks: Measured[][][];
}

/** A picture's ink, with its pixels for each one of the picture, and the sheet that it most likely is. */
export interface Draft {
  ink: Pixels;
  scale: number;
  likeliest: Sheet;
}

/** Text that is the wrong way up is never read this well. */
const CERTAIN = 62;
/** Most pictures are best as they come, so another way has to read this much better. */
const CLEARLY_BETTER = 10;
/** A word with more than this confidence, and this many different letters, is surely the right way up. */
const [BEYOND_DOUBT, DIFFERENT_LETTERS] = [88, 5];
/** A reading of fewer characters than this counts for less. */
const ENOUGH_CHARACTERS = 12;
const SAMPLES = 4;
const SAMPLE_LETTERS = 16;

/** What can be told of a picture without reading it. */
export function draftOf(pixels: Pixels): Draft {
  const { ink, scale } = inkOfPicture(pixels);
  return { ink, scale, likeliest: sheetOf(ink, { across: false }) };
}

/** Tries a page each way up and in each choice of languages, the likeliest first, and keeps what reads best. */
export async function uprightPage(
  draft: Draft,
  choices: string[][],
  settings: OcrSettings,
): Promise<LaidOut & { languages: string[] }> {
  let best: { page: LaidOut; languages: string[]; rank: number } | undefined;
  for (const sheet of waysToTry(draft)) {
    const page = layOut({ ...sheet, scale: draft.scale * sheet.scale });
    for (const languages of choices) {
      const score = legibilityOf(page, await loadTesseract(languages, settings));
      const rank = score + (sheet.turn === 0 ? CLEARLY_BETTER : 0) - (languages === choices[0] ? 0 : CLEARLY_BETTER);
      if (!best || rank > best.rank) best = { page, languages, rank };
      if (score === Infinity) break;
    }
    if (best!.rank >= CERTAIN + CLEARLY_BETTER || sheet.components.length === 0) break;
  }
  return { ...best!.page, languages: best!.languages };
}

/** How well a few phrases read. It is infinite, and ends early, when some words are beyond doubt. */
function legibilityOf(page: LaidOut, engine: Tesseract): number {
  const words: SheetWord[] = [];
  for (const phrase of samplesOf(page)) {
    words.push(...readOnce([phrase], { ink: page.sheet.ink, engine }));
    if (words.filter(isBeyondDoubt).length >= (page.sheet.turn === 0 ? 1 : 3)) return Infinity;
  }
  return legibility(words);
}

function isBeyondDoubt({ text, confidence }: SheetWord): boolean {
  return confidence > BEYOND_DOUBT && new Set(text.match(/\p{L}/gu)).size >= DIFFERENT_LETTERS;
}

/** A lone letter reads well any way up, so only longer words count, and a few of them count for less. */
function legibility(words: SheetWord[]): number {
  const long = words.filter(({ text }) => /[\p{L}\p{N}]{2}.|[\p{Script=Han}\p{Script=Hangul}]/u.test(text));
  return confidenceOf(long) * Math.min(lengthOf(long) / ENOUGH_CHARACTERS, 1);
}

function* waysToTry({ ink, likeliest }: Draft): Generator<Sheet> {
  yield likeliest;
  yield upsideDown(likeliest);
  // Letters that are printed in dots, or have worn to pieces, hold together once they are blurred.
  const blurred = { ...ink, data: ink.data.slice() };
  for (let pass = 0; pass < 2; pass++) soften(blurred);
  yield sheetOf(blurred, { across: false });
  const across = sheetOf(blurred, { across: true });
  yield across;
  yield upsideDown(across);
}

function layOut(sheet: Sheet): LaidOut {
  const blocks = blocksOf(rowsOf(phrasesOf(sheet)));
  return { sheet, blocks: blocks.map(({ rows }) => rows.map(({ phrases }) => measureRow(phrases))) };
}

/** The starts of some of the longer phrases. */
function samplesOf({ blocks }: LaidOut): Measured[] {
  const longest = blocks.flat(2).sort((a, b) => b.letters.length - a.letters.length);
  const step = Math.max(Math.floor(longest.length / 3 / SAMPLES), 1);
  return longest.filter((_, index) => index % step === 0).slice(0, SAMPLES).map((phrase) => {
    const end = phrase.letters[SAMPLE_LETTERS]?.left ?? phrase.box.right;
    return { ...phrase, box: { ...phrase.box, right: Math.max(end, phrase.box.left + 1) } };
  });
}

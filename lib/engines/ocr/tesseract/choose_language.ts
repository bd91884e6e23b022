// Finds the language of some rows. Their text, as first read, suggests candidates, and reading them in each decides.
import { francAll } from "franc";
import type { Pixels } from "#engines/image/pixels.ts";
import type { OcrSettings } from "../config.ts";
import { ENGLISH, scriptOf, tesseractLanguages } from "../languages.ts";
import { confidenceOf, lengthOf } from "../reading.ts";
import { lostAccents } from "./accents.ts";
import { loadTesseract } from "./api.ts";
import { areGuesses } from "./legibility.ts";
import { readOnce, type SheetWord } from "./read_row.ts";
import type { Measured } from "./segment/metrics.ts";

/** Some rows of a sheet, and the words that were read in them in one language. */
export interface Sample {
  ink: Pixels;
  rows: Measured[][];
  language: string;
  words: SheetWord[];
}

/** Letter statistics tell the language of a text with this many letters in words of prose. */
const TELLING_LETTERS = 80;
const FEWEST_LETTERS = 15;
/** The language is in doubt when its statistics fit less well than this, for a long text and a short one. The best fit is 1. */
const [GOOD_FIT, POOR_FIT] = [0.9, 0.5];
/** Points of confidence. */
const CLEARLY_BETTER = 2;
/** How many languages are tried, for a text that tells its language and for one that does not. */
const [FEW_TRIALS, MANY_TRIALS] = [3, 8];
/** A reading with this confidence and no lost accent ends the trials, if the statistics point to it too. */
const CONVINCING = 92;
/** Print that is read with less confidence is worn, and has pieces of letters that look like accents. */
const CLEAR = 82;
const ACCENTS_IN_WORN_PRINT = 2;
/** The points of confidence that a lost accent costs, for a word in a sample of ten. */
const LOST_ACCENT = 4;

/** The language of the sample's script that reads it best. For plain English this reads nothing. */
export async function bestLanguage(sample: Sample, settings: OcrSettings): Promise<string> {
  const { language, words } = sample;
  const rivals = tesseractLanguages(settings).filter((name) => scriptOf(name) === scriptOf(language));
  const prose = words.filter(({ text }) => /^\P{L}*\p{L}?[\p{Ll}\p{Lo}']+\P{L}*$/u.test(text));
  const isTelling = lengthOf(prose) >= TELLING_LETTERS;
  const fits = new Map(francAll(words.map(({ text }) => text).join(" "), { only: rivals, minLength: 1 }));
  const fit = fits.get(language) ?? 0;
  const isClearPhrase = lengthOf(prose) >= FEWEST_LETTERS && confidenceOf(words) >= CLEAR;
  const fitsBadly = isTelling ? fit < GOOD_FIT : isClearPhrase && fit < POOR_FIT;
  const isStrange = hasStrangeLetters(words, language);
  if (!isStrange && (!fitsBadly || areGuesses(words))) return language;

  const candidates = rivals.filter((name) => name !== language).sort((a, b) => (fits.get(b) ?? 0) - (fits.get(a) ?? 0));
  let hasSeenAccent = false;
  let best = { language, score: scoreOf(words) + (isStrange || isTelling ? 0 : CLEARLY_BETTER) };
  for (const [trial, name] of candidates.slice(0, isTelling ? FEW_TRIALS : MANY_TRIALS).entries()) {
    // A mark that none of the likeliest languages reads as an accent is a speck.
    if (trial >= (isStrange ? FEW_TRIALS : 1) && !isTelling && !hasSeenAccent) break;
    const read = await readIn(name, sample, settings);
    // A tie goes to the language that the statistics point to.
    const score = scoreOf(read) + (isTelling && fits.get(name) === 1 ? CLEARLY_BETTER : 0);
    const hasAccent = read.some(({ text }) => /\p{M}|[ßłœ]/iu.test(text.normalize("NFD")));
    hasSeenAccent ||= hasAccent;
    if ((fitsBadly || hasAccent) && score > best.score) best = { language: name, score };
    if (isTelling && best.language === name && confidenceOf(read) >= CONVINCING && lostAccents(read) === 0) break;
  }
  return best.language;
}

/** Whether words that are no mere guesses have letters that their language lacks. */
export function hasStrangeLetters(words: SheetWord[], language: string): boolean {
  // English data has one accented letter, which it also writes for è, ê and ë.
  const hasStandIn = language === ENGLISH &&
    words.some(({ text, confidence }) => text.includes("é") && confidence >= CLEAR);
  const least = confidenceOf(words) >= CLEAR ? 1 : ACCENTS_IN_WORN_PRINT;
  return (hasStandIn || lostAccents(words) >= least) && !areGuesses(words);
}

/** One language for each script that there is data for, besides that of this one. */
export function ofOtherScripts(language: string, settings: OcrSettings): string[] {
  const scripts = Map.groupBy(tesseractLanguages(settings), scriptOf);
  scripts.delete(scriptOf(language));
  return [...scripts.values()].map(([first]) => first);
}

/** A language of another script in which the sample is legible, if there is data for one. */
export async function languageOfOtherScript(sample: Sample, settings: OcrSettings): Promise<string | undefined> {
  let best: Sample | undefined;
  for (const language of ofOtherScripts(sample.language, settings)) {
    const words = await readIn(language, sample, settings);
    if (!areGuesses(words) && scoreOf(words) > scoreOf((best ?? sample).words)) best = { ...sample, language, words };
  }
  return best && await bestLanguage(best, settings);
}

/** How well some words were read: their confidence, less something for each lost accent. */
export function scoreOf(words: SheetWord[]): number {
  return confidenceOf(words) - LOST_ACCENT * 10 * lostAccents(words) / Math.max(words.length, 10);
}

async function readIn(language: string, { rows, ink }: Sample, settings: OcrSettings): Promise<SheetWord[]> {
  const engine = await loadTesseract([language], settings);
  return rows.flatMap((row) => readOnce(row, { ink, engine }));
}

import { boxAround, height } from "#base/box.ts";
import { sum } from "#base/statistics.ts";
import type { Pixels } from "#engines/image/pixels.ts";
import type { OcrSettings } from "../config.ts";
import type { FoundLine, FoundPage, FoundWord, LineReader, OcrEngine } from "../engine.ts";
import { ENGLISH } from "../languages.ts";
import { confidenceOf } from "../reading.ts";
import { idleThread, mapPieces } from "../two_cores.ts";
import {
  bestLanguage,
  hasStrangeLetters,
  languageOfOtherScript,
  ofOtherScripts,
  type Sample,
  scoreOf,
} from "./choose_language.ts";
import { foreignRuns, isClearPage, withoutForeignWords } from "./foreign.ts";
import { areIllegible } from "./legibility.ts";
import { inPicture } from "./prepare/sheet.ts";
import type { SheetWord } from "./read_row.ts";
import { rowReading } from "./read_rows.ts";
import { reconsider } from "./second_opinion.ts";
import { baselineAt, type Measured } from "./segment/metrics.ts";
import { type Draft, draftOf, type LaidOut, uprightPage } from "./upright.ts";

/** What a few rows of a page show, before the rest is read. */
export interface Survey {
  /** Those that were asked for, or else one for the page's script. */
  languages: string[];
  /** In pixels of the picture; 0 if it has no letters. */
  letterHeight: number;
  /** Whether the page is full of print that Tesseract reads well. */
  isCleanPrint: boolean;
}

type Row = Measured[];

/** A page that is laid out, and the words of the rows that have been read. */
interface Page extends LaidOut {
  languages: string[];
  /** Whether its main language has been looked for. */
  isSettled?: boolean;
  read: Map<Row, SheetWord[]>;
}

const SAMPLE_ROWS = 4;
/** A page with fewer letters than this is read before a second engine has started. */
const HELP_FROM_LETTERS = 400;
/** A page of clean print has this many letters, and its sample this confidence. */
const [DENSE, CLEAN] = [900, 90];
/** How many more languages a page may be found to have, besides its main one. */
const FURTHER_LANGUAGES = 2;
/** Greek reads a little better as Portuguese than as English. Only this confidence shows that a foreign row was read. */
const NO_LONGER_FOREIGN = 80;

/** Tesseract, on lines that are found and cleaned for it. It finds a page's language unless some are asked for. */
export class TesseractEngine implements OcrEngine {
  #pages = new WeakMap<Pixels, Promise<Page>>();

  constructor(private asked: string[], private settings: OcrSettings) {}

  /** Lays a page out and reads a few rows. `read` goes on from there. */
  async survey(pixels: Pixels): Promise<Survey> {
    const draft = draftOf(pixels);
    const { components, letter, scale } = draft.likeliest;
    const choices = this.#languageChoices();
    // A sparse page is never clean print, so with one script to choose from there is no need to read any of it.
    if (
      choices.length === 1 && components.filter((component) => height(component) >= letter.height / 2).length < DENSE
    ) {
      return { languages: choices[0], letterHeight: letter.height / scale / draft.scale, isCleanPrint: false };
    }
    const page = await this.#open(pixels, draft);
    const { sheet, blocks, languages } = page;
    const isDense = sum(blocks.flat(), lettersIn) >= DENSE;
    if (isDense) await this.#settleLanguage(page);
    return {
      languages,
      letterHeight: sheet.letter.height / sheet.scale,
      isCleanPrint: isDense && confidenceOf((await this.#sample(page)).words) >= CLEAN,
    };
  }

  /** `helper` gets the words that Tesseract doubts. */
  async read(pixels: Pixels, helper?: LineReader): Promise<FoundPage> {
    const page = await this.#open(pixels);
    const { sheet, read } = page;
    await this.#settleLanguage(page);
    await this.#readMissing(page, page.blocks.flat());
    if (this.asked.length === 0) await this.#readOtherLanguages(page);
    // Chinese and Japanese fall apart into rows that are each too short to judge.
    const isAllIllegible = areIllegible([...read.keys()], [...read.values()].flat(), sheet.ink);
    const lineOf = (row: Row): FoundLine => {
      const words = read.get(row)!;
      const isIllegible = isAllIllegible ? confidenceOf(words) < CLEAN : areIllegible([row], words, sheet.ink);
      return { box: boxAround(row), words: words.map(foundWord), isIllegible };
    };
    const blocks = page.blocks.map((rows) => rows.map(lineOf));
    const wasHelped = helper && await reconsider(blocks.flat(), sheet.ink, helper);
    return {
      engine: wasHelped ? "tesseract+pp-ocr" : "tesseract",
      languages: page.languages,
      blocks: withoutForeignWords(blocks),
      size: { width: sheet.ink.width, height: sheet.ink.height },
      scale: sheet.scale,
      turn: sheet.turn,
      skew: sheet.skew,
      inPicture: (point) => inPicture(point, sheet, pixels),
    };
  }

  #open(pixels: Pixels, draft?: Draft): Promise<Page> {
    return this.#pages.getOrInsertComputed(pixels, async () => ({
      ...await uprightPage(draft ?? draftOf(pixels), this.#languageChoices(), this.settings),
      read: new Map(),
    }));
  }

  /** Those that were asked for, or else one language for each script that there is data for. */
  #languageChoices(): string[][] {
    if (this.asked.length > 0) return [this.asked];
    return [ENGLISH, ...ofOtherScripts(ENGLISH, this.settings)].map((name) => [name]);
  }

  /** Some of the longer rows, from all over the page, read in its language so far. */
  async #sample(page: Page): Promise<Sample> {
    const { sheet: { ink }, languages, read } = page;
    const rows = spreadOver(page.blocks.flat());
    await this.#readMissing(page, rows);
    const words = rows.flatMap((row) => read.get(row)!);
    return { ink, rows, language: languages[0], words };
  }

  async #settleLanguage(page: Page): Promise<void> {
    if (this.asked.length > 0 || page.isSettled) return;
    page.isSettled = true;
    const sample = withoutForeignRows(await this.#sample(page), page);
    const language = await bestLanguage(sample, this.settings);
    if (language === sample.language) return;
    page.languages = [language];
    page.read.clear();
  }

  /** Reads again the rows that are in another language than the page, such as an address or a quotation. */
  async #readOtherLanguages(page: Page): Promise<void> {
    const { sheet: { ink }, read } = page;
    // On a page that is not clear, a lone mark above a letter is more often dirt than an accent.
    const isClear = isClearPage([...read.values()]);
    const isForeign = (row: Row): boolean =>
      areIllegible([row], read.get(row)!, ink) || foreignRuns(read.get(row)!, { isClear }).length > 0;
    const kinds = [
      { isMisfit: isForeign, choose: languageOfOtherScript },
      { isMisfit: (row: Row) => isClear && hasStrangeLetters(read.get(row)!, page.languages[0]), choose: bestLanguage },
    ];
    for (const { isMisfit, choose } of kinds) {
      for (let round = 0; round < FURTHER_LANGUAGES; round++) {
        const misfits = page.blocks.flat().filter(isMisfit);
        if (misfits.length === 0) break;
        const rows = spreadOver(misfits);
        const words = rows.flatMap((row) => read.get(row)!);
        const language = await choose({ ink, rows, language: page.languages[0], words }, this.settings);
        if (!language || page.languages.includes(language)) break;
        const better = (await this.#readRows(page, misfits, [language])).map((words, index) => ({
          row: misfits[index],
          words,
        }))
          .filter(({ row, words }) => scoreOf(words) > scoreOf(read.get(row)!))
          .filter(({ row, words }) => !isForeign(row) || confidenceOf(words) >= NO_LONGER_FOREIGN);
        if (better.length === 0) break;
        for (const { row, words } of better) read.set(row, words);
        page.languages = [...page.languages, language];
      }
    }
  }

  /** Reads those of some rows that have not been read yet. */
  async #readMissing(page: Page, rows: Row[]): Promise<void> {
    const missing = rows.filter((row) => !page.read.has(row));
    (await this.#readRows(page, missing, page.languages)).forEach((words, index) =>
      page.read.set(missing[index], words)
    );
  }

  async #readRows({ sheet, blocks }: Page, rows: Row[], languages: string[]): Promise<SheetWord[][]> {
    const helper = sum(blocks.flat(), lettersIn) >= HELP_FROM_LETTERS ? await idleThread() : undefined;
    const context = { ink: sheet.ink, languages, tessdata: this.settings.tessdata };
    return await mapPieces(rowReading, { pieces: rows, context }, helper);
  }
}

/** A row in another script would pass for accented letters, and so mislead the search for the page's language. */
function withoutForeignRows(sample: Sample, { read }: Page): Sample {
  const rows = sample.rows.filter((row) => foreignRuns(read.get(row)!, { isClear: true }).length === 0);
  return rows.length > sample.rows.length / 2
    ? { ...sample, rows, words: rows.flatMap((row) => read.get(row)!) }
    : sample;
}

function lettersIn(row: Row): number {
  return sum(row, ({ letters }) => letters.length);
}

/** A few rows of the longer half, evenly spread. */
function spreadOver(rows: Row[]): Row[] {
  const longest = new Set(
    rows.toSorted((a, b) => lettersIn(b) - lettersIn(a)).slice(0, Math.max(rows.length / 2, SAMPLE_ROWS)),
  );
  const step = Math.max(longest.size / SAMPLE_ROWS, 1);
  return rows.filter((row) => longest.has(row)).filter((_, index) =>
    Math.floor(index / step) > Math.floor((index - 1) / step)
  );
}

function foundWord({ phrase, ...word }: SheetWord): FoundWord {
  const { left, right } = word.box;
  return { ...word, baseline: [baselineAt(phrase, left), baselineAt(phrase, right)], ascent: phrase.ascent };
}

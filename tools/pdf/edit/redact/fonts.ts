// Checks that fonts show the letters that they claim to. A font's map from glyphs to text can be missing or wrong, and
// then no search of the text finds what a reader sees. OCR reads a few words for each glyph, once for a whole file.
import { createHash } from "node:crypto";
import { distance } from "fastest-levenshtein";
import type { Font, Rect } from "mupdf";
import type { Box } from "#base/box.ts";
import { chunkBy, chunks, maxBy } from "#base/lists.ts";
import { fraction, median, sum } from "#base/statistics.ts";
import type { Pixels } from "#engines/image/pixels.ts";
import { painted, pixelsOf } from "#engines/image/pixmap.ts";
import { borrow, type Mupdf } from "#engines/mupdf.ts";
import type { OcrOptions } from "#engines/ocr/recognize.ts";
import { readRaster } from "../page/scanned_words.ts";
import { type DrawnGlyph, UNREADABLE } from "../page/survey.ts";
import { boxOfGlyphs } from "./hits.ts";
import { separator } from "./readings.ts";
import { looseKey } from "./terms.ts";

/** A shape and the text that it claims to be. Copies and subsets of one font share their signs. */
export interface Sign {
  claim: string;
  hasInk: boolean;
  face: string;
  samples: Sample[];
  /** What OCR read in its place, once for each sample that it was sure of. */
  votes: string[];
  /** True when its claim is missing, or is not what it shows. */
  isWrong: boolean;
}

/** Text that may show other letters than it claims. Unless it `isGarbled`, that is true of only a symbol or two. */
export interface Untrusted {
  box: Box;
  isGarbled: boolean;
}

/** A few glyphs of one line and one font. `x` is in font sizes from its start. */
interface Sample {
  glyphs: { sign: Sign; font: Font; id: number; x: number }[];
  width: number;
  /** Set once it has been read. */
  verdict?: "agrees" | "differs" | "unsure";
}

/** Fewer glyphs of one font in a row are a bullet, a tick or a symbol in a formula. */
const SHORTEST_RUN = 3;
/** A sample takes whole words until it has this many glyphs, and is cut at the longest. */
const [SHORTEST_SAMPLE, LONGEST_SAMPLE] = [4, 24];
/** Garbled text has this many different wrong signs. A formula has fewer. */
const FEWEST_GARBLED = 4;
const SAMPLES_PER_SIGN = 3;
/** OCR's confidence, out of 100, from which its reading of a sample counts. */
const SURE = 80;
/** A typeface is wrong as a whole when OCR is sure of this many of its samples, and most of those differ. */
const MOSTLY = 0.6;
// How samples are drawn, in pixels.
const [SIZE, LINE, SHAPE_SIZE] = [36, 72, 16];
const LINES_PER_SHEET = 50;
const USUAL_ADVANCE = 0.55;
const SPACE = 0.4;

/** Collects the signs of a file page by page, and then judges them all. */
export class FontCheck {
  #signs = new Map<string, Sign>();
  #byFont = new Map<number, { font: Font; signs: Map<string, Sign> }>();
  #used = new Set<string>();
  /** The names of the typefaces whose maps are wrong as a whole. */
  readonly wrongFaces = new Set<string>();

  constructor(private mupdf: Mupdf) {}

  /** Takes samples from the glyphs of a page, and returns the signs that it has. */
  add(glyphs: DrawnGlyph[]): Set<Sign> {
    const used = new Set<Sign>();
    for (const run of runsOf(glyphs)) {
      const signs = run.map((glyph) => this.#signOf(glyph));
      for (const sign of signs) used.add(sign);
      if (signs.some(lacksSamples)) this.#sample(run);
    }
    return used;
  }

  /** Has OCR read a sample of each sign, and the other samples of those that it reads as something else. */
  async judge(options: OcrOptions): Promise<void> {
    const signs = [...this.#signs.values()].filter(({ hasInk }) => hasInk);
    await this.#read(fewestSamples(signs), options);
    const isSuspect = (sign: Sign): boolean => sign.votes.some((vote) => !isSame(vote, sign.claim));
    const faces = Map.groupBy(signs, ({ face }) => face);
    const isDoubted = (sign: Sign): boolean => isSuspect(sign) && isPlain(sign.claim);
    const doubted = [...faces.values()].flatMap((face) => isMostlyWrong(face) ? face : face.filter(isDoubted));
    await this.#read(doubted.flatMap(({ samples }) => samples), options);
    for (const [name, face] of faces) {
      const isUnsound = isMostlyWrong(face);
      // One glyph may rightly stand for a whole word, and so make its sample differ.
      if (isUnsound && fraction(face.filter(({ votes }) => votes.length > 0), isMisread) > MOSTLY) {
        this.wrongFaces.add(name);
      }
      for (const sign of face) {
        sign.isWrong = isUnsound || isPlain(sign.claim) && isMisread(sign) || !sign.claim ||
          UNREADABLE.test(sign.claim);
      }
    }
  }

  /** The runs of glyphs that hold a sign which is wrong. */
  untrusted(glyphs: DrawnGlyph[]): Untrusted[] {
    return runsOf(glyphs).flatMap((run) => {
      const wrong = run.map((glyph) => this.#signOf(glyph)).filter(({ isWrong }) => isWrong);
      const isGarbled = new Set(wrong).size >= FEWEST_GARBLED && wrong.length > run.length / 2;
      return wrong.length > 0 ? [{ box: boxOfGlyphs(run), isGarbled }] : [];
    });
  }

  /** A glyph's sign, if a page has used such a glyph of its typeface. */
  knownSign(glyph: DrawnGlyph): Sign | undefined {
    return this.#used.has(`${faceOf(glyph.font)} ${glyph.id}`) ? this.#signOf(glyph) : undefined;
  }

  #signOf({ font, id, text }: DrawnGlyph): Sign {
    let known = this.#byFont.get(font.pointer);
    // Holding the font keeps its address from going to another.
    if (!known) this.#byFont.set(font.pointer, known = { font, signs: new Map() });
    let sign = known.signs.get(id + " " + text);
    if (sign) return sign;
    const { data } = this.#draw([{ glyphs: [{ font, id, x: 0 }], width: 1 }], SHAPE_SIZE);
    const key = createHash("sha1").update(data).update(text).digest("base64");
    const hasInk = data.some((shade) => shade < 255);
    sign = this.#signs.get(key) ?? { claim: text, hasInk, face: faceOf(font), samples: [], votes: [], isWrong: false };
    this.#signs.set(key, sign);
    this.#used.add(`${faceOf(font)} ${id}`);
    known.signs.set(id + " " + text, sign);
    return sign;
  }

  #sample(run: DrawnGlyph[]): void {
    const words = chunkBy(run, (glyph, word) => this.#signOf(word.at(-1)!).hasInk && !separator(word.at(-1)!, glyph))
      .flatMap((word) => chunks(word.filter((glyph) => this.#signOf(glyph).hasInk), LONGEST_SAMPLE));
    for (const group of chunkBy(words, (_, group) => group.flat().length < SHORTEST_SAMPLE)) {
      const signs = new Set(group.flat().map((glyph) => this.#signOf(glyph)));
      if (![...signs].some(lacksSamples)) continue;
      const sample: Sample = { glyphs: [], width: 0 };
      for (const word of group) {
        for (const glyph of word) {
          sample.glyphs.push({ sign: this.#signOf(glyph), font: glyph.font, id: glyph.id, x: sample.width });
          sample.width += glyph.font.advanceGlyph(glyph.id);
        }
        sample.width += SPACE * unitOf(sample.glyphs);
      }
      for (const sign of signs) if (lacksSamples(sign)) sign.samples.push(sample);
    }
  }

  async #read(samples: Sample[], options: OcrOptions): Promise<void> {
    for (const sheet of chunks([...new Set(samples)].filter(({ verdict }) => !verdict), LINES_PER_SHEET)) {
      const { lines } = await readRaster({ pixels: this.#draw(sheet, SIZE), left: 0, top: 0, scale: 1 }, options);
      const rows = Map.groupBy(lines.flat(), ({ origin }) => Math.floor(origin[1] / LINE));
      for (const [row, sample] of sheet.entries()) {
        const words = rows.get(row) ?? [];
        const isSure = words.length > 0 && words.every(({ confidence }) => confidence >= SURE);
        sample.verdict = isSure ? vote(sample, words.map(({ text }) => text).join("")) : "unsure";
      }
    }
  }

  /** Draws samples in black, one to a line. */
  #draw(samples: { glyphs: { font: Font; id: number; x: number }[]; width: number }[], size: number): Pixels {
    const { ColorSpace, Matrix, Text } = this.mupdf;
    const line = size * LINE / SIZE;
    const scales = samples.map(({ glyphs }) => size / unitOf(glyphs));
    const across = Math.max(
      ...samples.map(({ width }, row) => Math.min(width * scales[row], 2 * LONGEST_SAMPLE * size)),
    );
    const bounds: Rect = [0, 0, Math.ceil(across + 2 * size), samples.length * line];
    return borrow(new Text(), (text) => {
      for (const [row, { glyphs }] of samples.entries()) {
        const scale = scales[row];
        for (const { font, id, x } of glyphs) {
          text.showGlyph(font, [scale, 0, 0, -scale, size / 2 + x * scale, (row + 0.65) * line], id, 0);
        }
      }
      const pixmap = painted(
        this.mupdf,
        { bounds, space: ColorSpace.DeviceGray },
        (device) => device.fillText(text, Matrix.identity, ColorSpace.DeviceGray, [0], 1),
      );
      return borrow(pixmap, pixelsOf);
    });
  }
}

/** What OCR most often read a sign as. Its own claim wins a tie. */
export function readingOf({ votes, claim }: Sign): string | undefined {
  const support = (reading: string): number =>
    votes.filter((vote) => isSame(vote, reading)).length + (isSame(reading, claim) ? 0.5 : 0) +
    fraction(votes, (vote) => vote === reading) / 4;
  return maxBy(votes, support);
}

/** A font's name, without the mark of a subset. */
export function faceOf(font: Font): string {
  return font.getName().replace(/^[A-Z]{6}\+/, "");
}

/** The stretches of visible glyphs in one line and one font that are long enough to be words. */
function runsOf(glyphs: DrawnGlyph[]): DrawnGlyph[][] {
  const continues = (glyph: DrawnGlyph, run: DrawnGlyph[]): boolean =>
    glyph.font.pointer === run[0].font.pointer && separator(run.at(-1)!, glyph) !== "\n";
  return chunkBy(glyphs.filter(({ invisible }) => !invisible), continues).filter((run) => {
    const inked = run.filter(({ text }) => text !== " ");
    return inked.length >= SHORTEST_RUN && inked.some(({ id }) => id !== inked[0].id);
  });
}

function isMisread(sign: Sign): boolean {
  return !isSame(readingOf(sign) ?? sign.claim, sign.claim);
}

function lacksSamples({ hasInk, samples }: Sign): boolean {
  return hasInk && samples.length < SAMPLES_PER_SIGN;
}

/** Few samples that together hold every sign: those of the rarest signs come first, and bring the common ones along. */
function fewestSamples(signs: Sign[]): Sample[] {
  const held = new Set<Sign>();
  return signs.toReversed().flatMap((sign) => {
    const [sample] = sign.samples;
    if (!sample || held.has(sign)) return [];
    for (const glyph of sample.glyphs) held.add(glyph.sign);
    return [sample];
  });
}

/** The size of a font whose glyphs are drawn at size 1. Only a Type 3 font has units of its own. */
function unitOf(glyphs: { font: Font; id: number }[]): number {
  const advance = median(glyphs.map(({ font, id }) => font.advanceGlyph(id)));
  return advance > 0 && (advance < 0.15 || advance > 1.5) ? advance / USUAL_ADVANCE : 1;
}

/** Gives each sign of a sample the character that OCR read in its place, where that can be told. */
function vote({ glyphs }: Sample, read: string): Sample["verdict"] {
  const claimed = glyphs.map(({ sign }) => sign.claim).join("");
  if (isSame(read, claimed)) {
    for (const { sign } of glyphs) sign.votes.push(sign.claim);
    return "agrees";
  }
  const letters = [...read];
  if (letters.length === glyphs.length) { for (const [at, { sign }] of glyphs.entries()) sign.votes.push(letters[at]); }
  return distance(looseKey(read), looseKey(claimed)) > glyphs.length / 2 ? "differs" : "agrees";
}

function isMostlyWrong(signs: Sign[]): boolean {
  const read = [...new Set(signs.flatMap(({ samples }) => samples))].filter(({ verdict }) => verdict);
  const [agreeing, differing] = ["agrees", "differs"].map((kind) =>
    sum(read, ({ verdict }) => Number(verdict === kind))
  );
  return differing > MOSTLY * (agreeing + differing) && agreeing + differing >= MOSTLY * read.length;
}

/** English OCR says nothing about a letter of another alphabet, or a symbol. */
function isPlain(claim: string): boolean {
  return /^[ -~]$/.test(claim);
}

/** Whether two texts have the same letters and digits, apart from those that OCR confuses. */
function isSame(first: string, second: string): boolean {
  const [a, b] = [first, second].map((text) => looseKey(text).replaceAll("$", "s").replace(/[^\p{L}\p{N}]/gu, ""));
  return a === b;
}

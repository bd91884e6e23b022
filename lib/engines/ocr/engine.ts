import type { Box } from "#base/box.ts";
import type { Pixels, Point, Size, Turn } from "#engines/image/pixels.ts";
import type { EngineName } from "./reading.ts";

/** A word, and where it is on the upright page. */
export interface FoundWord {
  text: string;
  /** From 0 to 100. */
  confidence: number;
  /** The share of its characters that Tesseract is unsure of. */
  unsureShare?: number;
  box: Box;
  /** The y of the line that it stands on, at its left end and at its right. */
  baseline: [number, number];
  /** The height of a capital in its type. */
  ascent: number;
}

/** A line of the upright page. It `isIllegible` when it looks like writing, and its words are only guesses. */
export interface FoundLine {
  box: Box;
  words: FoundWord[];
  isIllegible: boolean;
}

/** What an engine found in a picture, on a page that it has turned upright, levelled and scaled. */
export interface FoundPage {
  engine: EngineName;
  /** The language data that was used, if the engine needs any. */
  languages: string[];
  /** In reading order. */
  blocks: FoundLine[][];
  size: Size;
  /** The page's pixels for each one of the picture. */
  scale: number;
  turn: Turn;
  skew: number;
  /** Where a point of the page lies in the picture. */
  inPicture(point: Point): Point;
}

/** Finds and reads the text of a grey picture. */
export interface OcrEngine {
  read(pixels: Pixels): Promise<FoundPage>;
}

/** Reads a piece of one level line that another engine has found. */
export interface LineReader {
  readBox(pixels: Pixels, box: Box): Promise<FoundWord[]>;
}

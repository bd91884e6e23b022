import type { Box } from "#base/box.ts";
import { sum } from "#base/statistics.ts";
import type { Point, Size, Turn } from "#engines/image/pixels.ts";
import type { Quad } from "#engines/image/warp.ts";

/** What read a page. With both, the neural engine read the words that Tesseract doubted. */
export type EngineName = "tesseract" | "pp-ocr" | "tesseract+pp-ocr";

/** What words and lines have in common. */
export interface Placed {
  text: string;
  /** From 0 to 100. */
  confidence: number;
  /** Where it is in the pixels that were given. */
  box: Box;
  /** Where it is on the page once turned and straightened, at the same scale: use this for layout. */
  upright: Box;
  /** The line that it stands on, from its left end as read to its right, in the pixels that were given. */
  baseline: [Point, Point];
}

/** A run of characters with no space in it. */
export type Word = Placed;

/** A line of text. */
export interface Line extends Placed {
  words: Word[];
  /** Pixels from the top of its tall letters to the bottom of its low ones, which is near the font's size. */
  size: number;
  /** Lines of one column or region share a block, and those of one paragraph a paragraph. */
  block: number;
  paragraph: number;
}

/** What OCR found on one page. */
export interface Reading {
  engine: EngineName;
  /** The languages that Tesseract read it in, the main one first. The neural engine needs none. */
  languages: string[];
  /** The lines, with their indentation, and a blank line between paragraphs. */
  text: string;
  /** In reading order. */
  lines: Line[];
  /** The lines that could not be read, in the pixels that were given. They are not in `text` or `lines`. */
  unread: Box[];
  /** From 0 to 100; 0 when there is no text. */
  confidence: number;
  /** How far clockwise the pixels had to be turned to stand upright. */
  turn: Turn;
  /** The degrees by which the lines, once turned, sloped down to the right. */
  skew: number;
  /** The size of the page that `upright` boxes lie on. */
  upright: Size;
  /** Where the corners of that page lie in the pixels that were given. */
  corners: Quad;
  /** Whether that page is a sheet that was cut out of a photo, so that `turn` and `skew` do not tell all. */
  isCropped?: boolean;
}

/** How many characters some words have. */
export function lengthOf(words: Pick<Word, "text">[]): number {
  return sum(words, ({ text }) => text.length);
}

/** The confidence of some words, each counting by its length. */
export function confidenceOf(words: Pick<Word, "text" | "confidence">[]): number {
  return sum(words, ({ text, confidence }) => text.length * confidence) / (lengthOf(words) || 1);
}

/** What read some pages, taken together. */
export function engineOfAll(pages: Pick<Reading, "engine">[]): EngineName {
  return pages.some(({ engine }) => engine !== pages[0].engine) ? "tesseract+pp-ocr" : pages[0]?.engine ?? "tesseract";
}

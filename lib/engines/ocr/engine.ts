import type { Box } from "#base/box.ts";
import type { Pixels, Point, Size, Turn } from "#engines/image/pixels.ts";

/** A word, and where it is on the upright page. */
export interface FoundWord {
  text: string;
  /** From 0 to 100. */
  confidence: number;
  box: Box;
  /** The y of the line that it stands on, at its left end and at its right. */
  baseline: [number, number];
  /** The height of a capital in its type. */
  ascent: number;
}

/** What an engine found in a picture, on a page that it has turned upright, levelled and scaled. */
export interface FoundPage {
  /** In reading order. A block is a list of lines, and a line a list of words. */
  blocks: FoundWord[][][];
  size: Size;
  /** The page's pixels for each one of the picture. */
  scale: number;
  turn: Turn;
  skew: number;
  /** Where a point of the page lies in the picture. */
  inPicture(point: Point): Point;
}

/** Finds and reads the text of a picture. */
export interface OcrEngine {
  read(pixels: Pixels): Promise<FoundPage>;
}

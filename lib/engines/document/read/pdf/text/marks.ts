import type { Matrix } from "mupdf";
import type { Box } from "#base/box.ts";

/** How text is set. */
export interface Style {
  /** The font's family. Scans have none. */
  font: string;
  size: number;
  bold: boolean;
  italic: boolean;
  mono: boolean;
  /** As 0xRRGGBB. */
  color: number;
}

/** A word, or the part of one that is in one style. */
export interface Word extends Style {
  text: string;
  box: Box;
  baseline: number;
  /** It carries on the word before it, with no space. */
  glued?: boolean;
  /** A whole line that runs in another direction than the page's text. */
  turned?: boolean;
  /** For a form field's value, what the form calls the field. */
  field?: string;
  /** For such a value, where the last word of its printed label is. */
  labelEnd?: Box;
  link?: string;
  struck?: boolean;
}

/** A straight line, as a box with no height or no width. */
export interface Rule {
  box: Box;
  /** It is only the edge of a shaded area. */
  faint?: boolean;
}

/** Something painted that is no text or rule: a plain rectangle, any other outline, or an image. */
export interface Shape {
  kind: "fill" | "drawing" | "picture";
  box: Box;
}

/** What is on a page, turned so that its text is upright. A file's own content and OCR both come to this. */
export interface Marks {
  box: Box;
  words: Word[];
  across: Rule[];
  down: Rule[];
  shapes: Shape[];
  /** Sizes and positions were measured from pixels, so they are rough. */
  scanned: boolean;
  /** Maps back to the page as a viewer shows it. */
  toPage: Matrix;
}

/** Whether two pieces of text are set alike. */
export function isSameStyle(a: Style, b: Style): boolean {
  return a.font === b.font && a.size === b.size && a.color === b.color &&
    a.bold === b.bold && a.italic === b.italic && a.mono === b.mono;
}

/** The box of text of this size: from the top of its tall letters to the bottom of its low ones. */
export function textBox([left, right]: [number, number], baseline: number, size: number): Box {
  return { left, top: baseline - 0.78 * size, right, bottom: baseline + 0.22 * size };
}

import type { PDFObject } from "mupdf";
import type { Face } from "./faces.ts";
import type { Fonts } from "./fonts.ts";
import type { Border, Shape, Sides, Size } from "../style.ts";
import type { EmbeddedImage, TextStyle } from "./boxes.ts";
import type { Cluster } from "./shaping.ts";

/** A rectangle, from the top left. */
export interface Area extends Size {
  x: number;
  y: number;
}

/** Text of one font on one line. Its area is as tall as the font's size. */
export interface TextMark extends Area {
  kind: "text";
  /** In the order in which it is drawn, from the left. */
  text: string;
  face: Face;
  style: TextStyle;
  clusters?: Cluster[];
}

export interface BoxMark extends Area {
  kind: "box";
  background?: string;
  borders?: Sides<Border | undefined>;
  radius?: number;
}

/** `crop` is the share of the picture that is cut from each side. */
export interface PictureMark extends Area {
  kind: "picture";
  source: EmbeddedImage;
  link?: string;
  crop?: Sides<number>;
}

export interface ShapeMark extends Area, Shape {
  kind: "shape";
}

/** Something at a known position: a drawing, a link destination, or a constraint on page breaks. */
export type Mark =
  | TextMark
  | BoxMark
  | PictureMark
  | ShapeMark
  | Area & { kind: "anchor"; name: string }
  | Area & { kind: "bookmark"; level: number; title: string }
  | Area & { kind: "keep" | "break" }
  | Area & { kind: "table"; header: Mark[]; headerHeight: number };

/** Blocks laid out in one column of any height. */
export interface Layout {
  marks: Mark[];
  height: number;
}

/** The room that blocks are laid out in; `height` bounds pictures. */
export interface Room extends Size {
  fonts: Fonts;
}

/** A finished page. Each layer is painted over those before it. */
export interface Page extends Size {
  layers: Mark[][];
  /** A page of another PDF that is already in the document, and needs no painting. */
  copy?: PDFObject;
}

/** How far below the top of a text mark its baseline lies, as a fraction of its height. */
export const ASCENT = 0.8;

/** Moves marks in place. */
export function move(marks: Mark[], x: number, y: number): Mark[] {
  for (const mark of marks) {
    mark.x += x;
    mark.y += y;
  }
  return marks;
}

/** Scales a layout in place, about its top left corner. */
export function scale({ marks, height }: Layout, factor: number): Layout {
  for (const mark of marks) {
    mark.x *= factor;
    mark.y *= factor;
    mark.width *= factor;
    mark.height *= factor;
    if (mark.kind === "table") {
      mark.headerHeight = scale({ marks: mark.header, height: mark.headerHeight }, factor).height;
    }
  }
  return { marks, height: height * factor };
}

/** An area that a page break should not split. */
export function keep(top: number, bottom: number): Mark {
  return { kind: "keep", x: 0, y: top, width: 0, height: bottom - top };
}

// The layout tree that the typesetter builds from a document. Like a browser's boxes, it has every style resolved and
// every picture embedded. Sizes are in points. MuPDF's own HTML engine is not used, because it does not repeat table
// headers, leaves headings at the bottom of a page, ignores widths in percent, and lets wide tables run off the page.
import type { PDFObject } from "mupdf";
import {
  type Align,
  type Family,
  type Frame,
  type Length,
  NO_SIDES,
  type Sides,
  type Size,
  type VerticalAlign,
} from "../style.ts";

/** How text looks. A link is an address or "#anchor". */
export interface TextStyle {
  family: Family;
  size: number;
  color: string;
  bold?: boolean;
  italic?: boolean;
  underline?: boolean;
  strike?: boolean;
  highlight?: string;
  shift?: "super" | "sub";
  link?: string;
}

/** An image that is already in the PDF, with its natural size once it is turned as its EXIF `orientation` says. */
export interface EmbeddedImage extends Size {
  object: PDFObject;
  orientation: number;
}

/** Text, in which "\n" ends a line, or a picture in its place. */
export interface Inline {
  text: string;
  style: TextStyle;
  picture?: { source: EmbeddedImage; width?: Length; height?: number };
}

/** A frame, and what is placed at its top. */
export interface BoxFrame extends Frame {
  /** A list item's bullet or number, which hangs to the left. */
  marker?: ParagraphBox;
  anchors?: string[];
  bookmark?: { level: number; title: string };
}

/** Lines of text. `lineHeight` is a multiple of the font size, and `indent` is that of the first line. */
export interface ParagraphBox {
  kind: "paragraph";
  frame?: BoxFrame;
  inlines: Inline[];
  lineHeight: number;
  align?: Align;
  indent?: number;
  /** By default, the first letter decides. */
  direction?: "ltr" | "rtl";
}

/** Boxes, one under another. */
export interface GroupBox {
  kind: "group";
  frame?: BoxFrame;
  children: LayoutBox[];
}

export interface CellBox {
  frame: Frame;
  children: LayoutBox[];
  colspan?: number;
  rowspan?: number;
  verticalAlign?: VerticalAlign;
}

/** As in HTML, a row lists the cells that start in it. The `headerRows` are repeated on each page. */
export interface TableBox {
  kind: "table";
  frame?: BoxFrame;
  rows: CellBox[][];
  headerRows: number;
  widths?: (Length | undefined)[];
}

export type LayoutBox = ParagraphBox | GroupBox | TableBox;

/** Boxes that flow over pages of one size. A footer replaces the usual page number. */
export interface PageFlow {
  size: Size;
  margin: Sides<number>;
  blocks: LayoutBox[];
  background?: string;
  header?(page: number, count: number): LayoutBox[];
  footer?(page: number, count: number): LayoutBox[];
}

/** For each vertical alignment, the fraction of the spare height that goes above the content. */
export const VERTICAL_FRACTIONS: Record<VerticalAlign, number> = { top: 0, middle: 0.5, bottom: 1 };

/** A paragraph of one style. */
export function plainParagraph(text: string, style: TextStyle, rest: Partial<ParagraphBox> = {}): ParagraphBox {
  return { kind: "paragraph", inlines: [{ text, style }], lineHeight: 1.25, ...rest };
}

/** A length in points, given the available width. */
export function resolve(length: Length, room: number): number {
  return typeof length === "number" ? length : length.share * room;
}

/** The distance from a frame's edge to its content. */
export function insetsOf({ padding = NO_SIDES, borders }: BoxFrame): Sides<number> {
  return borders ? padding.map((side, index) => side + (borders[index]?.width ?? 0)) as Sides<number> : padding;
}

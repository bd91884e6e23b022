// What every source becomes before it is laid out. MuPDF has an HTML engine, but it repeats no table header, strands
// headings, ignores widths in percent and runs wide tables off the page, so the layout is done here. Sizes are points.
import type { PDFObject } from "mupdf";

/** Points, or a share of the room. */
export type Length = number | { share: number };
/** Top, right, bottom and left. */
export type Sides<Value> = [Value, Value, Value, Value];
export type Family = "sans" | "serif" | "mono";
export type Align = "left" | "center" | "right" | "justify";

/** How text looks. Colours are like "#1f4e79", and a link is an address or "#anchor". */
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
export interface Picture {
  object: PDFObject;
  width: number;
  height: number;
  orientation: number;
}

/** Text, in which "\n" ends a line, or a picture in its place. */
export interface Inline {
  text: string;
  style: TextStyle;
  picture?: { source: Picture; width?: Length; height?: number };
}

export interface Border {
  width: number;
  color: string;
}

/** The box around a block, and its part in the document. */
export interface Frame {
  margin?: Sides<number>;
  padding?: Sides<number>;
  borders?: Sides<Border | undefined>;
  background?: string;
  radius?: number;
  /** "fit" is as wide as the content. */
  width?: Length | "fit";
  maxWidth?: Length;
  minHeight?: number;
  /** Where a block that is narrower than its room goes. */
  place?: "center" | "right";
  /** A list item's bullet or number, which hangs to the left. */
  marker?: Paragraph;
  anchors?: string[];
  bookmark?: { level: number; title: string };
  breakBefore?: boolean;
  breakAfter?: boolean;
  keepTogether?: boolean;
  keepWithNext?: boolean;
}

/** Lines of text. `lineHeight` is a multiple of the font size, and `indent` is that of the first line. */
export interface Paragraph {
  kind: "paragraph";
  frame?: Frame;
  inlines: Inline[];
  lineHeight: number;
  align?: Align;
  indent?: number;
  /** By default, the first letter decides. */
  direction?: "ltr" | "rtl";
}

/** Blocks, one under another. */
export interface Group {
  kind: "group";
  frame?: Frame;
  children: Block[];
}

export interface Cell {
  frame: Frame;
  children: Block[];
  colspan?: number;
  rowspan?: number;
  verticalAlign?: "top" | "middle" | "bottom";
}

/** As in HTML, a row lists the cells that start in it. The `headerRows` stand again on each page. */
export interface Table {
  kind: "table";
  frame?: Frame;
  rows: Cell[][];
  headerRows: number;
  widths?: (Length | undefined)[];
}

export type Block = Paragraph | Group | Table;

export interface Size {
  width: number;
  height: number;
}

/** Blocks that flow over pages of one size. A footer replaces the usual page number. */
export interface Section {
  size: Size;
  margin: Sides<number>;
  blocks: Block[];
  background?: string;
  header?(page: number, count: number): Block[];
  footer?(page: number, count: number): Block[];
}

/** The sides of a box, as CSS and Office name them. */
export const SIDES = ["top", "right", "bottom", "left"];
export const NO_SIDES: Sides<number> = [0, 0, 0, 0];
export const BODY_TEXT: TextStyle = { family: "sans", size: 10.5, color: "#1a1a1a" };
export const LINK_COLOR = "#0b57b0";

/** A paragraph of one style. */
export function plainParagraph(text: string, style: TextStyle, rest: Partial<Paragraph> = {}): Paragraph {
  return { kind: "paragraph", inlines: [{ text, style }], lineHeight: 1.25, ...rest };
}

/** A length in points, in a room of this width. */
export function resolve(length: Length, room: number): number {
  return typeof length === "number" ? length : length.share * room;
}

/** The same value on every side. */
export function allSides<Value>(value: Value): Sides<Value> {
  return [value, value, value, value];
}

/** A value for each side, from its name. */
export function eachSide<Value>(of: (side: string, index: number) => Value): Sides<Value> {
  return SIDES.map(of) as Sides<Value>;
}

/** The kind of font that stands in for a named one, if its name tells. */
export function familyOf(name: string): Family | undefined {
  if (/mono|courier|consol|menlo|code\b/i.test(name)) return "mono";
  if (/sans|arial|helvet|calibri|aptos|segoe|verdana|tahoma|system-ui|roboto/i.test(name)) return "sans";
  return /serif|times|georgia|cambria|garamond|palatino|book|roman|baskerville/i.test(name) ? "serif" : undefined;
}

/** An address that is safe to put behind a link: none that runs a script or opens a local file. */
export function safeLink(address: string | undefined): string | undefined {
  if (address?.startsWith("#")) return address;
  const url = URL.parse(address ?? "");
  return url && /^(https?|ftp|mailto|tel):$/.test(url.protocol) ? url.href : undefined;
}

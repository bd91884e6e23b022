// How a document looks. Only the typesetter and the writers of visual formats need it, and whatever is not stated gets
// a default look. Sizes are in points, and colours are like "#1f4e79".

/** Points, or a fraction of the available width. */
export type Length = number | { share: number };
/** Top, right, bottom and left. */
export type Sides<Value> = [Value, Value, Value, Value];
export type Family = "sans" | "serif" | "mono";
export type Align = "left" | "center" | "right" | "justify";
export type VerticalAlign = "top" | "middle" | "bottom";

export interface Size {
  width: number;
  height: number;
}

export interface Border {
  width: number;
  color: string;
}

export interface RunStyle {
  size?: number;
  color?: string;
  family?: Family;
  underline?: boolean;
  highlight?: string;
  /** In a header or footer, the number that is printed in place of the run's text. */
  counter?: "page" | "page_count";
  /** The size of the run's picture. */
  picture?: PictureSize;
}

/** The requested size of a picture. A missing side is computed from the picture's aspect ratio. */
export interface PictureSize {
  width?: Length;
  height?: number;
  maxWidth?: number;
  maxHeight?: number;
}

/** The box around a block or a cell, as in CSS. */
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
  /** Where a block goes that is narrower than the space for it. */
  place?: "center" | "right";
  breakBefore?: boolean;
  breakAfter?: boolean;
  keepTogether?: boolean;
  keepWithNext?: boolean;
}

/** A drawn shape, as the steps of a PDF path in a unit square. */
export interface Shape {
  path: { operator: "m" | "l" | "c" | "h"; points: [number, number][] }[];
  background?: string;
  border?: Border;
}

export interface BlockStyle {
  /** The size of most of its text. */
  fontSize?: number;
  /** It replaces the whole default frame for the kind of block. */
  frame?: Frame;

  // Text
  /** A multiple of the font size. */
  lineHeight?: number;
  align?: Align;
  /** The indent of the first line. */
  indent?: number;
  /** By default, the first letter decides. */
  direction?: "ltr" | "rtl";
  /** Where the text after each tab goes, measured from the page's margin. */
  tabStops?: { position: number; align?: Align }[];
  /** The look of a bullet or number. It hangs to the left of the text, unless it `isInline`. */
  marker?: RunStyle & { bold?: boolean; italic?: boolean; isInline?: boolean };

  // Tables, cells and groups
  columnWidths?: (Length | undefined)[];
  verticalAlign?: VerticalAlign;
  /** The blocks of this group are groups that stand side by side, like the cells of one row. */
  isRow?: boolean;

  // Blocks that have a box on a slide
  shape?: Shape;
  /** Its lines grow past the box instead of wrapping. */
  noWrap?: boolean;
  /** The fraction of a figure's picture that is cut from each side. */
  crop?: Sides<number>;

  /** This header or footer is the one for the document's first page. */
  firstPageOnly?: boolean;
}

export interface PageStyle {
  size?: Size;
  margin?: Sides<number>;
  background?: string;
  /** Plain text, which is set in a fixed-width font, and smaller where that keeps its lines whole. */
  isPlainText?: boolean;
}

/** The sides of a box, as CSS and Office name them. */
export const SIDES = ["top", "right", "bottom", "left"];
export const NO_SIDES: Sides<number> = [0, 0, 0, 0];
export const LINK_COLOR = "#0b57b0";
/** The look of text that states none. */
export const BODY_TEXT: { family: Family; size: number; color: string } = {
  family: "sans",
  size: 10.5,
  color: "#1a1a1a",
};

/** The same value on every side. */
export function allSides<Value>(value: Value): Sides<Value> {
  return [value, value, value, value];
}

/** A value for each side, from its name. */
export function eachSide<Value>(of: (side: string, index: number) => Value): Sides<Value> {
  return SIDES.map(of) as Sides<Value>;
}

/** The font family that replaces a named font, if the name reveals it. */
export function familyOf(name: string): Family | undefined {
  if (/mono|courier|consol|menlo|code\b/i.test(name)) return "mono";
  if (/sans|arial|helvet|calibri|aptos|segoe|verdana|tahoma|system-ui|roboto/i.test(name)) return "sans";
  return /serif|times|georgia|cambria|garamond|palatino|book|roman|baskerville/i.test(name) ? "serif" : undefined;
}

/** Left, top, right and bottom, in points from the top left of the page as a viewer shows it. */
export type Box = [number, number, number, number];

/** A stretch of text in one style. */
export interface Run {
  text: string;
  bold?: boolean;
  italic?: boolean;
  mono?: boolean;
  superscript?: boolean;
  /** Like "#1f4e79"; black has none. */
  color?: string;
  /** The address that it links to. */
  link?: string;
}

/** What every block of text has. `text` is its runs joined, with no line breaks outside code. */
export interface TextBlock {
  box: Box;
  text: string;
  runs: Run[];
  /** The font size in points. */
  size: number;
}

/** A heading, of level 1 to 6. */
export interface Heading extends TextBlock {
  kind: "heading";
  level: number;
}

/** Running text. A header or footer is `repeated` when nearby pages have it too. */
export interface Paragraph extends TextBlock {
  kind: "paragraph" | "caption" | "footnote" | "code" | "header" | "footer";
  repeated?: boolean;
}

/** An item of a list. `marker` is as printed, such as "•" or "b)", and is no part of `text`; `depth` starts at 0. */
export interface ListItem extends TextBlock {
  kind: "list_item";
  marker: string;
  ordered: boolean;
  depth: number;
}

/** A table's cell. */
export interface Cell {
  text: string;
  box: Box;
  /** The first row and column that it takes, from 0. */
  row: number;
  column: number;
  rowspan: number;
  colspan: number;
  bold?: boolean;
}

/** A table. As in HTML, a row lists only the cells that start in it, empty ones included. */
export interface Table {
  kind: "table";
  box: Box;
  rows: Cell[][];
  columns: number;
  headerRows: number;
}

/** A picture, chart or drawing: render its box to get it. `text` holds the labels inside it. */
export interface Figure {
  kind: "figure";
  box: Box;
  text: string;
}

export type Block = Heading | Paragraph | ListItem | Table | Figure;

/** Text that is in the file but that a reader cannot see. */
export interface HiddenText {
  reason: "invisible" | "same colour as its background" | "covered" | "tiny" | "off the page";
  text: string;
  box: Box;
}

/** A page as blocks, in reading order. */
export interface PageContent {
  page: number;
  width: number;
  height: number;
  /** Whether its text was read from pixels. */
  ocr: boolean;
  blocks: Block[];
  hidden: HiddenText[];
  /** Why the page may be incomplete. */
  warning?: string;
}

/** A row's cells, with tabs between them. */
export function rowText(row: Cell[]): string {
  return row.map(({ text }) => text).join("\t");
}

/** A block's text, with a line for each row of a table. */
export function blockText(block: Block): string {
  return block.kind === "table" ? block.rows.map(rowText).join("\n") : block.text;
}

// The model of a document. Every reader returns it, and the writers, the typesetter, search and comparison all use it.
// It describes the structure of the text. Appearance is optional, and is in style.ts. It is plain data, so that it can
// be cached and passed between threads.
import type { Box } from "#base/box.ts";
import type { BlockStyle, PageStyle, RunStyle } from "./style.ts";

export interface Document {
  title?: string;
  sections: Section[];
  /** What could not be read, each as a sentence. */
  warnings: string[];
  /** How many sections the file has, when only some may have been read. */
  sectionCount?: number;
  /** Reading stopped at the amount of text that was asked for, and more follows. */
  hasMore?: boolean;
  attachments?: Attachment[];
}

/** A file that a message carries. */
export interface Attachment {
  name: string;
  bytes: Uint8Array;
}

/** A page of a PDF, a sheet, a slide, a chapter of a book, or a stretch of text that flows over pages. */
export interface Section {
  kind: "page" | "sheet" | "slide" | "chapter" | "flow";
  /** Its position in the file, from 1. */
  number: number;
  name?: string;
  /** The content, in reading order. */
  blocks: Block[];
  /** Text that is in the file but that a reader cannot see. It is not part of `blocks`. */
  hidden: HiddenText[];
  /** A hidden sheet or slide, which is named and not shown. */
  isHidden?: boolean;
  /** Whether its text was read from pixels. */
  ocr?: boolean;
  /** The name of the OCR engine that read it. */
  ocrEngine?: string;
  /** Why it may be incomplete. */
  warning?: string;
  style?: PageStyle;
}

export interface HiddenText {
  /** Such as "invisible" or "off the page". */
  reason: string;
  text: string;
  box?: Box;
}

/** A stretch of text with one meaning and one look. "\n" in it ends a line. */
export interface Run {
  text: string;
  bold?: boolean;
  italic?: boolean;
  code?: boolean;
  /** Struck out, or deleted in a tracked change. */
  struck?: boolean;
  /** Inserted in a tracked change. */
  inserted?: boolean;
  script?: "super" | "sub";
  /** An address, or "#anchor". */
  link?: string;
  /** The `id` of the footnote that this run marks. */
  footnote?: string;
  /** The run is a formula: this is its LaTeX, and `text` its plain form. */
  latex?: string;
  /** The run is a picture in the line, and has no text. */
  picture?: Picture;
  style?: RunStyle;
}

/** A picture. It has no bytes if they were not requested or are unavailable, or if it is drawn on a PDF's page. */
export interface Picture {
  alt?: string;
  /** Its path or address, for messages. */
  name?: string;
  bytes?: Uint8Array;
}

/** What any block may have. */
interface BlockBase {
  /** Where it is on its page or slide, in points. */
  box?: Box;
  /** The names by which links lead to it. */
  anchors?: string[];
  style?: BlockStyle;
}

/** A heading, of level 1 to 6. `marker` is its number as shown, such as "2.1". */
export interface Heading extends BlockBase {
  kind: "heading";
  level: number;
  marker?: string;
  runs: Run[];
}

/** Running text. */
export interface Paragraph extends BlockBase {
  kind: "paragraph" | "caption" | "code";
  runs: Run[];
}

/** An item of a list, or a numbered clause. `marker` is as shown, such as "•" or "b)", and `depth` starts at 0. */
export interface ListItem extends BlockBase {
  kind: "list_item";
  marker: string;
  ordered: boolean;
  depth: number;
  runs: Run[];
}

/** A table. As in HTML, a row lists only the cells that start in it, empty ones included. */
export interface Table extends BlockBase {
  kind: "table";
  rows: Cell[][];
  headerRows: number;
  /** Its cells on a sheet, such as "A1:D20". */
  range?: string;
  /** Its merged cells have no drawn borders. They only show which columns a heading covers. */
  impliedSpans?: boolean;
}

export interface Cell {
  blocks: Block[];
  rowspan?: number;
  colspan?: number;
  box?: Box;
  style?: BlockStyle;
}

/** A picture, chart or drawing. `text` holds the labels inside it, and `data` the numbers of a chart. */
export interface Figure extends BlockBase {
  kind: "figure";
  picture: Picture;
  link?: string;
  text?: string;
  data?: Table;
}

/** A displayed formula. It has no `latex` when its parts cannot be put in order. */
export interface Formula extends BlockBase {
  kind: "formula";
  text: string;
  latex?: string;
}

/** Blocks that belong together. */
export interface Group extends BlockBase {
  kind: "group" | "quote" | "text_box" | "speaker_notes";
  blocks: Block[];
}

/** A page's header or footer. It is `repeated` when other pages have it too. */
export interface HeaderOrFooter extends BlockBase {
  kind: "header" | "footer";
  blocks: Block[];
  repeated?: boolean;
}

/** A footnote or endnote. Runs refer to it by `id`. */
export interface Footnote extends BlockBase {
  kind: "footnote";
  id?: string;
  blocks: Block[];
}

/** A comment or a highlight. It follows the block that it is attached to, and `quote` has the words or the cell. */
export interface Comment extends BlockBase {
  kind: "comment";
  text: string;
  quote?: string;
  author?: string;
  /** When it was made, in ISO 8601. */
  date?: string;
}

export type Block =
  | Heading
  | Paragraph
  | ListItem
  | Table
  | Figure
  | Formula
  | Group
  | HeaderOrFooter
  | Footnote
  | Comment;

// The default styles, for blocks that have none. They match the style sheet that Markdown is printed with.
import type { Block, Heading, ListItem } from "../model.ts";
import { allSides, BODY_TEXT, eachSide, type Frame } from "../style.ts";
import type { TextStyle } from "./boxes.ts";

/** What a kind of block looks like. `text` is laid over the look of the text around it. */
export interface Look {
  frame: Frame;
  text?: Partial<TextStyle>;
  lineHeight?: number;
}

export const LINE_HEIGHT = 1.42;
export const TIGHT_LINE_HEIGHT = 1.25;
export const CODE_BACKGROUND = "#f0f2f5";
export const INSERTED_COLOR = "#1a7f37";
export const SMALL_TEXT: TextStyle = { ...BODY_TEXT, size: 9 };
export const HEADER_CELL_TEXT: TextStyle = { ...SMALL_TEXT, bold: true, color: "#14304f" };
/** The margin of a page that holds a sheet. */
export const SHEET_MARGIN = 42;
export const SHEET_NAME: Look = { frame: { margin: [0, 0, 8, 0] }, text: { ...HEADER_CELL_TEXT, size: 14 } };
export const FIGURE_TITLE: Look = { frame: { margin: [8, 0, 4, 0], keepWithNext: true }, text: { bold: true } };
/** The frame around footnotes that follow each other. */
export const FOOTNOTES: Frame = {
  margin: [18, 0, 0, 0],
  padding: [6, 0, 0, 20],
  borders: eachSide((side) => side === "top" ? { width: 0.5, color: "#999999" } : undefined),
};

const GAP = 8;
const LIST_INDENT = 21;
const HEADING_SIZES = [22, 15.5, 12.5];
const RULE = { width: 0.5, color: "#c5ced8" };
const SPACED: Frame = { margin: [GAP, 0, GAP, 0] };
const BOXED: Frame = { ...SPACED, padding: [6, 9, 6, 9], borders: allSides(RULE), radius: 3 };
const CELL: Frame = { padding: [3, 5, 3, 5], borders: allSides(RULE) };

export const CELL_FRAMES: Record<"header" | "plain" | "banded", Frame> = {
  header: { ...CELL, background: "#e9eef4" },
  plain: CELL,
  banded: { ...CELL, background: "#f8f9fb" },
};

const LOOKS: Record<Exclude<Block, Heading | ListItem>["kind"], Look> = {
  paragraph: { frame: SPACED },
  caption: { frame: { margin: [4, 0, GAP, 0] }, text: { size: 9, color: "#555555" } },
  code: { frame: { ...BOXED, background: "#f5f6f8" }, text: { family: "mono", size: 8.8 }, lineHeight: 1.3 },
  table: { frame: SPACED },
  figure: { frame: SPACED },
  formula: { frame: { ...SPACED, width: "fit", place: "center" }, text: { family: "serif", italic: true } },
  group: { frame: {} },
  quote: {
    frame: {
      ...SPACED,
      padding: [0, 0, 0, 10],
      borders: eachSide((side) => side === "left" ? { ...RULE, width: 2.5 } : undefined),
    },
    text: { color: "#4a5560" },
  },
  text_box: { frame: BOXED },
  speaker_notes: { frame: { ...BOXED, background: "#f8f9fb" }, text: { size: 9 } },
  header: { frame: {}, text: { size: 8.5, color: "#666666" } },
  footer: { frame: {}, text: { size: 8.5, color: "#666666" } },
  footnote: { frame: {}, text: { size: 9 } },
  comment: { frame: { ...BOXED, background: "#fff8dc" }, text: { size: 9 } },
};

/** The default look of a block. One that `isTight`, as in a cell or a footnote, has no space around its paragraphs. */
export function defaultLook(block: Block, isTight: boolean): Look {
  if (block.kind === "heading") {
    const size = HEADING_SIZES[block.level - 1] ?? BODY_TEXT.size;
    const frame: Frame = { margin: [isTight ? 0 : 1.2 * size, 0, 0.45 * size, 0], keepWithNext: true };
    return { frame, text: { size, bold: true, color: HEADER_CELL_TEXT.color }, lineHeight: 1.2 };
  }
  if (block.kind === "list_item") return { frame: { margin: [2, 0, 2, LIST_INDENT * (block.depth + 1)] } };
  return isTight && block.kind === "paragraph" ? { frame: {} } : LOOKS[block.kind];
}

// Builds the layout tree from a document's blocks.
import { chunkBy } from "#base/lists.ts";
import { fraction } from "#base/statistics.ts";
import { requireTableSize } from "../limits.ts";
import type { Block, Cell, Comment, Figure, Footnote, Table } from "../model.ts";
import { gridOf } from "../table_grid.ts";
import { cellText, isNumeric } from "../text.ts";
import { type BoxFrame, type CellBox, type LayoutBox, plainParagraph, type TableBox } from "./boxes.ts";
import { footnoteAnchor, inlineOf, type Setting, textBox } from "./build_text.ts";
import {
  CELL_FRAMES,
  defaultLook,
  FIGURE_TITLE,
  FOOTNOTES,
  HEADER_CELL_TEXT,
  SMALL_TEXT,
  TIGHT_LINE_HEIGHT,
} from "./defaults.ts";

/** A column is right-aligned if more than this fraction of its values are numbers. */
const NUMERIC_COLUMN = 0.8;
/** A table with more columns than this takes the whole width. */
const NARROW_TABLE_COLUMNS = 3;

/** The layout boxes of some blocks. Footnotes that follow each other stand under one rule. */
export function boxesOf(blocks: Block[], setting: Setting): LayoutBox[] {
  return chunkBy(blocks, (block, [first]) => block.kind === "footnote" && first.kind === "footnote").map((chunk) => {
    const children = chunk.map((block) => boxOf(block, setting));
    return chunk[0].kind === "footnote" ? { kind: "group", frame: FOOTNOTES, children } : children[0];
  });
}

function boxOf(block: Block, setting: Setting): LayoutBox {
  const look = defaultLook(block, setting.isTight ?? false);
  if ("runs" in block) return textBox(block, look, setting);
  const frame: BoxFrame = { ...block.style?.frame ?? look.frame, anchors: block.anchors };
  const text = { ...setting.text, ...look.text };
  const inner = { ...setting, text, isTight: block.kind === "group" ? setting.isTight : block.kind !== "quote" };
  switch (block.kind) {
    case "table":
      return tableBox(block, frame, setting);
    case "figure":
      return { kind: "group", frame, children: figureBoxes(block, inner) };
    case "formula":
      return plainParagraph(block.text, text, { frame });
    case "comment":
      return plainParagraph(commentText(block), text, { frame });
    case "footnote":
      return footnoteBox(block, frame, inner);
    default:
      if (!block.style?.isRow) return { kind: "group", frame, children: boxesOf(block.blocks, inner) };
      return { kind: "table", frame, rows: [block.blocks.map((column) => columnBox(column, inner))], headerRows: 0 };
  }
}

function commentText({ author, quote, text }: Comment): string {
  return `Comment${author ? ` by ${author}` : ""}${quote ? ` on “${quote}”` : ""}: ${text}`;
}

function footnoteBox({ id, blocks }: Footnote, frame: BoxFrame, setting: Setting): LayoutBox {
  const marks = id && { marker: plainParagraph(`${id}.`, setting.text), anchors: [footnoteAnchor(id)] };
  return { kind: "group", frame: { ...frame, ...marks }, children: boxesOf(blocks, setting) };
}

/** A figure's picture, or else its text and numbers. */
export function figureBoxes({ picture, link, text, data }: Figure, setting: Setting): LayoutBox[] {
  const inline = inlineOf({ text: "", picture, link }, setting);
  if (inline.picture || (!text && !data)) {
    return [{ kind: "paragraph", inlines: [inline], lineHeight: TIGHT_LINE_HEIGHT }];
  }
  const title = plainParagraph(text ?? "", { ...setting.text, ...FIGURE_TITLE.text }, { frame: FIGURE_TITLE.frame });
  return [...text ? [title] : [], ...data ? [tableBox(data, {}, setting)] : []];
}

/** One of the blocks that stand side by side in a row. */
function columnBox(block: Block, setting: Setting): CellBox {
  return cellBox(block.kind === "group" ? block : { blocks: [block] }, setting);
}

function cellBox({ blocks, colspan, rowspan, style }: Cell, setting: Setting): CellBox {
  const children = boxesOf(blocks, setting);
  return { frame: style?.frame ?? {}, children, colspan, rowspan, verticalAlign: style?.verticalAlign };
}

function tableBox(table: Table, frame: BoxFrame, setting: Setting): TableBox {
  const { rows, headerRows, style } = table;
  if (!style?.frame) return defaultTableBox(table, frame, setting);
  const cells = rows.map((row) => row.map((cell) => cellBox(cell, { ...setting, isTight: true })));
  return { kind: "table", frame, rows: cells, headerRows, widths: style.columnWidths };
}

/** A table with borders, striped rows and a shaded header. Its columns of numbers are right-aligned. */
function defaultTableBox(table: Table, frame: BoxFrame, setting: Setting): TableBox {
  const { headerRows } = table;
  const grid = gridOf(table);
  const [cells, columns] = [grid.rows.flat(), grid.columns];
  requireTableSize(setting.name, table.rows.length, columns);
  const values = Map.groupBy(cells.filter((cell) => cell.row >= headerRows && cellText(cell)), ({ column }) => column);
  const isRight = Array.from(
    { length: columns },
    (_, column) => fraction(values.get(column) ?? [], (cell) => isNumeric(cellText(cell))) > NUMERIC_COLUMN,
  );
  const rows = table.rows.map((): CellBox[] => []);
  for (const cell of cells) {
    const isHeader = cell.row < headerRows;
    const box = cellBox(cell, {
      ...setting,
      text: isHeader ? HEADER_CELL_TEXT : SMALL_TEXT,
      align: isRight[cell.column] ? "right" : undefined,
      isTight: true,
    });
    const body = cell.row % 2 ? CELL_FRAMES.plain : CELL_FRAMES.banded;
    rows[cell.row].push({ ...box, frame: cell.style?.frame ?? (isHeader ? CELL_FRAMES.header : body) });
  }
  const width = columns > NARROW_TABLE_COLUMNS ? { share: 1 } : undefined;
  return { kind: "table", frame: { ...frame, width }, rows, headerRows };
}

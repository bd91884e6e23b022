import * as docx from "docx";
import { width } from "#base/box.ts";
import type { Block, Table } from "../../model.ts";
import { gridOf } from "../../table_grid.ts";
import { cellText } from "../../text.ts";
import { isNumeric } from "../numbers.ts";
import { type Room, TWIPS } from "./runs.ts";

/** What a page or a cell holds. */
export type Element = docx.Paragraph | docx.Table;

/** How the text of a cell is set. */
export interface CellLook {
  room: Room;
  bold: boolean;
  alignment?: "center" | "right";
}

const RULE = { style: "single", size: 4, color: "B4BEC9" } as const;

/** A table, with columns as wide as their text needs. `contentOf` writes the blocks of a cell. */
export function tableOf(
  table: Table,
  room: Room,
  contentOf: (blocks: Block[], look: CellLook) => Element[],
): docx.Table {
  const { headerRows, box } = table;
  const { columns, ...grid } = gridOf(table);
  const rows = grid.rows.map((row) => row.map((cell) => ({ ...cell, text: cellText(cell) })));
  // Each column is at least as wide as its longest word. The remaining width is shared by the length of the text.
  const wants = Array.from({ length: columns }, () => ({ word: 1, text: 1 }));
  for (const { column, colspan, text } of rows.flat()) {
    if (colspan > 1) continue;
    const want = wants[column];
    want.word = Math.min(Math.max(want.word, ...text.split(" ").map(({ length }) => length)), 20);
    want.text = Math.min(Math.max(want.text, text.length), 80);
  }
  const shares = wants.map(({ word, text }) => 3 + word + Math.max(text - word, 0) / 4);
  const total = shares.reduce((sum, share) => sum + share);
  const tableWidth = Math.min(Math.max(box ? width(box) : 0, 5.5 * total), room.width);
  const columnWidths = shares.map((share) => Math.round(TWIPS * tableWidth * share / total));
  const twips = (from: number, count: number) => (
    { type: "dxa" as const, size: columnWidths.slice(from, from + count).reduce((sum, part) => sum + part, 0) }
  );
  const isRight = wants.map((_, column) => {
    const values = rows.slice(headerRows).flat().filter((cell) => cell.column === column && cell.text);
    return column > 0 && values.filter(({ text }) => isNumeric(text)).length > values.length / 2;
  });
  return new docx.Table({
    width: twips(0, columns),
    columnWidths,
    margins: { left: 80, right: 80 },
    borders: { top: RULE, right: RULE, bottom: RULE, left: RULE, insideHorizontal: RULE, insideVertical: RULE },
    rows: rows.map((cells, index) =>
      new docx.TableRow({
        tableHeader: index < headerRows || undefined,
        children: cells.map(({ blocks, column, rowspan, colspan }) => {
          const alignment = colspan > 1 && index < headerRows ? "center" : isRight[column] ? "right" : undefined;
          const inner = { ...room, width: twips(column, colspan).size / TWIPS };
          return new docx.TableCell({
            width: twips(column, colspan),
            rowSpan: rowspan > 1 ? rowspan : undefined,
            columnSpan: colspan > 1 ? colspan : undefined,
            shading: index < headerRows ? { type: "clear", fill: "E9EEF4" } : undefined,
            children: contentOf(blocks, { room: inner, bold: index < headerRows, alignment }),
          });
        }),
      })
    ),
  });
}

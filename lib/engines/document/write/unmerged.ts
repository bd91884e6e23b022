// Pipe tables and CSV have one row of headings and no merged cells. Most merged cells can be expressed without merging.
import type { Block, Cell, Run, Table } from "../model.ts";
import { type GridCell, gridOf, isMerged } from "../table_grid.ts";
import { cellText } from "../text.ts";

/**
 * A table with no merged cells and one row of headings, each prefixed by the headings above it. Returns undefined if
 * that would lose information, because a value applies to several rows or columns.
 */
export function unmerged(table: Table): Table | undefined {
  const { rows, columns } = gridOf(table);
  const [header, body] = [rows.slice(0, table.headerRows).flat(), rows.slice(table.headerRows)];
  const isFilled = (cell: Cell): boolean => cellText(cell) !== "";
  const isTitle = (cell: GridCell): boolean =>
    cell.column === 0 && cell.rowspan === 1 && rows[cell.row].filter(isFilled).length === 1;
  if (body.flat().some((cell) => isMerged(cell) && isFilled(cell) && !isTitle(cell))) return undefined;
  if (header.some((cell) => isFilled(cell) && cell.row + cell.rowspan > table.headerRows)) return undefined;

  const rowOf = (blocksAt: (column: number) => Block[]): Cell[] =>
    Array.from({ length: columns }, (_, column) => ({ blocks: blocksAt(column) }));
  const headings = rowOf((index) =>
    joined(header.filter(({ column, colspan }) => column <= index && index < column + colspan))
  );
  const records = body.map((row) => rowOf((index) => row.find(({ column }) => column === index)?.blocks ?? []));
  return { ...table, rows: [headings, ...records], headerRows: 1 };
}

/** The text of some cells as one paragraph. */
function joined(cells: Cell[]): Block[] {
  const parts = cells.flatMap(({ blocks }) => blocks).flatMap((block) => "runs" in block ? [block.runs] : []);
  const runs = parts.flatMap((part, index): Run[] => index === 0 ? part : [{ text: " " }, ...part]);
  return runs.length > 0 ? [{ kind: "paragraph", runs }] : [];
}

import type { Cell, Table } from "./model.ts";

/** A cell with the first row and column that it takes, counted from 0. */
export interface GridCell extends Cell {
  row: number;
  column: number;
  rowspan: number;
  colspan: number;
}

/** A table's cells in their places. A row lists only the cells that start in it. */
export interface TableGrid {
  rows: GridCell[][];
  columns: number;
}

/** Places each cell in the first column that is not covered by a cell from a row above, as HTML does. */
export function gridOf(table: Pick<Table, "rows">): TableGrid {
  /** For each column, the first row in which it is free. */
  const freeFrom: number[] = [];
  const rows = table.rows.map((cells, row) => {
    let next = 0;
    return cells.map((cell): GridCell => {
      while (freeFrom[next] > row) next++;
      const column = next;
      const rowspan = Math.min(cell.rowspan ?? 1, table.rows.length - row);
      const colspan = cell.colspan ?? 1;
      while (next < column + colspan) freeFrom[next++] = row + rowspan;
      return { ...cell, row, column, rowspan, colspan };
    });
  });
  return { rows, columns: freeFrom.length };
}

/** Whether a cell takes more than one row or column. */
export function isMerged({ rowspan = 1, colspan = 1 }: Cell): boolean {
  return rowspan > 1 || colspan > 1;
}

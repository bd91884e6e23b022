import type { Amount } from "../numbers.ts";

/** A cell, with its number if it holds one. */
export interface SheetCell {
  text: string;
  column: number;
  rowspan: number;
  colspan: number;
  bold?: boolean;
  amount?: Amount;
}

/** A table whose numbers have been read, with the page or other section in which it starts. */
export interface Sheet {
  name: string;
  page: number;
  rows: SheetCell[][];
  columns: number;
  headerRows: number;
}

import type { Box, Boxed } from "#base/box.ts";
import type { Cell, Run, Table } from "../../../model.ts";

/** A cell of a candidate. `row` and `column` are the first that it takes, from 0. */
export interface CandidateCell {
  text: string;
  /** The same text with its marks: struck words, links, and raised or lowered characters. */
  runs: Run[];
  box: Box;
  row: number;
  column: number;
  rowspan: number;
  colspan: number;
  bold?: boolean;
}

/** A grid of text that may prove to be a table. A row lists only the cells that start in it, empty ones included. */
export interface Candidate {
  box: Box;
  rows: CandidateCell[][];
  columns: number;
  headerRows: number;
}

/** A candidate that has been accepted, as a table of the document. */
export function toTable({ box, rows, headerRows }: Candidate): Table & Boxed {
  return { kind: "table", box, headerRows, rows: rows.map((row) => row.map(toCell)) };
}

function toCell({ text, runs, box, rowspan, colspan }: CandidateCell): Cell {
  return {
    box,
    blocks: text ? [{ kind: "paragraph", runs }] : [],
    ...rowspan > 1 && { rowspan },
    ...colspan > 1 && { colspan },
  };
}

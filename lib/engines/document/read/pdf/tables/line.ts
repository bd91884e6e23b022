import type { Phrase, Row } from "../text/phrases.ts";
import { isQuantity } from "./figures.ts";
import { columnsOf, type Edge } from "./region.ts";

/** A line of a table, with its phrases by the column that each starts in. */
export interface Line extends Row {
  cells: Map<number, Phrase>;
  /** The columns that a phrase of it runs on from. */
  spans: number[];
}

/** The end of a text that cannot stop there. */
export const UNFINISHED = /([,/&–—-]|\b(and|or|of|the|for|in|to|with|from|on|by|at|per|before|after))$/;

/** Places a line's phrases in the columns between these edges. */
export function lineOf(row: Row, columns: Edge[]): Line {
  const reach = row.phrases.map((phrase) => columnsOf(phrase, columns));
  return {
    ...row,
    cells: new Map(row.phrases.map((phrase, index) => [reach[index][0], phrase])),
    spans: reach.flatMap(([first, last]) => first < last ? [first] : []),
  };
}

/** The columns, after the first, in which a line has a figure. */
export function figureColumns({ cells }: Line): number[] {
  return [...cells].flatMap(([column, phrase]) => column > 0 && isQuantity(phrase) ? [column] : []);
}

/** Whether a cell is all in brackets, as a heading's unit, a column's number and a standard error are. */
export function isBracketed({ text }: Phrase): boolean {
  return /^\(.*\)$/.test(text);
}

/** Whether a line has text only in the first column. */
export function isLabelOnly({ cells }: Line): boolean {
  return cells.size === 1 && cells.has(0);
}

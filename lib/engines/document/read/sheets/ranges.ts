/** The first and last row and column of some cells, from 1. */
export interface Range {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

const LETTERS = 26;
const BEFORE_A = 64;

/** The column of a reference such as "B2", from 1; 0 if it names none. */
export function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) > BEFORE_A; at++) {
    column = column * LETTERS + reference.charCodeAt(at) - BEFORE_A;
  }
  return column;
}

/** The range that a reference such as "B2", "$A$1:$C$9" or "1:2" names. */
export function rangeOf(reference = ""): Range {
  const [first, last = first] = reference.replaceAll("$", "").toUpperCase().split(":")
    .map((corner) => ({ row: Number(/\d*$/.exec(corner)![0]), column: columnOf(corner) }));
  return { top: first.row, left: first.column, bottom: last.row || Infinity, right: last.column || Infinity };
}

/** A cell's name, such as "B2". */
export function cellName(row: number, column: number): string {
  const letters = (number: number): string =>
    number < 1 ? "" : letters(Math.floor((number - 1) / LETTERS)) + String.fromCharCode(65 + (number - 1) % LETTERS);
  return `${letters(column)}${row}`;
}

/** A range's name, such as "A1:D20". */
export function rangeName({ top, left, bottom, right }: Range): string {
  return `${cellName(top, left)}:${cellName(bottom, right)}`;
}

/** The smallest range around some ranges. */
export function rangeAround(ranges: Range[]): Range {
  const all = { top: Infinity, left: Infinity, bottom: 0, right: 0 };
  for (const { top, left, bottom, right } of ranges) {
    all.top = Math.min(all.top, top);
    all.left = Math.min(all.left, left);
    all.bottom = Math.max(all.bottom, bottom);
    all.right = Math.max(all.right, right);
  }
  return all;
}

/** The last row and column that a sheet can have. */
export const LAST_CELL = { row: 1_048_576, column: 16_384 };

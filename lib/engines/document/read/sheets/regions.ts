// Finds the separate tables on a sheet, by cutting it at empty rows and columns.
import { chunkBy } from "#base/lists.ts";
import { fraction } from "#base/statistics.ts";
import { type Range, rangeAround } from "./ranges.ts";

/** A cell that shows something. Its range is larger than one cell if it is merged. */
export interface FilledCell extends Range {
  text: string;
  isNumber?: boolean;
  link?: string;
  /** It is a copy of a header, from an earlier part of the sheet. */
  isCarried?: boolean;
}

/** The rows and columns that are hidden. They leave no gap between those around them. */
export interface HiddenLines {
  rows: Set<number>;
  columns: Set<number>;
}

/** Cells in reading order. */
export type Region = FilledCell[];

/** Tables side by side may each have tables stacked in them, but real sheets do not nest deeper than this. */
const DEEPEST_CUT = 3;
/** A row or column with more than this fraction of numbers holds data, and not labels. */
const DATA_FRACTION = 0.5;

/** The regions of a sheet, from the top, and from the left where they stand side by side. */
export function regionsOf(cells: Region, hidden: HiddenLines, depth = 1): Region[] {
  return bandsOf(cells, hidden.rows).flatMap((band) => {
    const parts = sideBySide(band, hidden.columns);
    return parts.length > 1 && depth < DEEPEST_CUT
      ? parts.flatMap((part) => regionsOf(part, hidden, depth + 1))
      : parts;
  });
}

/** The cells of each row that has any. */
export function rowsOf(cells: Region): Region[] {
  return chunkBy(cells, (cell, [first]) => cell.top === first.top);
}

/** How many visible lines lie between two: 0, 1, or 2 for any more. */
export function gapBetween(before: number, after: number, hidden: Set<number>): number {
  let gap = 0;
  for (let line = before + 1; line < after && gap < 2; line++) if (!hidden.has(line)) gap++;
  return gap;
}

/** Cuts at empty rows, and where a table starts diagonally after the corner of another. */
function stripsOf(cells: Region, hiddenRows: Set<number>): Region[] {
  const strips: { rows: Region[]; range: Range }[] = [];
  for (const row of rowsOf(cells)) {
    const [above, range] = [strips.at(-1), rangeAround(row)];
    const isApart = !above || gapBetween(above.range.bottom, range.top, hiddenRows) > 0 ||
      (row.length > 1 && above.rows.length > 1 && range.top > above.range.bottom && range.left > above.range.right);
    if (isApart) strips.push({ rows: [row], range });
    else {
      above.rows.push(row);
      above.range = rangeAround([above.range, range]);
    }
  }
  return strips.map(({ rows }) => rows.flat());
}

/** Joins strips again where one empty row is only spacing inside a table, as it often is above a total. */
function bandsOf(cells: Region, hiddenRows: Set<number>): Region[] {
  const bands: { strips: Region[]; range: Range }[] = [];
  for (const strip of stripsOf(cells, hiddenRows)) {
    const [above, range] = [bands.at(-1), rangeAround(strip)];
    const isClose = above && gapBetween(above.range.bottom, range.top, hiddenRows) === 1;
    if (isClose && continuesTable(strip, above.strips[0], above.range)) {
      above.strips.push(strip);
      above.range = rangeAround([above.range, range]);
    } else bands.push({ strips: [strip], range });
  }
  return bands.map(({ strips }) => strips.flat());
}

/** Whether rows continue the table above them: they use its columns, and have no header of their own. */
function continuesTable(strip: Region, start: Region, above: Range): boolean {
  const { left, right } = rangeAround(strip);
  const isTable = start.some(({ left }) => left !== start[0].left);
  // A row with one label, such as "Costs", heads a group of rows and is not a header.
  const firstRow = rowsOf(strip).find((row) => row.length > 1) ?? [];
  return isTable && left >= above.left && right === above.right && firstRow.some(isAmount);
}

/** A year is more likely the heading of a column. */
function isAmount({ isNumber, text }: FilledCell): boolean {
  return Boolean(isNumber) && !/^(19|20)\d\d$/.test(text);
}

/** Cuts at empty columns. A single one is only spacing if the numbers after it have their labels before it. */
function sideBySide(band: Region, hiddenColumns: Set<number>): Region[] {
  const columns = [...Map.groupBy(band, ({ left }) => left)].sort(([a], [b]) => a - b);
  const partOfColumn = new Map<number, number>();
  let [part, right] = [0, Infinity];
  let rowsSoFar = new Set<number>();
  for (const [left, cells] of columns) {
    const gap = gapBetween(right, left, hiddenColumns);
    const isLabelled = (): boolean =>
      fraction(cells, ({ top, isNumber }) => isNumber && rowsSoFar.has(top)) >= DATA_FRACTION &&
      fraction(cells, ({ top }) => rowsSoFar.has(top)) > DATA_FRACTION;
    if (gap > 1 || (gap === 1 && !isLabelled())) [part, rowsSoFar] = [part + 1, new Set()];
    partOfColumn.set(left, part);
    right = Math.max(right === Infinity ? 0 : right, rangeAround(cells).right);
    for (const { top } of cells) rowsSoFar.add(top);
  }
  if (part === 0) return [band];
  return [...Map.groupBy(band, ({ left }) => partOfColumn.get(left)!)].sort(([a], [b]) => a - b).map(([, cells]) =>
    cells
  );
}

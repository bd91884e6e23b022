// Reads a region as a table, for the kinds that are found by their rules or by the alignment of their text.
import { type Axis, boxAround, centreX, centreY, endOn, startOn } from "#base/box.ts";
import type { Phrase } from "../text/phrases.ts";
import type { Vocabulary } from "../text/runs.ts";
import { type Candidate, type CandidateCell, contentOf } from "./candidate.ts";
import { columnEdges, partedAtEdges } from "./columns.ts";
import { type Region, slotOf } from "./region.ts";
import { rowEdges } from "./rows.ts";
import { cellsOf } from "./spans.ts";

/** More squares than this are graph paper. */
const MAX_SQUARES = 20_000;
/** More crossings of rules than this are hatching, which is refused before its squares are counted. */
const MAX_CROSSINGS = 400_000;
/** In points: an empty row or column that is no thicker is spacing, and not a place to write in. */
const SLIVER = { y: 10, x: 18 };

/** Reads a region as a table: its columns, its rows, and the cells that span several. */
export function tableOf(found: Region, vocabulary: Vocabulary): Candidate | undefined {
  if (found.lines.length === 0 || found.across.length * found.down.length > MAX_CROSSINGS) return undefined;
  const lines = partedAtEdges(found.lines, columnEdges(found));
  const region = { ...found, lines };
  const columns = columnEdges(region);
  const { rows, headerRows } = rowEdges(region, columns);
  if (rows.length * columns.length > MAX_SQUARES) return undefined;
  const squares = rows.slice(1).map(() => columns.slice(1).map((): Phrase[] => []));
  for (const phrase of lines.flatMap(({ phrases }) => phrases)) {
    squares[slotOf(rows, centreY(phrase.box))][slotOf(columns, centreX(phrase.box))].push(phrase);
  }
  const cells = cellsOf({ rows, columns, headerRows, squares }).map((
    { first, last, phrases, row, rowspan },
  ): CandidateCell => ({
    ...contentOf(phrases, vocabulary),
    box: { left: columns[first].at, top: rows[row].at, right: columns[last + 1].at, bottom: rows[row + rowspan].at },
    row,
    column: first,
    rowspan,
    colspan: last - first + 1,
  }));
  return assembled(cells, headerRows);
}

/** Makes a table of cells, without the rows and columns that are mere slivers or that no cell starts in. */
export function assembled(cells: CandidateCell[], headerRows: number): Candidate | undefined {
  const kept = (start: "row" | "column", axis: Axis): number[] => {
    const lines = Map.groupBy(cells, (cell) => cell[start]);
    const thickness = (line: CandidateCell[]): number =>
      Math.min(...line.map(({ box }) => endOn(box, axis) - startOn(box, axis)));
    return [...lines].filter(([, line]) => line.some(({ text }) => text) || thickness(line) > SLIVER[axis])
      .map(([index]) => index).sort((a, b) => a - b);
  };
  const [rows, columns] = [kept("row", "y"), kept("column", "x")];
  const before = (lines: number[], index: number): number => lines.filter((line) => line < index).length;
  const placed = cells.map((cell) => {
    const [row, column] = [before(rows, cell.row), before(columns, cell.column)];
    return {
      ...cell,
      row,
      column,
      rowspan: before(rows, cell.row + cell.rowspan) - row,
      colspan: before(columns, cell.column + cell.colspan) - column,
    };
  }).filter(({ rowspan, colspan }) => rowspan > 0 && colspan > 0);
  if (placed.length === 0) return undefined;
  const byRow = Map.groupBy(placed, ({ row }) => row);
  return {
    box: boxAround(placed),
    rows: rows.map((_, row) => (byRow.get(row) ?? []).sort((a, b) => a.column - b.column)),
    columns: columns.length,
    headerRows: headerRows && Math.max(before(rows, headerRows), 1),
  };
}

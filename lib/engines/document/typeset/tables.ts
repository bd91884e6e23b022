import { sum } from "#base/statistics.ts";
import type { Length } from "../style.ts";
import { type CellBox, insetsOf, type LayoutBox, resolve, type TableBox, VERTICAL_FRACTIONS } from "./boxes.ts";
import type { Fonts } from "./fonts.ts";
import type { Extent } from "./lines.ts";
import { keep, type Layout, type Mark, move, type Room, scale } from "./marks.ts";

/** How to lay out what is in a cell, which may be another table. */
export interface CellContent {
  measureBlocks(blocks: LayoutBox[], fonts: Fonts): Extent;
  setBlocks(blocks: LayoutBox[], room: Room): Layout;
}

/** A cell, with its first row and column and those just past it. */
interface Placed {
  cell: CellBox;
  row: number;
  column: number;
  rowEnd: number;
  columnEnd: number;
}

interface Grid {
  cells: Placed[];
  columns: (Extent & { asked?: Length })[];
}

const grids = new WeakMap<TableBox, Grid>();

/** How narrow and how wide a table can be. */
export function measureTable(table: TableBox, fonts: Fonts, content: CellContent): Extent {
  const { columns } = gridOf(table, fonts, content);
  return {
    least: sum(columns.map(({ least }) => least)),
    most: sum(columns.map(({ least, most, asked }) => typeof asked === "number" ? Math.max(asked, least) : most)),
  };
}

/** Lays a table out at the full available width. One that cannot fit is scaled down, and is never cut off. */
export function setTable(table: TableBox, room: Room, content: CellContent): Layout {
  const { cells, columns } = gridOf(table, room.fonts, content);
  const width = Math.max(room.width, sum(columns.map(({ least }) => least)));
  const lefts = offsets(shareWidth(columns, width));
  const contents = cells.map(({ cell, column, columnEnd }) => {
    const [top, right, bottom, left] = insetsOf(cell.frame);
    const inner = { ...room, width: Math.max(lefts[columnEnd] - lefts[column] - left - right, 1) };
    const { marks, height } = content.setBlocks(cell.children, inner);
    return { marks: move(marks, left, top), height: height + top + bottom };
  });
  const needed = cells.map(({ cell }, index) => Math.max(contents[index].height, cell.frame.minHeight ?? 0));
  const tops = offsets(rowHeights(table, cells, needed));
  const marks: Mark[] = [];
  const header: Mark[] = [];
  for (const [index, { cell, row, column, rowEnd, columnEnd }] of cells.entries()) {
    const area = { x: lefts[column], y: tops[row], width: lefts[columnEnd] - lefts[column] };
    const height = tops[rowEnd] - area.y;
    const { background, borders, radius } = cell.frame;
    const first = marks.length;
    if (background || borders) marks.push({ kind: "box", ...area, height, background, borders, radius });
    const drop = (height - contents[index].height) * VERTICAL_FRACTIONS[cell.verticalAlign ?? "top"];
    for (const mark of move(contents[index].marks, area.x, area.y + drop)) marks.push(mark);
    if (row < table.headerRows) { for (const mark of marks.slice(first)) header.push({ ...mark }); }
    if ((column === 0 || rowEnd > row + 1) && height < room.height / 3) marks.push(keep(area.y, area.y + height));
  }
  const height = tops.at(-1)!;
  const headerHeight = tops[table.headerRows];
  const spansBody = cells.some(({ row, rowEnd }) => row < table.headerRows && rowEnd > table.headerRows);
  if (headerHeight > 0 && headerHeight < Math.min(height, room.height / 3) && !spansBody) {
    marks.push(keep(0, headerHeight + 1), { kind: "table", x: 0, y: 0, width, height, header, headerHeight });
  }
  return width > room.width ? scale({ marks, height }, room.width / width) : { marks, height };
}

function gridOf(table: TableBox, fonts: Fonts, content: CellContent): Grid {
  const known = grids.get(table);
  if (known) return known;
  const cells = placeCells(table.rows);
  const count = cells.reduce((most, { columnEnd }) => Math.max(most, columnEnd), 0);
  const columns: Grid["columns"] = Array.from({ length: count }, (_, index) => ({
    least: 0,
    most: 0,
    asked: table.widths?.[index],
  }));
  // A cell that spans columns adds only the width that those columns do not already have.
  for (
    const { cell, column, columnEnd } of cells.toSorted((a, b) => (a.columnEnd - a.column) - (b.columnEnd - b.column))
  ) {
    const [, right, , left] = insetsOf(cell.frame);
    const extent = content.measureBlocks(cell.children, fonts);
    const spanned = columns.slice(column, columnEnd);
    for (const bound of ["least", "most"] as const) {
      const lacking = extent[bound] + left + right - sum(spanned.map((each) => each[bound]));
      if (lacking > 0) { for (const each of spanned) each[bound] += lacking / spanned.length; }
    }
    if (spanned.length === 1 && cell.frame.width !== "fit") spanned[0].asked ??= cell.frame.width;
  }
  for (const column of columns) column.most = Math.max(column.most, column.least);
  grids.set(table, { cells, columns });
  return { cells, columns };
}

function placeCells(rows: CellBox[][]): Placed[] {
  const takenUntil: number[] = [];
  return rows.flatMap((cells, row) => {
    let next = 0;
    return cells.map((cell) => {
      while (takenUntil[next] > row) next++;
      const rowEnd = Math.min(row + (cell.rowspan ?? 1), rows.length);
      const placed = { cell, row, column: next, rowEnd, columnEnd: next + (cell.colspan ?? 1) };
      while (next < placed.columnEnd) takenUntil[next++] = rowEnd;
      return placed;
    });
  });
}

/** Column widths that add up to `width`. Short columns, and those of a given width, are the last to wrap. */
function shareWidth(columns: Grid["columns"], width: number): number[] {
  const wanted = columns.map(({ least, most, asked }) =>
    asked === undefined ? most : Math.max(resolve(asked, width), least)
  );
  const spare = width - sum(wanted);
  if (spare >= 0) {
    const free = columns.some(({ asked }) => asked === undefined);
    const weights = wanted.map((each, index) => free && columns[index].asked !== undefined ? 0 : each + 1);
    const total = sum(weights);
    return wanted.map((each, index) => each + spare * weights[index] / total);
  }
  const at = (level: number): number[] =>
    columns.map(({ least, asked }, index) => {
      const weight = asked === undefined ? Math.sqrt(wanted[index]) : wanted[index];
      return Math.min(Math.max(level * weight, least), wanted[index]);
    });
  let [low, high] = [0, width];
  while (high - low > 1e-6) {
    const middle = (low + high) / 2;
    if (sum(at(middle)) > width) high = middle;
    else low = middle;
  }
  return at(low);
}

function rowHeights({ rows }: TableBox, cells: Placed[], needed: number[]): number[] {
  const heights = rows.map(() => 0);
  for (const [index, { row, rowEnd }] of cells.entries()) {
    if (rowEnd === row + 1) heights[row] = Math.max(heights[row], needed[index]);
  }
  for (const [index, { row, rowEnd }] of cells.entries()) {
    if (rowEnd > row + 1) heights[rowEnd - 1] += Math.max(needed[index] - sum(heights.slice(row, rowEnd)), 0);
  }
  return heights;
}

/** Where each size starts when they are laid end to end, and where the last one ends. */
function offsets(sizes: number[]): number[] {
  let total = 0;
  return [0, ...sizes.map((size) => total += size)];
}

import { clamp } from "../../../../../tools/pdf/geometry.ts";
import { type Cell, plainParagraph, type Table } from "../../typeset/boxes.ts";
import { MAX_COLUMNS, requireTableSize } from "../parsing/limits.ts";
import { childOf, childrenOf } from "../parsing/markup.ts";
import { isTrue, numberIn, type Part } from "../office/package.ts";
import { type Cells, type Range, rangeOf, type ShownCell } from "./cells.ts";

/** What a workbook says about printing one of its sheets. */
export interface Printing {
  area?: Range;
  titles?: Range;
}

// Points for each character of a column's width.
const CHARACTER = 5.4;
const USUAL_COLUMN = 9;
const EMPTY_ROW = 13;
const MOST_HEADER_ROWS = 6;

/** A sheet's visible cells as a table, or nothing if it has none. A stretch of empty rows or columns counts as one. */
export function sheetTable(sheet: Part, cells: Cells, { area, titles }: Printing): Table | undefined {
  const declared = childrenOf(childOf(sheet.root, "cols")).slice(0, 10 * MAX_COLUMNS);
  const declaration = (column: number): Record<string, string> | undefined =>
    declared.find(({ attribs }) => Number(attribs.min) <= column && column <= Number(attribs.max))?.attribs;
  const { grid, hiddenRows } = gridOf(sheet, cells, area);
  const filled = [...grid].flatMap(([row, shown]) =>
    [...shown].filter(([, { text }]) => text).map(([column]) => ({ row, column }))
  );
  const merges = childrenOf(childOf(sheet.root, "mergeCells")).map(({ attribs }) => rangeOf(attribs.ref));
  const rows = withGaps(filled.map(({ row }) => row)).filter((row) => !hiddenRows.has(row));
  const columns = withGaps(filled.map(({ column }) => column)).filter((column) => !isTrue(declaration(column)?.hidden));
  if (rows.length === 0 || columns.length === 0) return undefined;
  requireTableSize(sheet.file.name, rows.length, columns.length);
  const widths = columns.map((column) => clamp(Number(declaration(column)?.width) || USUAL_COLUMN, 1, 255) * CHARACTER);
  const links = new Map(
    childrenOf(childOf(sheet.root, "hyperlinks")).map((link) => [keyOf(rangeOf(link.attribs.ref)), sheet.link(link)]),
  );
  const mergeAt = new Map(merges.map((merge) => [keyOf(merge), merge]));
  const blank: ShownCell = { text: "", isNumber: false, style: cells.styleOf(0) };
  const takenUntil: number[] = [];
  const body = rows.map((row, down) => {
    const shown = columns.map((column) => grid.get(row)?.get(column) ?? blank);
    return shown.flatMap(({ text, isNumber, style }, across): Cell[] => {
      if (takenUntil[across] > down) return [];
      const key = keyOf({ top: row, left: columns[across] });
      const merge = mergeAt.get(key);
      let [colspan, rowspan, room] = [1, 1, widths[across]];
      const isFree = (): boolean => across + colspan < columns.length && !(takenUntil[across + colspan] > down);
      // As on the screen, text that is too long runs on over the empty cells beside it.
      const runsOn = (): boolean =>
        !isNumber && !style.wraps && text.length * style.text.size / 2 > room && !shown[across + colspan].text &&
        !shown[across + colspan].style.isPainted;
      while (isFree() && (merge ? columns[across + colspan] <= merge.right : runsOn())) {
        room += widths[across + colspan++];
      }
      while (merge && rows[down + rowspan] <= merge.bottom) rowspan++;
      for (let at = across; at < across + colspan; at++) takenUntil[at] = down + rowspan;
      const look = links.has(key) ? { ...style.text, link: links.get(key) } : style.text;
      const align = style.align ?? (isNumber ? "right" : undefined);
      const children = text ? [plainParagraph(isNumber ? text.replaceAll(" ", "\u00a0") : text, look, { align })] : [];
      return [{
        frame: { ...style.frame, minHeight: EMPTY_ROW },
        children,
        colspan,
        rowspan,
        verticalAlign: style.verticalAlign,
      }];
    });
  });
  const pane = childOf(sheet.root, "sheetViews", "sheetView", "pane");
  const lastHeader = titles?.bottom ?? (pane?.attribs.state === "frozen" ? numberIn(pane, "ySplit") : undefined);
  const isHeader = columns.every((column) => grid.get(rows[0])?.get(column)?.isNumber === false);
  const headerRows = lastHeader ? rows.filter((row) => row <= lastHeader).length : Number(isHeader);
  return { kind: "table", rows: body, headerRows: headerRows > MOST_HEADER_ROWS ? 0 : headerRows, widths };
}

function gridOf(
  sheet: Part,
  cells: Cells,
  area?: Range,
): { grid: Map<number, Map<number, ShownCell>>; hiddenRows: Set<number> } {
  const grid = new Map<number, Map<number, ShownCell>>();
  const hiddenRows = new Set<number>();
  let row = 0;
  for (const element of childrenOf(childOf(sheet.root, "sheetData"), "row")) {
    row = numberIn(element, "r") ?? row + 1;
    if (isTrue(element.attribs.hidden)) hiddenRows.add(row);
    if (hiddenRows.has(row) || (area && (row < area.top || row > area.bottom))) continue;
    const shown = new Map<number, ShownCell>();
    let column = 0;
    for (const cell of childrenOf(element, "c")) {
      column = rangeOf(cell.attribs.r).left || column + 1;
      if (!area || (column >= area.left && column <= area.right)) shown.set(column, cells.show(cell));
    }
    grid.set(row, shown);
  }
  return { grid, hiddenRows };
}

function keyOf({ top, left }: Pick<Range, "top" | "left">): string {
  return `${top} ${left}`;
}

/** The numbers in order, once each, with the last of each stretch that is missing between them. */
function withGaps(numbers: number[]): number[] {
  return [...new Set(numbers)].sort((a, b) => a - b)
    .flatMap((number, index, all) => index > 0 && number - all[index - 1] > 1 ? [number - 1, number] : number);
}

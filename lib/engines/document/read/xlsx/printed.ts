// A sheet as it prints: one grid, with the widths and looks of its cells.
import { clamp } from "#base/statistics.ts";
import { requireTableSize } from "../../limits.ts";
import type { Cell, Section, Table } from "../../model.ts";
import { A4, landscape, paperNamed } from "../../paper.ts";
import { isTrue, numberIn } from "../office/package.ts";
import { childOf, childrenOf, textOf } from "../parsing/markup.ts";
import { cellName, type Range, rangeOf } from "../sheets/ranges.ts";
import type { ShownCell } from "./cells.ts";
import { columnSettingsOf, linksOf, mergesOf, type Sheet } from "./sheet.ts";
import type { CellStyle } from "./styles.ts";

/** What a workbook says about printing one of its sheets. */
interface Printing {
  area?: Range;
  titles?: Range;
}

/** Points for each character of a column's width. */
const CHARACTER = 5.4;
const USUAL_COLUMN = 9;
const EMPTY_ROW = 13;
const MOST_HEADER_ROWS = 6;
const CODE = /^[\w-]{20,80}$/;
/** The width of a capital letter, as a fraction of the font size. */
const CAPITAL_WIDTH = 0.7;
const LETTER_PAPER = "1";

/** The table and the paper of the sheet at an index. `blank` is the style of a cell that the file does not list. */
export function printedSheet(sheet: Sheet, index: number, blank: CellStyle): Pick<Section, "blocks" | "style"> {
  const names = childrenOf(childOf(sheet.part.file.main.root, "definedNames"));
  const named = (name: string, pattern: RegExp): Range | undefined => {
    const found = names.find(({ attribs }) =>
      attribs.name === `_xlnm.${name}` && Number(attribs.localSheetId) === index
    );
    const reference = pattern.exec(textOf(found))?.[1];
    return reference ? rangeOf(reference) : undefined;
  };
  const printing = { area: named("Print_Area", /^[^!]*!([$\w:]+)$/), titles: named("Print_Titles", /!(\$\d+:\$\d+)/) };
  const table = tableOf(sheet, printing, blank);
  const { orientation, paperSize } = childOf(sheet.shell, "pageSetup")?.attribs ?? {};
  const paper = paperSize === LETTER_PAPER ? paperNamed("letter")! : A4;
  return { blocks: table ? [table] : [], style: { size: orientation === "landscape" ? landscape(paper) : paper } };
}

/** A sheet's visible cells as a table, or nothing if it has none. A stretch of empty rows or columns counts as one. */
function tableOf(sheet: Sheet, { area, titles }: Printing, blankStyle: CellStyle): Table | undefined {
  const settings = columnSettingsOf(sheet);
  const { grid, rows, filledColumns } = gridOf(sheet, area);
  const columns = withGaps(filledColumns).filter((column) => !isTrue(settings.get(column)?.hidden));
  if (rows.length === 0 || columns.length === 0) return undefined;
  requireTableSize(sheet.part.file.name, rows.length, columns.length);
  const widths = columns.map((column) =>
    clamp(Number(settings.get(column)?.width) || USUAL_COLUMN, 1, 255) * CHARACTER
  );
  const links = linksOf(sheet);
  const mergeAt = new Map(mergesOf(sheet).map((merge) => [cellName(merge.top, merge.left), merge]));
  const blank: ShownCell = { column: 0, text: "", isNumber: false, style: blankStyle };
  const codeWidths = widths.map(() => 0);
  const takenUntil: number[] = [];
  const body = rows.map((row, down) => {
    const shown = columns.map((column) => grid.get(row)?.get(column) ?? blank);
    return shown.flatMap((cell, across): Cell[] => {
      if (takenUntil[across] > down) return [];
      const { text, isNumber, style } = cell;
      const name = cellName(row, columns[across]);
      const merge = mergeAt.get(name);
      let [colspan, rowspan, room] = [1, 1, widths[across]];
      const isFree = (): boolean => across + colspan < columns.length && !(takenUntil[across + colspan] > down);
      // As on the screen, text that is too long runs on over the empty cells beside it.
      const runsOn = (): boolean =>
        !isNumber && !style.wraps && text.length * style.look.style.size / 2 > room && !shown[across + colspan].text &&
        !shown[across + colspan].style.isPainted;
      while (isFree() && (merge ? columns[across + colspan] <= merge.right : runsOn())) {
        room += widths[across + colspan++];
      }
      while (merge && rows[down + rowspan] <= merge.bottom) rowspan++;
      if (colspan === 1) codeWidths[across] = Math.max(codeWidths[across], codeWidth(cell));
      for (let at = across; at < across + colspan; at++) takenUntil[at] = down + rowspan;
      return [{ ...cellOf(cell, links.get(name)), colspan, rowspan }];
    });
  });
  const pane = childOf(sheet.shell, "sheetViews", "sheetView", "pane");
  const lastHeader = titles?.bottom ?? (pane?.attribs.state === "frozen" ? numberIn(pane, "ySplit") : undefined);
  const isHeader = columns.every((column) => grid.get(rows[0])?.get(column)?.isNumber === false);
  const headerRows = lastHeader ? rows.filter((row) => row <= lastHeader).length : Number(isHeader);
  const style = { frame: {}, columnWidths: widths.map((width, index) => Math.max(width, codeWidths[index])) };
  return { kind: "table", rows: body, headerRows: headerRows > MOST_HEADER_ROWS ? 0 : headerRows, style };
}

/** The width that a one-word cell, such as an id, needs. A line break would make it read as two values. */
function codeWidth({ text, isNumber, style }: ShownCell): number {
  return !isNumber && CODE.test(text) ? text.length * style.look.style.size * CAPITAL_WIDTH : 0;
}

function cellOf({ text, isNumber, style }: ShownCell, link: string | undefined): Cell {
  const run = { ...style.look, link, text: isNumber ? text.replaceAll(" ", "\u00a0") : text };
  const align = style.align ?? (isNumber ? "right" : undefined);
  return {
    blocks: text ? [{ kind: "paragraph", runs: [run], style: { align } }] : [],
    style: { frame: { ...style.frame, minHeight: EMPTY_ROW }, verticalAlign: style.verticalAlign },
  };
}

/** The cells in the print area by row and column, the rows to print, and the columns that have a value. */
function gridOf(
  sheet: Sheet,
  { top, left, bottom, right }: Range = rangeOf(),
): { grid: Map<number, Map<number, ShownCell>>; rows: number[]; filledColumns: Set<number> } {
  const grid = new Map<number, Map<number, ShownCell>>();
  const [hiddenRows, filledRows, filledColumns] = [new Set<number>(), new Set<number>(), new Set<number>()];
  for (const { number, isHidden, cells } of sheet.rows) {
    if (number > bottom) break;
    if (isHidden) hiddenRows.add(number);
    if (isHidden || number < top) continue;
    const shown = cells.filter(({ column }) => column >= left && column <= right);
    const filled = shown.filter(({ text }) => text);
    if (filled.length > 0) filledRows.add(number);
    for (const { column } of filled) filledColumns.add(column);
    // An empty row is printed only just above a filled one.
    if (!filledRows.has(number - 1) && filled.length === 0) grid.delete(number - 1);
    grid.set(number, new Map(shown.map((cell) => [cell.column, cell])));
    // Some columns may turn out to be hidden, so this refuses only a table that is certainly too large.
    requireTableSize(sheet.part.file.name, filledRows.size, 1);
  }
  return { grid, rows: withGaps(filledRows).filter((row) => !hiddenRows.has(row)), filledColumns };
}

/** The numbers in order, with the last of each stretch that is missing between them. */
function withGaps(numbers: Set<number>): number[] {
  return [...numbers].sort((a, b) => a - b)
    .flatMap((number, index, all) => index > 0 && number - all[index - 1] > 1 ? [number - 1, number] : number);
}

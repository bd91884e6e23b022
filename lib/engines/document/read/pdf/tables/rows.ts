// Finds the rows of a grid or of aligned text, where a line may start a row or continue a wrapped cell.
import { centreY, overlapY, width } from "#base/box.ts";
import { chunkBy, partition } from "#base/lists.ts";
import { median } from "#base/statistics.ts";
import { BULLET } from "../text/patterns.ts";
import { type Phrase, rowsOf } from "../text/phrases.ts";
import { isQuantity } from "./figures.ts";
import { endOfHeader, startsHeaderRow } from "./header.ts";
import { figureColumns, isBracketed, isLabelOnly, type Line, lineOf, UNFINISHED } from "./line.ts";
import { type Edge, type Region, ruledEdges, slotOf } from "./region.ts";

/** What the choice between a new row and a wrapped cell rests on. */
interface Frame {
  /** The width of each column's widest text. */
  widths: number[];
  /** A gap between lines that is narrower than this lies inside a row; 0 if all are much alike. */
  tight: number;
}

/** A body that its rules part into no more bands than this, such as data and totals, has unruled rows. */
const FEW_BANDS = 2;
/** With vertical rules, a tall band is one row of long cells, unless it has this many columns and more lines. */
const UNRULED_ROWS = { columns: 3, linesPerBand: 5 };
/** In ems: rows are padded if some lines are this much closer than rows are. */
const ROW_PADDING = 0.2;
/** In ems: in such a table, lines that are this much closer than rows are in one row. */
const TIGHTER = 0.15;
/** In ems: lines that overlap by this much are vertically centred cells of one row. */
const CENTRED_OVERLAP = 0.2;
/** In ems: a wider gap is a blank line, which no cell has. */
const BLANK_LINE = 0.9;
/** In ems: text in a narrower column may fill it without having wrapped. */
const NARROWEST_WRAPPING = 8;

/** The edges of a table's rows, outer ones included, and how many of the rows are its header. */
export function rowEdges(region: Region, columns: Edge[]): { rows: Edge[]; headerRows: number } {
  const ruled = ruledEdges(region.across, "y", region);
  const phrases = Map.groupBy(region.lines.flatMap((line) => line.phrases), ({ box }) => slotOf(ruled, centreY(box)));
  const bands = ruled.slice(1).map((_, index) => rowsOf(phrases.get(index) ?? []).map((line) => lineOf(line, columns)));
  const lines = bands.flat();
  const headerEnd = endOfHeader(lines, ruled, region);
  const isBody = ({ box }: Line): boolean => centreY(box) > headerEnd;
  const body = lines.filter(isBody);
  const frame = { widths: columnWidths(lines, columns), tight: tightGap(body, region.em) };
  const bodyBands = bands.filter((band) => band.some(isBody)).length;
  const isLong = columns.length > UNRULED_ROWS.columns && body.length > UNRULED_ROWS.linesPerBand * bodyBands;
  const hasFewRules = bodyBands <= FEW_BANDS && (region.down.length === 0 || isLong);

  const rows = bands.flatMap((band, index) => {
    const [rest, head] = partition(band, isBody);
    const hasSeveralRows = hasFewRules || holdsRecords(rest);
    const groups = [
      ...chunkBy(head, (line, row) => !startsHeaderRow(line, row)),
      ...chunkBy(rest, (line, row) => !hasSeveralRows || !startsRow(line, row, frame)),
    ];
    const between = groups.slice(1).map(([{ box }], above) => ({
      at: (groups[above].at(-1)!.box.bottom + box.top) / 2,
      rules: [],
    }));
    return [ruled[index], ...between];
  }).concat(ruled.at(-1)!);
  const headerRows = rows.slice(1).filter(({ at }, index) => (rows[index].at + at) / 2 < headerEnd).length;
  return { rows, headerRows: headerEnd === -Infinity ? 0 : Math.max(headerRows, 1) };
}

/** Whether several rows share the space between two rules: figures stand over figures, each with a label. */
function holdsRecords(band: Line[]): boolean {
  const records = band.filter((line) =>
    line.cells.size > 1 && figureColumns(line).some((column) => !isBracketed(line.cells.get(column)!))
  ).map(figureColumns);
  return records.some((figures, index) => figures.some((column) => records[index - 1]?.includes(column)));
}

function columnWidths(lines: Line[], columns: Edge[]): number[] {
  return columns.slice(1).map((_, column) => {
    const own = lines.filter(({ cells, spans }) => cells.has(column) && !spans.includes(column));
    return Math.max(0, ...own.map(({ cells }) => width(cells.get(column)!.box)));
  });
}

function tightGap(lines: Line[], em: number): number {
  const gaps = lines.slice(1).map(({ box }, index) => -overlapY(box, lines[index].box));
  const beforeFull = gaps.filter((_, index) => lines[index + 1].cells.size > 1 && lines[index + 1].cells.has(0));
  const usual = median(beforeFull);
  return gaps.some((gap) => gap < usual - ROW_PADDING * em) ? usual - TIGHTER * em : 0;
}

function startsRow(line: Line, row: Line[], { widths, tight }: Frame): boolean {
  const isUnderFigure = (column: number): boolean => isQuantity(lastIn(row, column) ?? { text: "" });
  const isNumbered = line.cells.size > 1 && isQuantity(line.cells.get(0) ?? { text: "" });
  if ([...isNumbered ? [0] : [], ...figureColumns(line)].some(isUnderFigure)) return true;
  const gap = -overlapY(line.box, row.at(-1)!.box);
  if (gap < -CENTRED_OVERLAP * line.size || tight > 0 && gap < tight) return false;
  if (gap > BLANK_LINE * line.size) return true;
  if (tight > 0) return line.cells.has(0) || line.cells.size > 1;
  return !continuesText(line, row, widths);
}

/** Whether a line continues the cells above it, judged by its words. This is used when the spacing does not decide. */
function continuesText(line: Line, row: Line[], widths: number[]): boolean {
  const wouldOverflow = (upper: Phrase, column: number): boolean =>
    widths[column] > NARROWEST_WRAPPING * line.size &&
    width(upper.box) + width(line.cells.get(column)!.words[0].box) > widths[column];
  const label = line.cells.get(0);
  if (!label) {
    return [...line.cells.keys()].some((column) => {
      const upper = lastIn(row, column);
      return !upper || readsOn(line, row, column) || wouldOverflow(upper, column);
    });
  }
  const upper = lastIn(row, 0);
  if (!upper) return false;
  if (!row.every(isLabelOnly)) return readsOn(line, row, 0) && figureColumns(line).length === 0;
  return readsOn(line, row, 0) ||
    wouldOverflow(upper, 0) && line.cells.size > 1 && upper.bold === label.bold && !upper.text.endsWith(":");
}

/** Whether a line's text in a column reads as the rest of the row's. */
function readsOn(line: Line, row: Line[], column: number): boolean {
  const [upper, lower] = [lastIn(row, column), line.cells.get(column)!];
  if (!upper || upper.bold !== lower.bold || upper.text.endsWith(":") || BULLET.test(lower.words[0].text)) return false;
  // In a column whose cells all start in lower case, lower case says nothing.
  const startsLower = /^\p{Ll}/u.test(row[0].cells.get(column)?.text ?? "");
  const changesCase = /^[\p{Ll}(&]/u.test(lower.text) !== startsLower && !/^[\p{Lu}\d]/u.test(lower.text);
  return changesCase || UNFINISHED.test(upper.text);
}

/** The lowest text that a row has in a column. */
function lastIn(row: Line[], column: number): Phrase | undefined {
  return row.findLast(({ cells }) => cells.has(column))?.cells.get(column);
}

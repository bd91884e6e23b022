// Decides whether a grid of text is a table. The fewer rules are drawn around it, the more evidence its text must give.
import { fraction, median } from "#base/statistics.ts";
import { CAPTION, countWords, isFormula, isMarker, SECTION_NUMBER } from "../text/patterns.ts";
import { type Candidate, type CandidateCell, columnTexts, filledCells, filledFraction } from "./candidate.ts";
import { isPlot } from "./charts.ts";
import { isQuantity } from "./figures.ts";

/** A grid with fewer cells of text is a frame around a title or a picture. */
const FEWEST_CELLS = 3;
/** A ruled list of one column has this many rows, with fewer words each than a framed paragraph has. */
const RULED_LIST = { rows: 4, words: 15 };
/** Lines that cross at random, as in a diagram, make more than this fraction of cells span. */
const DIAGRAM_SPANS = 0.7;
/** Text scattered over a diagram or a title page fills less than this fraction of its grid. */
const SPARSE = 0.4;
/** A first row with text in this fraction of its cells is a header. */
const HEADED = 0.6;
/** The fraction of a grid's cells that has text. A blank form to write in has a header and little else. */
const LEAST_FILLED = { headed: 0.08, other: 0.3 };
/** In contents, these fractions of the entries end in a page number, count upwards, and have a title. */
const CONTENTS = { columns: 3, numbered: 0.8, rising: 0.9, titled: 0.7 };
/** A set of equations has a formula in more than this fraction of its cells. */
const MAX_FORMULAS = 0.25;
/** Some column of a table is this terse, in words a cell. Columns of prose and of addresses have no such column. */
const TERSE = { banded: 12, aligned: 5, few: 3 };
/** Up to this many rows may line up by chance. */
const FEW_ROWS = 4;
/** A list has a marker in this fraction of its first cells, and figures in less than this fraction of the others. */
const LIST = { marked: 0.8, figures: 0.5 };
/** Loosely justified prose lines up so badly that more than this fraction of its pieces span columns. */
const MAX_SPANS = 0.25;
/** A matrix or a spaced-out title has a single letter in more than this fraction of its cells. */
const MAX_LETTERS = 0.5;
/** With no rules, it takes this many rows of several cells to make a table. */
const FEWEST_FULL_ROWS = 3;
/** The fraction of values that must be figures in the weakest cases: two columns, and two rows of many columns. */
const FIGURES = { twoColumns: 0.6, twoRows: 0.4 };
/** Labelled values, as on a letterhead, have a label of a few words, and no paragraph after it, on this fraction of their lines. */
const LABELLED = { words: 4, valueWords: 15, lines: 0.7 };

/** Whether a grid of rules holds enough, and regular enough, text to be a table and not a frame or a diagram. */
export function isRuledTable(table: Candidate): boolean {
  const { rows, columns } = table;
  const [cells, filled] = [rows.flat(), filledCells(table)];
  if (rows.length < 2 || filled.length < FEWEST_CELLS || isPlot(table)) return false;
  if (rows.length === 2 && CAPTION.test(columnTexts(table, 0)[0] ?? "")) return false;
  if (columns === 1) {
    return rows.length >= RULED_LIST.rows && filled.length === cells.length &&
      median(filled.map(({ text }) => countWords(text))) < RULED_LIST.words;
  }
  const spanning = fraction(filled, ({ rowspan, colspan }) => rowspan * colspan > 1);
  if (spanning > DIAGRAM_SPANS && filledFraction(table) < SPARSE) return false;
  const isHeaded = fraction(rows[0], ({ text }) => text) > HEADED;
  return cells.length > SPARSE * rows.length * columns && countFullRows(table) > 0 &&
    filled.length / cells.length > LEAST_FILLED[isHeaded ? "headed" : "other"];
}

/** Whether the text between horizontal rules is a table. */
export function isBandedTable(table: Candidate): boolean {
  return isTabular(table, TERSE.banded) && (countFullRows(table) >= 2 || table.rows.length >= FEW_ROWS);
}

/** Whether text that lines up in columns, with no rules, is a table. */
export function isAlignedTable(table: Candidate): boolean {
  if (!isTabular(table, table.rows.length > FEW_ROWS ? TERSE.aligned : TERSE.few)) return false;
  const filled = filledCells(table);
  if (fraction(filled, ({ colspan }) => colspan > 1) > MAX_SPANS || filledFraction(table) < SPARSE) return false;
  if (fraction(filled, ({ text }) => /^\D$/.test(text)) > MAX_LETTERS) return false;
  const fullRows = countFullRows(table);
  if (fullRows >= FEWEST_FULL_ROWS) {
    return table.columns > 2 || figureFraction(table) > FIGURES.twoColumns || hasBoldHeadings(table);
  }
  return fullRows === 2 && table.columns > 3 && figureFraction(table) > FIGURES.twoRows;
}

/** Whether the last column counts up through page numbers, after titles. */
export function isContents(table: Candidate): boolean {
  if (table.columns > CONTENTS.columns) return false;
  const last = columnTexts(table, table.columns - 1);
  const pages = last.filter((text) => /^\d{1,4}$/.test(text)).map(Number);
  return fraction(last, (text) => /^(\d{1,4}|[ivxlc]+|page)$/i.test(text)) > CONTENTS.numbered &&
    fraction(pages, (page, index) => index === 0 || page >= pages[index - 1]) > CONTENTS.rising &&
    fraction(columnTexts(table, table.columns - 2), (text) => countWords(text) > 0) > CONTENTS.titled;
}

/** Whether two columns are short labels, each with a value on its line. */
export function isLabelledValues({ rows, columns }: Candidate): boolean {
  if (columns !== 2 || rows.length < 2 || rows.every(([first]) => SECTION_NUMBER.test(first?.text ?? ""))) return false;
  const labelled = fraction(
    rows,
    ([label, value]) =>
      value?.text && label.text && countWords(label.text) <= LABELLED.words &&
      countWords(value.text) <= LABELLED.valueWords,
  );
  return labelled > LABELLED.lines;
}

/** Whether a grid is a set of equations. */
export function isEquations(table: Candidate): boolean {
  return fraction(filledCells(table), ({ text }) => isFormula(text)) > MAX_FORMULAS;
}

/** Whether a grid is none of the other things that line up: equations, a chart, columns of prose, or a list. */
function isTabular(table: Candidate, terse: number): boolean {
  if (table.columns < 2 || table.rows.length < 2 || isEquations(table) || isPlot(table) || isList(table)) return false;
  return [...Array(table.columns).keys()].some((column) => median(columnTexts(table, column).map(countWords)) <= terse);
}

function isList(table: Candidate): boolean {
  return table.columns === 2 && figureFraction(table) < LIST.figures &&
    fraction(columnTexts(table, 0), (text) => isMarker(text) || /^(\d{1,3}|\S)$/.test(text)) > LIST.marked;
}

function figureFraction(table: Candidate): number {
  return fraction(filledCells(table).filter(({ column }) => column > 0), isQuantity);
}

function countFullRows({ rows }: Candidate): number {
  return rows.filter((row) => row.filter(({ text }) => text).length > 1).length;
}

/** Whether each column has a heading in bold, over a body that is not. A numbered title has a full stop. */
function hasBoldHeadings({ rows, columns, headerRows }: Candidate): boolean {
  const isBold = ({ runs }: CandidateCell): boolean =>
    runs.length > 0 && runs.every(({ bold, text }) => bold || !text.trim());
  return headerRows === 1 && rows[0].filter((cell) => isBold(cell) && !cell.text.endsWith(".")).length === columns &&
    !rows.slice(1).some((row) => row.slice(1).some(isBold));
}

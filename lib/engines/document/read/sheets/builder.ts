// Turns the rows of a sheet, in any format, into tables with their ranges. It takes the rows one by one, so that a
// reader can stop as soon as there is enough.
import { ToolError } from "#base/errors.ts";
import { MAX_SHEET_CELLS } from "../../limits.ts";
import type { Block, Cell, Comment, Paragraph, Table } from "../../model.ts";
import type { ReadOptions } from "../parsing/reader.ts";
import { cellName, LAST_CELL, type Range, rangeAround, rangeName } from "./ranges.ts";
import { type FilledCell, gapBetween, type HiddenLines, type Region, regionsOf, rowsOf } from "./regions.ts";

/** A cell that shows something. Its column counts from 1. */
export interface SheetCell {
  column: number;
  text: string;
  isNumber?: boolean;
  link?: string;
  /** Where it ends if it is merged, for formats that say so only in the cell. */
  merge?: Pick<Range, "bottom" | "right">;
}

export interface CellComment extends Pick<Comment, "text" | "author" | "date"> {
  row: number;
  column: number;
}

/** What a sheet has besides its rows. */
export interface SheetFacts {
  merges?: Range[];
  comments?: CellComment[];
  /** Rows may be added to it as they are met. */
  hidden?: HiddenLines;
  /** It is one table whatever gaps it has, as a CSV file is. */
  isOneTable?: boolean;
}

/** When the reader may stop early, a sheet is cut into parts of this many cells. */
const PART_CELLS = 20_000;
/**
 * Empty rows and columns inside a table are kept, so that its range locates each cell. They are dropped if they
 * outnumber the filled ones.
 */
const MOST_LINES_PER_FILLED = 2;
/** More single-cell rows than this are a list, and not titles. */
const MOST_TITLES = 20;
const EMPTY_CELL: Cell = { blocks: [] };

/** How much has been read from the sheets of one file. */
export class SheetBudget {
  characters = 0;
  filledCells = 0;
  emptyCells = 0;
  /** Cells that the file does not store, but marks as repeats. */
  repeatedCells = 0;
  /** Reading stopped because there was as much text as was asked for. */
  hasMore?: boolean;
  /** Why reading stopped and cannot be continued. */
  warning?: string;

  constructor(readonly name: string, readonly options: ReadOptions) {}

  /** Whether reading should stop before `place`, such as "row 5 of Sales". It notes why. */
  stopsAt(place: string): boolean {
    if (this.filledCells >= MAX_SHEET_CELLS) {
      this.warning ??= `Reading stopped before ${place}, at the limit of ${MAX_SHEET_CELLS} cells. Split the file.`;
    } else if (this.characters > (this.options.maxCharacters ?? Infinity)) this.hasMore = true;
    return Boolean(this.warning ?? this.hasMore);
  }
}

/** Builds the blocks of one sheet. */
export class SheetBuilder {
  #blocks: Block[] = [];
  #cells: FilledCell[] = [];
  #lastRow = 0;
  #merges: Map<number, Range>;
  /** From the last to the first. */
  #comments: CellComment[];
  #hidden: HiddenLines;

  constructor(private name: string, private budget: SheetBudget, private facts: SheetFacts = {}) {
    this.#merges = new Map(facts.merges?.map((merge) => [keyOf(merge.top, merge.left), merge]));
    this.#comments = facts.comments?.toSorted((a, b) => a.row - b.row || a.column - b.column).reverse() ?? [];
    this.#hidden = facts.hidden ?? { rows: new Set(), columns: new Set() };
  }

  /** Adds the filled cells of the next row. False means that it was not taken, and that reading should stop. */
  add(row: number, cells: SheetCell[]): boolean {
    const { budget } = this;
    if (cells.length === 0) return true;
    const isPartFull = budget.options.maxCharacters !== undefined && this.#cells.length >= PART_CELLS;
    if (isPartFull || budget.filledCells >= MAX_SHEET_CELLS) {
      const headers = this.#endPart();
      if (budget.stopsAt(`row ${row} of ${this.name}`)) return false;
      if (this.facts.isOneTable || gapBetween(this.#lastRow, row, this.#hidden.rows) === 0) {
        this.#cells = headers.map((cell) => ({ ...cell, top: row - 1, bottom: row - 1, isCarried: true }));
      }
    }
    for (const { column, text, isNumber, link, merge = this.#merges.get(keyOf(row, column)) } of cells) {
      const bottom = merge ? Math.min(merge.bottom, LAST_CELL.row) : row;
      const right = merge ? Math.min(merge.right, LAST_CELL.column) : column;
      this.#cells.push({ top: row, left: column, bottom, right, text, isNumber, link });
      budget.characters += text.length;
    }
    budget.filledCells += cells.length;
    this.#lastRow = row;
    return true;
  }

  /** The blocks of the rows that were taken. */
  finish(): Block[] {
    if (this.budget.hasMore) return this.#blocks;
    this.#lastRow = Infinity;
    this.#endPart();
    return this.#blocks;
  }

  /** Makes blocks of the cells so far, and returns the header cells of the tables that reach the last row. */
  #endPart(): FilledCell[] {
    const cells = this.#cells;
    this.#cells = [];
    const regions = this.facts.isOneTable ? [cells] : regionsOf(cells, this.#hidden);
    const headers = regions.filter((region) => region.some(({ isCarried }) => !isCarried)).flatMap((region) => {
      const rows = rowsOf(region);
      for (const [title] of rows.splice(0, titleCount(rows, region))) this.#blocks.push(paragraphOf(title));
      if (rows.length === 0) return [];
      const table = this.#tableOf(rows);
      this.#blocks.push(table);
      return table.headerRows > 0 && rows.at(-1)![0].top === this.#lastRow ? rows[0] : [];
    });
    while (this.#comments.length > 0 && this.#comments.at(-1)!.row <= this.#lastRow) {
      this.#blocks.push(commentOf(this.#comments.pop()!));
    }
    return headers;
  }

  #tableOf(filledRows: Region[]): Table {
    const cells = filledRows.flat();
    const tops = filledRows.map(([{ top }]) => top);
    const rows = this.facts.isOneTable ? tops : withEmptyLines(tops, this.#hidden.rows);
    const lefts = [...new Set(cells.map(({ left }) => left))].sort((a, b) => a - b);
    const columns = withEmptyLines(lefts, this.#hidden.columns);
    this.budget.emptyCells += rows.length * columns.length - cells.length;
    if (this.budget.emptyCells > MAX_SHEET_CELLS) {
      const happened = `The tables of ${this.budget.name} have more than ${MAX_SHEET_CELLS} empty cells`;
      throw new ToolError("too_large", happened, "Keep only the rows and columns that you need");
    }
    const [first] = filledRows;
    const hasHeader = filledRows.length > 1 && !first.some(({ isNumber, text }) => isNumber && !isHeadingNumber(text));
    const range = rangeName(rangeAround(cells.filter(({ isCarried }) => !isCarried)));
    return { kind: "table", rows: gridRows(filledRows, rows, columns), headerRows: Number(hasHeader), range };
  }
}

function keyOf(row: number, column: number): number {
  return row * (LAST_CELL.column + 1) + column;
}

/** Years and dates can be column headings too. */
function isHeadingNumber(text: string): boolean {
  return /^(19|20)\d\d$|\p{L}{3}/u.test(text);
}

/** How many rows at the top are titles and not part of a table: each has one cell, and it is in the first column. */
function titleCount(rows: Region[], region: Region): number {
  if (region[0].isCarried) return 0;
  const { left } = rangeAround(region);
  const count = rows.findIndex(([first, second]) => second || first.left !== left || first.bottom > first.top);
  if (count > MOST_TITLES) return 0;
  // A single remaining cell is not a table either, but a column of several cells is.
  const isLone = rows.at(-1)!.length === 1 && (region.length === 1 || count === rows.length - 1);
  return isLone ? rows.length : Math.max(count, 0);
}

/** The lines of a table, from those that have a filled cell. */
function withEmptyLines(filled: number[], hidden: Set<number>): number[] {
  const lines: number[] = [];
  for (let line = filled[0]; line <= filled.at(-1)!; line++) {
    if (line === filled[0] || !hidden.has(line)) lines.push(line);
    if (lines.length > MOST_LINES_PER_FILLED * filled.length) return filled;
  }
  return lines;
}

/** The cells that start in each row, with empty ones in the gaps. */
function gridRows(filledRows: Region[], rows: number[], columns: number[]): Cell[][] {
  /** For each column, the first row that is not covered by a merged cell from above. */
  const freeFrom = columns.map(() => 0);
  let nextFilled = 0;
  return rows.map((row, down) => {
    const filled = filledRows[nextFilled][0].top === row ? filledRows[nextFilled++] : [];
    const cells: Cell[] = [];
    for (let across = 0, next = 0; across < columns.length; across++) {
      while (filled[next]?.left < columns[across]) next++;
      if (freeFrom[across] > down) continue;
      const source = filled[next];
      if (source?.left !== columns[across]) {
        cells.push(EMPTY_CELL);
        continue;
      }
      let [colspan, rowspan] = [1, 1];
      while (columns[across + colspan] <= source.right && freeFrom[across + colspan] <= down) colspan++;
      while (rows[down + rowspan] <= source.bottom) rowspan++;
      freeFrom.fill(down + rowspan, across, across + colspan);
      const blocks = [paragraphOf(source)];
      cells.push(colspan * rowspan > 1 ? { blocks, colspan, rowspan } : { blocks });
    }
    return cells;
  });
}

function paragraphOf({ text, link }: FilledCell): Paragraph {
  return { kind: "paragraph", runs: [link ? { text, link } : { text }] };
}

function commentOf({ row, column, ...comment }: CellComment): Comment {
  return { kind: "comment", ...comment, quote: cellName(row, column) };
}

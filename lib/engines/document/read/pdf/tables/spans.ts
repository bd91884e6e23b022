// Joins the squares of a table's finest grid into cells that span several columns or rows.
import { type Axis, type Box, boxAround, centreX, endOn, startOn, width } from "#base/box.ts";
import { maxBy } from "#base/lists.ts";
import { fraction } from "#base/statistics.ts";
import type { Phrase } from "../text/phrases.ts";
import { isQuantity } from "./figures.ts";
import { columnsOf, type Edge } from "./region.ts";

/** A table's finest grid, and the phrases whose middle lies in each square of it. */
export interface Grid {
  rows: Edge[];
  columns: Edge[];
  headerRows: number;
  squares: Phrase[][][];
}

/** A run of squares in one row. */
interface Span {
  first: number;
  last: number;
  phrases: Phrase[];
}

/** A cell: a span, and the rows that it takes. */
export type Stack = Span & { row: number; rowspan: number };

/** A missing rule joins two squares if this fraction of the rows have it. */
const USUALLY_RULED = 0.5;
/** A row with no more phrases than this, and no rules, is a title. With more it is an unruled row of cells. */
const TITLE_PHRASES = 2;
/** In ems: how much further off centre a heading may be for each more column that it takes. */
const SPREAD_BONUS = 0.4;
/** In points: a cell's side that runs this far above and below a missing rule shows that the cell goes on. */
const SIDE_REACH = 2;
/** A rule over this fraction of a table's width parts rows. A shorter one under a column of figures marks a total. */
const ROW_RULE = 0.5;
/** In ems: the lines of a wrapped cell are no further apart. */
const WRAP_GAP = 0.35;

/** The cells of a grid, row by row. */
export function cellsOf(grid: Grid): Stack[] {
  return stacked(grid.squares.map((_, row) => spansOf(grid, row)), grid);
}

/** Whether an edge has a rule at this position along it. */
function isDrawn({ rules }: Edge, position: number, axis: Axis): boolean {
  return rules.some(({ box }) => startOn(box, axis) <= position && endOn(box, axis) >= position);
}

const middle = (edges: Edge[], first: number, last = first): number => (edges[first].at + edges[last + 1].at) / 2;

/** Joins a row's squares where text runs across their edge, or where a rule that other rows have is missing. */
function spansOf(grid: Grid, row: number): Span[] {
  const { columns, rows, squares, headerRows } = grid;
  const y = middle(rows, row);
  const reaches = squares[row].flat().map((phrase) => columnsOf(phrase, columns));
  const isFramed = columns.some((edge) => isDrawn(edge, y, "y")) || reaches.length <= TITLE_PHRASES || row < headerRows;
  const spans: Span[] = [];
  squares[row].forEach((phrases, column) => {
    const last = spans.at(-1);
    const edge = columns[column];
    const isOpen = edge.rules.length > 0 && !isDrawn(edge, y, "y") && isFramed &&
      !(phrases.length > 0 && last?.phrases.length) &&
      (row < headerRows ||
        fraction(rows.slice(1), (_, other) => isDrawn(edge, middle(rows, other), "y")) >= USUALLY_RULED);
    if (last && (isOpen || reaches.some(([from, to]) => from < column && to >= column))) {
      last.last = column;
      last.phrases.push(...phrases);
    } else spans.push({ first: column, last: column, phrases: [...phrases] });
  });
  return row < headerRows - 1 ? withSpreadHeadings(spans, grid, row) : spans;
}

/** Widens each heading over the columns that it heads: those over its own rule, or those that it is centred on. */
function withSpreadHeadings(spans: Span[], { columns, rows, squares }: Grid, row: number): Span[] {
  const y = middle(rows, row);
  const extent = (first: number, last: number): Box =>
    boxAround(squares.slice(row + 1).flatMap((line) => line.slice(first, last + 1).flat()));
  for (const heading of spans.filter(({ phrases, first }) => phrases.length > 0 && first > 0)) {
    const centre = centreX(boxAround(heading.phrases));
    const rule = rows[row + 1].rules.find(({ box }) => box.left < centre && box.right > centre);
    const isOnly = spans.every((other) => other === heading || other.phrases.length === 0 || other.first === 0);
    if (!rule && heading.first === heading.last && !isOnly) continue;
    const isUnder = (column: number): boolean =>
      !rule || isDrawn({ at: 0, rules: [rule] }, centreX(extent(column, column)), "x");
    const reach = (way: 1 | -1): Span[] => {
      const free = [heading];
      for (let index = spans.indexOf(heading) + way; spans[index]?.phrases.length === 0; index += way) {
        const { first, last } = spans[index];
        if (first === 0 || !isUnder(first) || isDrawn(columns[way > 0 ? first : last + 1], y, "y")) break;
        free.push(spans[index]);
      }
      return free;
    };
    const isAlone = rule &&
      spans.every((other) => other === heading || other.phrases.length === 0 || !isUnder(other.first));
    const choices = reach(-1).flatMap(({ first }) => reach(1).map(({ last }) => ({ first, last })));
    const miss = ({ first, last }: Pick<Span, "first" | "last">): number =>
      isAlone ? 0 : Math.abs(centreX(extent(first, last)) - centre);
    const chosen = maxBy(choices, (choice) =>
      (choice.last - choice.first) * heading.phrases[0].size * SPREAD_BONUS - miss(choice)) ?? heading;
    spans = spans.filter((other) =>
      other === heading || other.last < chosen.first || other.first > chosen.last
    );
    Object.assign(heading, { first: chosen.first, last: chosen.last });
  }
  return spans;
}

/** Joins spans to the like ones above them where the rule between their rows is missing. */
function stacked(spans: Span[][], grid: Grid): Stack[] {
  const stacks: Stack[] = [];
  let open: Stack[] = [];
  spans.forEach((line, row) => {
    open = line.map((span) => {
      const upper = open.find(({ first, last }) => first === span.first && last === span.last);
      if (upper && goesOnDown(upper, span, grid)) {
        return Object.assign(upper, { rowspan: upper.rowspan + 1, phrases: [...upper.phrases, ...span.phrases] });
      }
      stacks.push({ ...span, row, rowspan: 1 });
      return stacks.at(-1)!;
    });
  });
  return stacks;
}

function goesOnDown(upper: Stack, lower: Span, { rows, columns, headerRows }: Grid): boolean {
  const row = upper.row + upper.rowspan;
  const edge = rows[row];
  const text = [...upper.phrases, ...lower.phrases];
  const x = text.length > 0 ? centreX(boxAround(text)) : middle(columns, lower.first, lower.last);
  if (isDrawn(edge, x, "x")) return false;
  if (row < headerRows) return true;
  if (edge.rules.length === 0) return false;
  const isBoxed = [columns[lower.first], columns[lower.last + 1]].some((side) =>
    isDrawn(side, edge.at + SIDE_REACH, "y") && isDrawn(side, edge.at - SIDE_REACH, "y")
  );
  if (upper.phrases.length === 0 || lower.phrases.length === 0) {
    // A group's label has the rules between its rows stop short of it.
    const isGroupLabel = lower.first === 0 && upper.phrases.length > 0 &&
      rows.some((other, index) => index > headerRows && isDrawn(other, x, "x")) &&
      edge.rules.some(({ box }) => width(box) > ROW_RULE * (columns.at(-1)!.at - columns[0].at));
    return isBoxed || isGroupLabel;
  }
  const gap = boxAround(lower.phrases).top - boxAround(upper.phrases).bottom;
  return isBoxed && !text.every(isQuantity) &&
    (gap < WRAP_GAP * text[0].size || /^\p{Ll}/u.test(lower.phrases[0].text));
}

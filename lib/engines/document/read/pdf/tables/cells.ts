import { type Axis, type Box, boxAround, centreX, centreY, endOn, startOn, width } from "#base/box.ts";
import { maxBy } from "#base/lists.ts";
import { fraction } from "#base/statistics.ts";
import type { Phrase } from "../text/phrases.ts";
import type { Vocabulary } from "../text/runs.ts";
import { type Candidate, type CandidateCell, contentOf } from "./candidate.ts";
import { columnEdges, partedAtEdges } from "./columns.ts";
import { isQuantity } from "./figures.ts";
import { columnsOf, type Edge, type Region, slotOf } from "./region.ts";
import { rowEdges } from "./rows.ts";

/** A table's finest grid, and the phrases whose middle lies in each square of it. */
interface Grid {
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

/** More squares than this are graph paper. */
const MAX_SQUARES = 20_000;

/** Reads a region as a table: its columns, its rows, and the cells that span several. */
export function tableOf(found: Region, vocabulary: Vocabulary): Candidate | undefined {
  if (found.lines.length === 0 || found.across.length * found.down.length > 20 * MAX_SQUARES) return undefined;
  const lines = partedAtEdges(found.lines, columnEdges(found));
  const region = { ...found, lines };
  const columns = columnEdges(region);
  const { rows, headerRows } = rowEdges(region, columns);
  if (rows.length * columns.length > MAX_SQUARES) return undefined;
  const squares = rows.slice(1).map(() => columns.slice(1).map((): Phrase[] => []));
  for (const phrase of lines.flatMap(({ phrases }) => phrases)) {
    squares[slotOf(rows, centreY(phrase.box))][slotOf(columns, centreX(phrase.box))].push(phrase);
  }
  const grid = { rows, columns, headerRows, squares };
  const cells = stacked(squares.map((_, row) => spansOf(grid, row)), grid).map((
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
  const isFramed = columns.some((edge) => isDrawn(edge, y, "y")) || reaches.length <= 2 || row < headerRows;
  const spans: Span[] = [];
  squares[row].forEach((phrases, column) => {
    const last = spans.at(-1);
    const edge = columns[column];
    const isOpen = edge.rules.length > 0 && !isDrawn(edge, y, "y") && isFramed &&
      !(phrases.length > 0 && last?.phrases.length) &&
      (row < headerRows || fraction(rows.slice(1), (_, other) => isDrawn(edge, middle(rows, other), "y")) >= 0.5);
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
      (choice.last - choice.first) * heading.phrases[0].size * 0.4 - miss(choice)) ?? heading;
    spans = spans.filter((other) =>
      other === heading || other.last < chosen.first || other.first > chosen.last
    );
    Object.assign(heading, { first: chosen.first, last: chosen.last });
  }
  return spans;
}

type Stack = Span & { row: number; rowspan: number };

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
    isDrawn(side, edge.at + 2, "y") && isDrawn(side, edge.at - 2, "y")
  );
  // A short rule under a column of figures only marks a total.
  const isRuledElsewhere = rows.some((other, index) => index > headerRows && isDrawn(other, x, "x"));
  if (upper.phrases.length === 0 || lower.phrases.length === 0) {
    return isBoxed ||
      (isRuledElsewhere && edge.rules.some(({ box }) => width(box) > 0.5 * (columns.at(-1)!.at - columns[0].at)) &&
        text.length > 0 && lower.first === 0 && upper.phrases.length > 0);
  }
  const gap = boxAround(lower.phrases).top - boxAround(upper.phrases).bottom;
  return isBoxed && !text.every(isQuantity) && (gap < 0.35 * text[0].size || /^\p{Ll}/u.test(lower.phrases[0].text));
}

/** Makes a table of cells, without the rows and columns that are mere slivers or that no cell starts in. */
export function assembled(cells: CandidateCell[], headerRows: number): Candidate | undefined {
  const kept = (start: "row" | "column", axis: Axis): number[] => {
    const lines = Map.groupBy(cells, (cell) => cell[start]);
    const thickness = (line: CandidateCell[]): number =>
      Math.min(...line.map(({ box }) => endOn(box, axis) - startOn(box, axis)));
    return [...lines].filter(([, line]) => line.some(({ text }) => text) || thickness(line) > (axis === "y" ? 10 : 18))
      .map((
        [index],
      ) => index).sort((a, b) => a - b);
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

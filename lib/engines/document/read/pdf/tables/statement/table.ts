// Makes the cells of a statement from its lines.
import { type Box, boxAround, centreY, overlapX } from "#base/box.ts";
import { partition } from "#base/lists.ts";
import { type Phrase, type Row, rowOf } from "../../text/phrases.ts";
import type { Vocabulary } from "../../text/runs.ts";
import { type Candidate, type CandidateCell, contentOf } from "../candidate.ts";
import { cutPhrase } from "../cell_lines.ts";
import { isAmount, isQuantity } from "../figures.ts";
import type { Region } from "../region.ts";
import { type Body, partsOf } from "./body.ts";
import { columnsOfValues, columnsUnder, digitsBox, nearestColumn, withEmptyColumns } from "./columns.ts";
import { standsOverValues } from "./header.ts";
import { type Heading, headingsOf, partedHeadings } from "./headings.ts";
import { type Line, rowsOfBody } from "./rows.ts";

/** A cell before it has a box. Column 0 has the labels. */
interface Slot {
  phrases: Phrase[];
  column: number;
  rowspan: number;
  colspan: number;
}

/** The table in a region, whose lines above `headerEnd` are its header. */
export function statementTable(
  region: Region,
  { body, headerEnd, isFramed, vocabulary }: {
    body: Body;
    headerEnd: number;
    isFramed: boolean;
    vocabulary: Vocabulary;
  },
): Candidate | undefined {
  const { box, em, across: rules } = region;
  const [header, rest] = partition(region.lines, (line) => centreY(line.box) < headerEnd);
  const lines = rest.map((line) => lineOf(line, body));
  const isHeading = (phrase: Phrase): boolean => standsOverValues(phrase, body);
  const parted = header.map(({ phrases }) => partedHeadings(phrases, { box, columns: body.columns, rules }));
  const overValues = parted.map((phrases) => phrases.filter(isHeading)).filter(({ length }) => length > 0);
  const values = lines.map((line) => line.values).filter((row) => row.some(isAmount));
  if (values.length === 0) return undefined;
  const columns = withEmptyColumns(columnsOfValues(values, overValues, em), overValues.at(-1) ?? []);

  const headings = headingsOf(overValues.map(rowOf), { box, columns, rules });
  const headerSlots = slotsOfHeader(headings, parted.flat().filter((phrase) => !isHeading(phrase)), columns.length);
  const bodySlots = rowsOfBody(lines, { rules, em, valuesStart: columns[0].left }).map((row) =>
    slotsOfRow(row, columns)
  );
  const slots = [...headerSlots, ...bodySlots];
  const xs = columnEdges(box, columns, values);
  const ys = rowEdges(box, slots);
  const rows = slots.map((row, index) =>
    row.map(({ phrases, column, rowspan, colspan }): CandidateCell => ({
      ...contentOf(phrases, vocabulary),
      box: { left: xs[column], top: ys[index], right: xs[column + colspan], bottom: ys[index + rowspan] },
      row: index,
      column,
      rowspan,
      colspan,
    }))
  );
  // Papers frame a table and its groups of columns with rules. Accounts draw much the same rules for their totals.
  const isAccounts = values.some((row) => row.some(({ text }) => /[$€£¥]/.test(text)));
  const impliedSpans = isAccounts || !isFramed;
  return { box, rows, columns: columns.length + 1, headerRows: headerSlots.length, impliedSpans };
}

function lineOf(row: Row, body: Body): Line {
  const parted = rowOf(row.phrases.flatMap((phrase) => partedAtColumns(phrase, body.columns)));
  const { label, values } = partsOf(parted, body);
  return { box: row.box, label, values };
}

/** Parts the amounts of narrow columns, which stand only a space apart from each other or from a long label. */
function partedAtColumns(phrase: Phrase, columns: Box[]): Phrase[] {
  const last = phrase.words.at(-1)!;
  if (phrase.words.length < 2 || !/[\d)%]$/.test(last.text)) return [phrase];
  return cutPhrase(phrase, (word, before) => {
    const [column] = columnsUnder(word.box, columns);
    return column !== undefined && /\d/.test(word.text) && isQuantity(word) && /[\d)%]$/.test(before.text) &&
      isQuantity(before) && overlapX(before.box, columns[column]) <= 0 && columnsUnder(before.box, columns).length > 0;
  });
}

function slotsOfRow(lines: Line[], columns: Box[]): Slot[] {
  const [label, values] = [lines.flatMap((line) => line.label), lines.flatMap((line) => line.values)];
  const slot = (phrases: Phrase[], column: number): Slot => ({ phrases, column, rowspan: 1, colspan: 1 });
  // A title that is centred over the values heads the rows below it, and is no value itself.
  const isTitle = label.length === 0 && lines.every((line) => line.values.length === 1) && !values.some(isAmount);
  if (isTitle) return [slot(values, 0), ...columns.map((_, index) => slot([], index + 1))];
  const byColumn = Map.groupBy(values, (value) => nearestColumn(digitsBox(value), columns));
  return [slot(label, 0), ...columns.map((_, index) => slot(byColumn.get(index) ?? [], index + 1))];
}

/** The rows of the header. Each heading reaches down to the next one under it, and empty cells fill the rest. */
function slotsOfHeader(headings: Heading[], stub: Phrase[], columnCount: number): Slot[][] {
  if (headings.length === 0) {
    return stub.length === 0 ? [] : [
      [stub, ...Array(columnCount).fill([])].map((phrases, column) => ({ phrases, column, rowspan: 1, colspan: 1 })),
    ];
  }
  const height = Math.max(...headings.map(({ row }) => row)) + 1;
  const freeFrom = Array<number>(columnCount).fill(0);
  return Array.from({ length: height }, (_, row) => {
    const slots: Slot[] = row === 0 ? [{ phrases: stub, column: 0, rowspan: height, colspan: 1 }] : [];
    for (let column = 0; column < columnCount; column++) {
      if (freeFrom[column] > row) continue;
      const { phrases, first, last } = headings.find((each) => each.row === row && each.first === column) ??
        { phrases: [], first: column, last: column };
      const under = headings.filter((each) => each.row > row && each.first <= last && each.last >= first);
      const end = Math.min(height, ...under.map((each) => each.row));
      freeFrom.fill(end, first, last + 1);
      slots.push({ phrases, column: first + 1, rowspan: end - row, colspan: last - first + 1 });
    }
    return slots;
  });
}

/** The edges of the columns, outer ones included. A column starts at its currency signs. */
function columnEdges(box: Box, columns: Box[], values: Phrase[][]): number[] {
  const start = Math.min(columns[0].left, boxAround(values.flat()).left);
  const inner = columns.slice(1).map((column, index) => (columns[index].right + column.left) / 2);
  return [box.left, start, ...inner, box.right];
}

/** The edges of the rows, outer ones included. */
function rowEdges(box: Box, slots: Slot[][]): number[] {
  const tops = slots.slice(1).map((row) => boxAround(row.flatMap(({ phrases }) => phrases)).top);
  return [box.top, ...tops, box.bottom];
}

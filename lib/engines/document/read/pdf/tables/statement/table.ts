// Makes the cells of a statement from its lines.
import { type Box, boxAround, centreX, centreY, overlapX } from "#base/box.ts";
import { partition } from "#base/lists.ts";
import { type Phrase, type Row, rowOf } from "../../text/phrases.ts";
import type { Vocabulary } from "../../text/runs.ts";
import { type Candidate, type CandidateCell, contentOf } from "../candidate.ts";
import { cutPhrase } from "../cell_lines.ts";
import { CURRENCY, isAmount, isQuantity, YEAR } from "../figures.ts";
import type { Region } from "../region.ts";
import type { Body } from "./body.ts";
import { columnsOfValues, columnsUnder, digitsBox, labelEdges, nearestColumn, withEmptyColumns } from "./columns.ts";
import { standsOverValues } from "./header.ts";
import { type Heading, headingsOf, isUnitsNote, meet, partedHeadings } from "./headings.ts";
import { partsOf } from "./lines.ts";
import { type Line, rowsOfBody } from "./rows.ts";

/** A cell before it has a box. */
interface Slot {
  phrases: Phrase[];
  column: number;
  rowspan: number;
  colspan: number;
}

/** A statement's text, and the height at which its header ends. */
export interface Statement {
  region: Region;
  body: Body;
  headerEnd: number;
}

/** In ems: how far into a label lies the point that says which column it is in. */
const LABEL_ANCHOR = 3;
/** In ems: the amounts of a column end this close together, with or without a bracket. */
const FLUSH = 0.45;

/** Reads a statement as a table. Its labels fill the first columns. */
export function statementTable({ region, body, headerEnd }: Statement, vocabulary: Vocabulary): Candidate | undefined {
  const { box, em, across: rules } = region;
  const [header, rest] = partition(region.lines, (line) => centreY(line.box) < headerEnd);
  const lines = rest.map((line) => lineOf(line, body));
  const values = lines.map((line) => line.values).filter((row) => row.some(isAmount));
  if (values.length === 0) return undefined;
  const labels = lines.filter((line) => line.values.length > 0).map(({ label }) => label);
  const edges = labelEdges(
    labels,
    header.at(-1)?.phrases.filter(({ box }) => box.right < body.valuesStart) ?? [],
    region,
  );
  const lastLabels = boxAround(labels.flat().filter((phrase) => phrase.box.left > edges.at(-1)!));
  const { overLabels, overValues } = partedHeader(header, { body, region, lastLabels });
  const columns = withEmptyColumns(columnsOfValues(values, overValues, em), overValues.at(-1) ?? []);

  const hasLabels = overLabels.length > 0 || lines.some((line) => cellsOfRow([line]).label.length > 0);
  const labelCells = (phrases: Phrase[]): Phrase[][] => {
    // A long title starts in its column, and a short heading is centred on it.
    const anchor = ({ box }: Phrase): number => Math.min(centreX(box), box.left + LABEL_ANCHOR * em);
    const byColumn = Map.groupBy(phrases, (phrase) => edges.filter((edge) => edge < anchor(phrase)).length);
    return hasLabels ? [0, ...edges].map((_, column) => byColumn.get(column) ?? []) : [];
  };

  const headerSlots = slotsOfHeader(
    headingsOf(overValues, { box, columns, rules }),
    labelCells(overLabels),
    columns.length,
  );
  const bodySlots = rowsOfBody(lines, { rules, em, labelEdges: edges, valuesStart: columns[0].left }).map((row) => {
    const { label, values } = cellsOfRow(row);
    const byColumn = Map.groupBy(values, (value) => nearestColumn(digitsBox(value), columns));
    return [...labelCells(label), ...columns.map((_, column) => byColumn.get(column) ?? [])].map(single);
  });
  const slots = [...headerSlots, ...bodySlots];
  const valuesStart = Math.min(columns[0].left, body.valuesStart);
  const between = columns.slice(1).map((column, index) => (columns[index].right + column.left) / 2);
  const xs = [box.left, ...edges, ...hasLabels ? [valuesStart] : [], ...between, box.right];
  const ys = [
    box.top,
    ...slots.slice(1).map((row) => boxAround(row.flatMap(({ phrases }) => phrases)).top),
    box.bottom,
  ];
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
  return { box, rows, columns: xs.length - 1, headerRows: headerSlots.length };
}

function lineOf(row: Row, body: Body): Line {
  const [first, ...others] = row.phrases;
  const phrases = others.some(isAmount) ? [...partedFromLabel(first, body.columns[0]), ...others] : row.phrases;
  const parted = rowOf(phrases.flatMap((phrase) => partedAtColumns(phrase, body.columns)));
  return { box: row.box, ...partsOf(parted, body) };
}

/** A long label may end only a space before its first amount, which is known by ending where its column does. */
function partedFromLabel(phrase: Phrase, column: Box): Phrase[] {
  const [sign, last] = [phrase.words.at(-2), phrase.words.at(-1)!];
  const isFlush = Math.abs(last.box.right - column.right) < FLUSH * last.size;
  if (!isFlush || !isQuantity(last) || YEAR.test(last.text) || isAmount(phrase)) return [phrase];
  const start = sign && CURRENCY.test(sign.text) ? sign : last;
  return cutPhrase(phrase, (word) => word === start);
}

/** Parts the amounts of narrow columns, which stand only a space apart. */
function partedAtColumns(phrase: Phrase, columns: Box[]): Phrase[] {
  return cutPhrase(phrase, (word, before) => {
    if (!/\d/.test(word.text) || !/[\d)%]$/.test(before.text) || !isQuantity(word) || !isQuantity(before)) return false;
    const [column] = columnsUnder(word.box, columns);
    return column !== undefined && overlapX(before.box, columns[column]) <= 0 &&
      columnsUnder(before.box, columns).length > 0;
  });
}

/** The header's phrases that head the labels or the whole table, and its lines of those that head values. */
function partedHeader(
  header: Row[],
  { body, region: { box, across }, lastLabels }: { body: Body; region: Region; lastLabels: Box },
): { overLabels: Phrase[]; overValues: Phrase[][] } {
  const frame = { box, columns: body.columns, rules: across };
  const lines = partedHeadings(header.map(({ phrases }) => phrases), frame).map((phrases) =>
    partition(
      phrases,
      (phrase) =>
        standsOverValues(phrase, body) &&
        overlapX(phrase.box, lastLabels) <= Math.max(overlapX(phrase.box, body.columns[0]), 0),
    )
  );
  const filled = lines.map(([headings]) => headings).filter(({ length }) => length > 0);
  const [units, overValues] = partition(filled, (line) => filled.length > 1 && isUnitsNote(line, frame));
  const atLeft = (phrase: Phrase): Phrase => ({ ...phrase, box: { ...phrase.box, left: box.left } });
  return { overLabels: [...lines.flatMap(([, stub]) => stub), ...units.flat().map(atLeft)], overValues };
}

/** A title that is centred over the values heads the rows below it, so it is a label. */
function cellsOfRow(lines: Line[]): { label: Phrase[]; values: Phrase[] } {
  const [label, values] = [lines.flatMap((line) => line.label), lines.flatMap((line) => line.values)];
  const isTitle = label.length === 0 && lines.every((line) => line.values.length === 1) && !values.some(isAmount);
  return isTitle ? { label: values, values: [] } : { label, values };
}

function single(phrases: Phrase[], column: number): Slot {
  return { phrases, column, rowspan: 1, colspan: 1 };
}

/** The rows of the header. Each heading reaches down to the next one under it, and empty cells fill the rest. */
function slotsOfHeader(headings: Heading[], stubs: Phrase[][], columnCount: number): Slot[][] {
  const height = Math.max(stubs.flat().length > 0 ? 1 : 0, ...headings.map(({ row }) => row + 1));
  const freeFrom = Array<number>(columnCount).fill(0);
  return Array.from({ length: height }, (_, row) => {
    const slots = row === 0 ? stubs.map((phrases, column) => ({ ...single(phrases, column), rowspan: height })) : [];
    for (let column = 0; column < columnCount; column++) {
      if (freeFrom[column] > row) continue;
      const heading = headings.find((each) => each.row === row && each.first === column) ??
        { phrases: [], first: column, last: column };
      const { phrases, first, last } = heading;
      const end = Math.min(
        height,
        ...headings.filter((each) => each.row > row && meet(each, heading)).map((each) => each.row),
      );
      freeFrom.fill(end, first, last + 1);
      slots.push({ phrases, column: stubs.length + first, rowspan: end - row, colspan: last - first + 1 });
    }
    return slots;
  });
}

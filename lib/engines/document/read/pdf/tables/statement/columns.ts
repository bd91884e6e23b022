// A statement's columns are where its values stand one under another.
import { type Box, boxAround, centreX, overlapX, union, width } from "#base/box.ts";
import { maxBy } from "#base/lists.ts";
import { type Phrase, rowOf } from "../../text/phrases.ts";
import { columnEdges } from "../columns.ts";
import { CURRENCY } from "../figures.ts";
import type { Region } from "../region.ts";

/** In ems: right-aligned amounts and the centred dashes among them are no further apart. */
const STRAY_GAP = 2.5;
/** In ems: words that are closer are one heading, such as a name and its unit. */
const HEADING_GAP = 1.5;
/** Labels are in several columns if this fraction of them have a wide gap. */
const SEVERAL_LABELS = 0.25;

/** The box of a value without the currency sign before it, which may stand far off. */
export function digitsBox({ words, box }: Phrase): Box {
  return words.length > 1 && CURRENCY.test(words[0].text) ? { ...box, left: words[1].box.left } : box;
}

/** The indexes of the columns that a box lies over or under. */
export function columnsUnder(box: Box, columns: Box[]): number[] {
  return columns.flatMap((column, index) => overlapX(column, box) > 0 ? [index] : []);
}

/** The index of the column that a box overlaps most, or is nearest to. */
export function nearestColumn(box: Box, columns: Box[]): number {
  return maxBy([...columns.keys()], (index) => overlapX(columns[index], box))!;
}

/** Widens the columns to hold these values, and adds those that are new. A value that spans columns changes none. */
export function withColumnsOf(values: Phrase[], columns: Box[]): Box[] {
  const result = [...columns];
  for (const box of values.map(digitsBox)) {
    const under = columnsUnder(box, result);
    if (under.length === 0) result.push(box);
    else if (under.length === 1) result[under[0]] = union(result[under[0]], box);
  }
  return result.sort((a, b) => a.left - b.left);
}

/**
 * The columns of some rows of values. Neighbours that no row fills both of are one column if they are close, unless
 * each has a heading, as the debits and credits of a bank statement do.
 */
export function columnsOfValues(rows: Phrase[][], headings: Phrase[][], em: number): Box[] {
  const columns = withColumnsOf(rows.flat().sort((a, b) => width(digitsBox(a)) - width(digitsBox(b))), []);
  for (let index = columns.length - 1; index > 0; index--) {
    const [left, right] = [columns[index - 1], columns[index]];
    const fillsBoth = (row: Phrase[]): boolean => {
      const filled = row.map((phrase) => nearestColumn(digitsBox(phrase), columns));
      return filled.includes(index - 1) && filled.includes(index);
    };
    if (-overlapX(left, right) < STRAY_GAP * em && !rows.some(fillsBoth) && !headings.some(fillsBoth)) {
      columns.splice(index - 1, 2, union(left, right));
    }
  }
  return columns;
}

/** Adds a column for each heading that has no values under it, as for a quarter that is still to come. */
export function withEmptyColumns(columns: Box[], headings: Phrase[]): Box[] {
  const rivals = Map.groupBy(headings, ({ box }) => nearestColumn(box, columns));
  const empty = [...rivals].flatMap(([index, group]) => {
    const owner = maxBy(group, ({ box }) => overlapX(box, columns[index]))!;
    return group.filter((heading) =>
      overlapX(heading.box, columns[index]) <= 0 && -overlapX(heading.box, owner.box) > HEADING_GAP * heading.size
    );
  });
  return [...columns, ...empty.map((heading) => boxAround([heading]))].sort((a, b) => centreX(a) - centreX(b));
}

/** Where the labels part into columns, such as a date and a description. `rows` has the labels of each record. */
export function labelEdges(rows: Phrase[][], headings: Phrase[], region: Region): number[] {
  const several = rows.filter(({ length }) => length > 1);
  if (several.length < Math.max(Math.min(2, rows.length), SEVERAL_LABELS * rows.length)) return [];
  return columnEdges({ ...region, lines: [...several, ...headings.length > 2 ? [headings] : []].map(rowOf), down: [] })
    .slice(1, -1).map(({ at }) => at);
}

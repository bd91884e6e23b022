// Groups the lines of a statement's body into rows: a label may wrap before or after the line with its amounts.
import { type Box, boxAround, centreY, overlapX, width } from "#base/box.ts";
import { chunkBy } from "#base/lists.ts";
import { fraction, median } from "#base/statistics.ts";
import type { Rule } from "../../text/marks.ts";
import { countWords } from "../../text/patterns.ts";
import { isAmount, isQuantity, isSum } from "../figures.ts";
import { CENTRED_OVERLAP, gapBetween, type Parts, readsOn, startsInLowerCase, WRAP_GAP } from "./lines.ts";

/** A line of the body. */
export interface Line extends Parts {
  box: Box;
}

/** What the choice between a new row and a wrapped label rests on. */
interface Layout {
  rules: Rule[];
  em: number;
  /** Rules or stripes separate nearly all the rows. */
  isStriped: boolean;
  /** In ems: the usual gap between two records. */
  rowGap: number;
  /** How far the labels reach to the right. */
  labelsEnd: number;
  /** Where the labels part into columns, if they do. */
  labelEdges: number[];
}

/** In a striped statement, a rule or a stripe's edge separates this fraction of the neighbouring records. */
const STRIPED = 0.8;
/** In ems: labels that end further from the first amounts than this had room to go on. */
const LABEL_MARGIN = 8;
/** In ems: the lines of one label are this much closer than padded rows are. */
const TIGHTER = 0.1;

/** The lines of each row. `valuesStart` is where the first column of values begins. */
export function rowsOfBody(
  lines: Line[],
  { rules, em, labelEdges, valuesStart }: Pick<Layout, "rules" | "em" | "labelEdges"> & { valuesStart: number },
): Line[][] {
  const pairs = lines.slice(1).map((line, index) => [lines[index], line])
    .filter((pair) => pair.every(({ label, values }) => label.length > 0 && values.length > 0));
  const isStriped = fraction(pairs, ([upper, lower]) => isParted(upper, lower, rules)) >= STRIPED;
  const reach = boxAround(lines.flatMap(({ label }) => label)).right;
  const layout = {
    rules,
    em,
    labelEdges,
    isStriped,
    rowGap: median(pairs.map(([upper, lower]) => gapBetween(upper, lower, em))),
    labelsEnd: Math.max(Math.min(reach, valuesStart), valuesStart - LABEL_MARGIN * em),
  };
  const leading = new Set(lines.filter((_, index) => leadsNextRow(lines, index, em)));
  return chunkBy(lines, (line, row) => !(leading.has(line) && row.some(hasAmounts)) && continuesRow(line, row, layout));
}

const hasAmounts = ({ values }: Line): boolean => values.some(isAmount);

/** Whether a line of labels is more nearly level with the amounts below it than with the line above. */
function leadsNextRow(lines: Line[], index: number, em: number): boolean {
  const [above, line, below] = [lines[index - 1], lines[index], lines[index + 1]];
  return above !== undefined && below !== undefined && !hasAmounts(line) && hasAmounts(below) &&
    gapBetween(line, below, em) < Math.min(gapBetween(line, above, em), -CENTRED_OVERLAP);
}

function continuesRow(line: Line, row: Line[], layout: Layout): boolean {
  const { em, rules, isStriped, rowGap, labelsEnd, labelEdges } = layout;
  const last = row.at(-1)!;
  const gap = gapBetween(line, last, em);
  if (hasAmounts(line) && row.some(hasAmounts)) return isShiftedPart(line, row, em);
  if (gapBetween(line, row.find(hasAmounts) ?? last, em) < -CENTRED_OVERLAP) return true;
  if (gap > WRAP_GAP || isParted(last, line, rules)) return false;
  const [upper, lower] = [row.findLast(({ label }) => label.length > 0)?.label.at(-1), line.label[0]];
  const hasValues = row.some(({ values }) => values.length > 0);
  // A line with no label has the amounts of the label above, or the rest of a value that wraps.
  if (!lower) return hasAmounts(line) ? !standsUnder(line, row) : hasValues && !isTitleUnder(line, last);
  if (line.label.some(isSum) && hasValues) return false;
  if (lower.box.left > labelEdges[0]) return true;
  if (!upper || upper.text.endsWith(":") || hasValues && line.values.length > 0) return false;
  const isMidSentence = startsInLowerCase(lower) && (line.values.length === 0 || row.length > 1);
  if (readsOn(upper, lower) || isMidSentence) return true;
  if (upper.bold !== lower.bold || upper.italic !== lower.italic) return false;
  const isFull = upper.box.right + width(lower.words[0].box) + em > labelsEnd;
  if (hasValues) return (isStriped || gap < rowGap - TIGHTER) && isFull && !lower.text.endsWith(":");
  return isStriped || isFull;
}

/** Whether a rule, or the edge of a stripe, runs between the labels of two lines. */
function isParted(upper: Line, lower: Line, rules: Rule[]): boolean {
  const across = (lower.label[0] ?? lower).box;
  return rules.some(({ box }) =>
    box.top > centreY(upper.box) && box.top < centreY(lower.box) && overlapX(box, across) > 0
  );
}

/** Several words under a row of amounts are a centred title. One word may be their unit. */
function isTitleUnder({ values }: Line, above: Line): boolean {
  return values.length === 1 && countWords(values[0].text) > 1 &&
    above.values.every((value) => isAmount(value) || isQuantity(value));
}

/** The amounts of one row stand at different heights where some cells are aligned to the top and others to the bottom. */
function isShiftedPart(line: Line, row: Line[], em: number): boolean {
  const above = row.findLast(({ values }) => values.length > 0)!;
  return gapBetween({ box: boxAround(above.values) }, { box: boxAround(line.values) }, em) < 0 &&
    !standsUnder(line, row);
}

/** Whether a line has a value in a column that a row has filled already. */
function standsUnder({ values }: Line, row: Line[]): boolean {
  return row.some((above) => above.values.some((value) => values.some(({ box }) => overlapX(value.box, box) > 0)));
}

// Groups the lines of a statement's body into rows: a label may wrap before or after the line with its amounts.
import { type Box, boxAround, centreY, overlapX, width } from "#base/box.ts";
import { chunkBy } from "#base/lists.ts";
import { fraction } from "#base/statistics.ts";
import type { Rule } from "../../text/marks.ts";
import { isAmount } from "../figures.ts";
import { CENTRED_OVERLAP, gapBetween, type Parts, readsOn, startsInLowerCase, WRAP_GAP } from "./lines.ts";

/** A line of the body. */
export interface Line extends Parts {
  box: Box;
}

/** What the choice between a new row and a wrapped label rests on. */
interface Layout {
  rules: Rule[];
  em: number;
  /** Rules or stripes part nearly all the rows. */
  isStriped: boolean;
  /** How far the labels reach to the right. */
  labelsEnd: number;
  /** Where the labels part into columns, if they do. */
  labelEdges: number[];
}

/** In a striped statement, a rule or a stripe's edge parts this fraction of the neighbouring records. */
const STRIPED = 0.8;
/** In ems: labels that end further from the first amounts than this had room to go on. */
const LABEL_MARGIN = 8;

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
    labelsEnd: Math.max(Math.min(reach, valuesStart), valuesStart - LABEL_MARGIN * em),
  };
  return chunkBy(lines, (line, row) => continuesRow(line, row, layout));
}

function continuesRow(line: Line, row: Line[], layout: Layout): boolean {
  const { em, rules, isStriped, labelsEnd, labelEdges } = layout;
  const last = row.at(-1)!;
  const hasAmounts = ({ values }: Line): boolean => values.some(isAmount);
  if (hasAmounts(line) && row.some(hasAmounts)) return false;
  const gap = gapBetween(line, last, em);
  if (gap < -CENTRED_OVERLAP) return true;
  if (gap > WRAP_GAP || isParted(last, line, rules)) return false;
  const [upper, lower] = [row.findLast(({ label }) => label.length > 0)?.label.at(-1), line.label[0]];
  const hasValues = row.some(({ values }) => values.length > 0);
  if (!lower) return hasAmounts(line) || hasValues;
  if (lower.box.left > labelEdges[0]) return true;
  if (!upper || upper.text.endsWith(":") || hasValues && line.values.length > 0) return false;
  const isMidSentence = startsInLowerCase(lower) && (line.values.length === 0 || row.length > 1);
  if (readsOn(upper, lower) || isMidSentence) return true;
  if (upper.bold !== lower.bold || upper.italic !== lower.italic) return false;
  const isFull = upper.box.right + width(lower.words[0].box) + em > labelsEnd;
  if (hasValues) return isStriped && isFull && !lower.text.endsWith(":");
  return isStriped || isFull;
}

/** Whether a rule, or the edge of a stripe, runs between the labels of two lines. */
function isParted(upper: Line, lower: Line, rules: Rule[]): boolean {
  const across = (lower.label[0] ?? lower).box;
  return rules.some(({ box }) =>
    box.top > centreY(upper.box) && box.top < centreY(lower.box) && overlapX(box, across) > 0
  );
}

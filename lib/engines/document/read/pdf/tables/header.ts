// Finds the header of a grid or of aligned text, and its rows.
import { centreY, overlapX, width } from "#base/box.ts";
import { sum } from "#base/statistics.ts";
import type { Phrase } from "../text/phrases.ts";
import { isMoney, YEAR } from "./figures.ts";
import { isRowOfWords, opensWithRecord } from "./first_row.ts";
import { figureColumns, isBracketed, isLabelOnly, type Line } from "./line.ts";
import type { Edge, Region } from "./region.ts";

/** A rule that covers this fraction of a table's width runs right across it. */
const FULL_RULE = 0.9;
/** A table that is ruled only around its header has no more horizontal edges than this. */
const GRID_EDGES = 4;
/** The most lines in a header: over a rule, where narrow headings wrap, and where nothing but its text shows it. */
const MAX_LINES = { ruled: 12, unruled: 6 };

/** The height at which a header ends: at a rule right across, or else above the first figures. -Infinity if none. */
export function endOfHeader(lines: Line[], ruled: Edge[], region: Region): number {
  const data = lines.findIndex(isData);
  const rule = headerRule(lines, ruled, region);
  // In a grid, the rule under the first row is like all the others, and says nothing.
  const isGrid = region.down.length > 0 && ruled.length > GRID_EDGES;
  if (data !== 0 && (rule === undefined || isGrid) && opensWithRecord(lines, region)) return -Infinity;
  if (rule !== undefined && isHeader(lines.filter(({ box }) => centreY(box) < rule), lines.length)) return rule;
  if (data === 0) {
    return isBold(lines[0]) && !lines.every(isBold) && !hasMoney(lines[0]) ? lines[0].box.bottom : -Infinity;
  }
  let count = data > 0 && data <= MAX_LINES.unruled ? data : 1;
  const isRow = (at: number): boolean =>
    isLabelOnly(lines[at]) || isRowOfWords(lines[at], lines.slice(0, at), lines[data]);
  while (count > 1 && isRow(count - 1)) count--;
  return lines[count - 1].box.bottom;
}

/** Whether a line of a header starts a row of its own, under the lines of the row so far. */
export function startsHeaderRow(line: Line, row: Line[]): boolean {
  const headsSeveral = ({ box, size }: Phrase): boolean =>
    line.phrases.filter((phrase) => overlapX(phrase.box, box) > -size).length > 1;
  const hasGroupHeading = ({ spans, cells }: Line): boolean =>
    spans.some((column) => !line.spans.includes(column) && headsSeveral(cells.get(column)!));
  const figures = figureColumns(line);
  const repeatsFigures = figures.length > 1 &&
    figures.every((column) => row.some((above) => figureColumns(above).includes(column)));
  return row.every((above) => standsBetweenGroups(above, line)) || row.some(hasGroupHeading) || repeatsFigures;
}

/** Whether a lone heading is centred over the gap between the group headings of the next line. */
function standsBetweenGroups({ phrases: [{ box }, second] }: Line, line: Line): boolean {
  return !second && line.spans.length > 0 && line.box.right > box.right &&
    line.phrases.every((phrase) => overlapX(phrase.box, box) < 0) &&
    line.phrases.filter((phrase) => phrase.box.left < box.left).length > Number(line.cells.has(0));
}

/** A title, or a heading over several columns, can have a full rule of its own above the header's. */
function headerRule(lines: Line[], ruled: Edge[], { box }: Region): number | undefined {
  const full = ruled.filter(({ at, rules }) =>
    at > centreY(lines[0].box) && sum(rules, (rule) => width(rule.box)) > FULL_RULE * width(box)
  );
  const endsHeadings = ({ at }: Edge): boolean => {
    const above = lines.filter((line) => centreY(line.box) < at);
    return above.some(({ cells }) => cells.size > 1) && above.at(-1)!.spans.length === 0;
  };
  return (full.find(endsHeadings) ?? full[0])?.at;
}

/** Under a line of words, a short header may have a line of numbers, such as the sizes of samples. */
function isHeader(above: Line[], lineCount: number): boolean {
  const data = above.findIndex(isData);
  if (data < 0) return above.length <= MAX_LINES.ruled;
  return data > 0 && above.length < Math.min(MAX_LINES.unruled, lineCount / 2) && !above.filter(isData).some(hasMoney);
}

function isData(line: Line): boolean {
  const figures = figureColumns(line).map((column) => line.cells.get(column)!)
    .filter((phrase) => !YEAR.test(phrase.text) && !isBracketed(phrase));
  return line.cells.has(0) && figures.length >= Math.max(1, (line.cells.size - 1) / 2);
}

const isBold = ({ phrases }: Line): boolean => phrases.every(({ bold }) => bold);
const hasMoney = ({ phrases }: Line): boolean => phrases.slice(1).some(isMoney);

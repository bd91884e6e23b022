// Tables that are set between horizontal rules of one length, as papers and books set them.
import { type Box, boxAround, grow, height, holds, overlapX, overlapY, union, width } from "#base/box.ts";
import { chunkBy } from "#base/lists.ts";
import { fraction } from "#base/statistics.ts";
import { isProse } from "../text/gutters.ts";
import type { Rule } from "../text/marks.ts";
import { CAPTION, NOTE } from "../text/patterns.ts";
import { joinPhrases, type Row } from "../text/phrases.ts";
import { cellLines } from "./cell_lines.ts";
import { tableOf } from "./cells.ts";
import { isChart } from "./charts.ts";
import { isBandedTable, isContents } from "./judge.ts";
import { withOuterLines } from "./outer_lines.ts";
import { regionAt, type Sheet, take } from "./sheet.ts";

/** The space between two rules. */
interface Band {
  box: Box;
  lines: Row[];
}

/** In points: the pieces of one rule differ by less in height. */
const LEVEL_TOLERANCE = 0.5;
/** In ems: the rule under a header is often drawn in pieces, one for each column, no further apart than this. */
const PIECE_GAP = 0.9;
/** In ems: a shorter rule is a fraction's bar or marks a total. */
const SHORTEST_RULE = 8;
/** A line of running text fills this fraction of its band's width. */
const PROSE_WIDTH = 0.7;
/** Among lines of cells, up to this fraction may be long titles of sections. */
const MAX_LONG_LINES = 0.25;
/** With a long line, and more than this fraction of lines that have no cells, a band is text between two tables. */
const MAX_LONE_LINES = 0.6;
/** A band with no cells, and more lines than this, is a paragraph and not a section's title. */
const MAX_TITLE_LINES = 2;
/** In ems: more white space than this lies between two tables, or holds a picture. */
const MAX_HOLE = 3.2;
/** Between a page's top and bottom rules, two columns of text have more lines than this, and a gutter along most. */
const PAGE_COLUMN_LINES = 6;
const GUTTER_LENGTH = 0.6;
/** With no gutter, it takes this fraction of long lines. A table with a column of prose has short cells beside it. */
const ALL_PROSE = 0.65;

/** Takes the tables between horizontal rules, widest first. */
export function takeBandedTables(sheet: Sheet): void {
  for (const stack of stacksOf(sheet.across, sheet.size)) {
    for (const box of tabularParts(stack, sheet)) {
      const region = regionAt(box, sheet.rest, sheet.across);
      const inner = tableOf(region, sheet.vocabulary);
      if (!inner || isChart(region, sheet.marks)) continue;
      const table = withOuterLines(inner, region, sheet);
      if (isBandedTable(table) && !isContents(table)) take(sheet, table);
    }
  }
}

/** Groups horizontal rules that start and end together, each group from the top. */
function stacksOf(across: Rule[], em: number): Rule[][] {
  const levels = chunkBy(
    across.toSorted((a, b) => a.box.top - b.box.top || a.box.left - b.box.left),
    ({ box }, run) =>
      Math.abs(box.top - run[0].box.top) < LEVEL_TOLERANCE && -overlapX(box, run.at(-1)!.box) < PIECE_GAP * em,
  ).map((pieces) => ({ box: boxAround(pieces) }));
  const stacks: Rule[][] = [];
  for (const rule of levels.filter(({ box }) => width(box) > SHORTEST_RULE * em)) {
    const stack = stacks.find(([{ box }]) =>
      Math.abs(box.left - rule.box.left) < em && Math.abs(box.right - rule.box.right) < em
    );
    if (stack) stack.push(rule);
    else stacks.push([rule]);
  }
  return stacks.filter(({ length }) => length > 1).sort((a, b) => width(b[0].box) - width(a[0].box));
}

/** The runs of a stack's bands that hold lines of cells, and no caption or running text. */
function tabularParts(stack: Rule[], sheet: Sheet): Box[] {
  const bands = stack.slice(1).map((rule, index) => {
    const box = union(stack[index].box, rule.box);
    const band = { box, lines: cellLines(sheet.rest.filter((phrase) => holds(box, phrase.box)), sheet.marks.down) };
    return { ...band, breaks: breaksTable(band, sheet) };
  });
  const isFilled = ({ lines }: Band): boolean => lines.length > 0;
  return chunkBy(bands, (band, run) => !band.breaks && !run[0].breaks)
    .filter((run) => !run[0].breaks && run.some(hasCells))
    .map((run) => boxAround(run.slice(run.findIndex(isFilled), run.findLastIndex(isFilled) + 1)));
}

function hasCells({ lines }: Band): boolean {
  return lines.some(({ phrases }) => phrases.length > 1);
}

function breaksTable(band: Band, sheet: Sheet): boolean {
  const { box, lines } = band;
  const steps = [box.top, ...lines.flatMap((line) => [line.box.top, line.box.bottom]), box.bottom];
  const hasCaption = lines.some(({ phrases: [{ text }] }) => CAPTION.test(text) || NOTE.test(text));
  const hasHole = steps.some((y, at) => at % 2 === 1 && y - steps[at - 1] > MAX_HOLE * sheet.size);
  const sticksOut = lines.some((line) =>
    line.box.left < box.left - sheet.size || line.box.right > box.right + sheet.size
  );
  const isTaken = sheet.tables.some((table) => overlapY(table.box, box) > 1 && overlapX(table.box, box) > 1);
  return hasCaption || hasHole || sticksOut || isTaken || hasProse(band) || isTwoColumnsOfText(band, sheet);
}

function hasProse(band: Band): boolean {
  const running = band.lines.map(({ phrases, box, size }) =>
    width(box) > PROSE_WIDTH * width(band.box) &&
    phrases.every((phrase, index) => index === 0 || phrase.box.left - phrases[index - 1].box.right < size) &&
    isProse(joinPhrases(phrases))
  );
  const count = running.filter(Boolean).length;
  if (!hasCells(band)) return count > 0 || running.length > MAX_TITLE_LINES;
  const ofLoneLines = running.filter((_, index) => band.lines[index].phrases.length === 1);
  if (ofLoneLines.includes(true) && ofLoneLines.length > MAX_LONE_LINES * running.length) return true;
  return count > MAX_LONG_LINES * running.length || running.some((is, index) => is && running[index - 1]);
}

function isTwoColumnsOfText({ box, lines }: Band, { gutters, size }: Sheet): boolean {
  const partsBand = (gutter: Rule): boolean =>
    overlapX(gutter.box, grow(box, -size)) >= 0 && overlapY(gutter.box, box) > GUTTER_LENGTH * height(box);
  return lines.length > PAGE_COLUMN_LINES && lines.every(({ phrases }) => phrases.length <= 2) &&
    (gutters.some(partsBand) || fraction(lines.flatMap(({ phrases }) => phrases), isProse) > ALL_PROSE);
}

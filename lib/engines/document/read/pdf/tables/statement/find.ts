// Statements: tables of labels and amounts, as in accounts, price lists and statistics. Their rules and stripes follow
// the arithmetic and not the grid, so they are found from their text.
import { boxAround, grow, holds, overlapX, overlapY, width } from "#base/box.ts";
import type { Row } from "../../text/phrases.ts";
import { type Candidate, hasCurrency, shareText } from "../candidate.ts";
import { isChart, isPlot } from "../charts.ts";
import { isContents, isEquations } from "../judge.ts";
import type { Region } from "../region.ts";
import { freeLines, regionAt, type Sheet } from "../sheet.ts";
import { type Body, bodyFrom } from "./body.ts";
import { findCommentary, withCommentary } from "./commentary.ts";
import { type Top, topOf } from "./header.ts";
import { isStatement, startsWithHeadings } from "./judge.ts";
import { CENTRED_OVERLAP, gapBetween, readsOn, WRAP_GAP } from "./lines.ts";
import { statementTable } from "./table.ts";

/** In ems: lines that overlap by more are side by side, in different columns of the page. */
const SIDE_BY_SIDE = 0.6;

/** Finds the statements on a page, without taking their phrases out of the search. */
export function findStatements(sheet: Sheet): Candidate[] {
  const commented = findCommentary(sheet.rest).flatMap((column) =>
    withCommentary(statementsOn({ ...sheet, rest: column.beside, gutters: [] }, true), column, sheet)
  );
  const rest = sheet.rest.filter((phrase) => !commented.some(({ box }) => holds(box, phrase.box)));
  return [...commented, ...statementsOn({ ...sheet, rest }, false)];
}

function statementsOn(sheet: Sheet, hasCommentary: boolean): Candidate[] {
  const lines = freeLines(sheet);
  const used = new Set<Row>();
  const tables: Candidate[] = [];
  for (const [index, line] of lines.entries()) {
    const body = used.has(line) ? undefined : bodyFrom(line, linesFrom(lines, index, { way: 1, used }), hasCommentary);
    if (!body) continue;
    const top = topOf(body, linesFrom(lines, index, { way: -1, used }), sheet.across);
    if (startsWithHeadings(body, top)) continue;
    for (const other of lines) {
      if (overlapX(other.box, body.box) > 0 && overlapY(other.box, body.box) > 0) used.add(other);
    }
    const table = isStatement(body, top) && candidateOf({ ...body, lines: withWrappedLabels(body, lines) }, top, sheet);
    if (table && !tables.some((other) => shareText(table, other, sheet.rest))) tables.push(table);
  }
  return tables;
}

/** The lines after (1) or before (-1) one, nearest first, up to one that is used and in line with it. */
function* linesFrom(lines: Row[], start: number, { way, used }: { way: 1 | -1; used: Set<Row> }): Generator<Row> {
  const { box, size } = lines[start];
  for (let index = start + way; lines[index]; index += way) {
    const line = lines[index];
    if (overlapY(line.box, box) > SIDE_BY_SIDE * size) continue;
    if (!used.has(line)) yield line;
    else if (overlapX(line.box, box) > 0) return;
  }
}

/** A body's lines, with the start of its first label and the end of its last, where those wrap. */
function withWrappedLabels({ lines: own, box, columns, em }: Body, lines: Row[]): Row[] {
  const all = [...own];
  const wraps = (upper: Row, lower: Row): boolean => {
    const gap = gapBetween(upper, lower, em);
    return upper.box.top < lower.box.top && gap < WRAP_GAP &&
      (gap < -CENTRED_OVERLAP || overlapX(upper.box, lower.box) > 0 && readsOn(upper.phrases[0], lower.phrases[0]));
  };
  const labels = lines.filter((line) => line.box.right < columns[0].left && overlapX(line.box, box) > 0);
  for (const line of labels) if (wraps(all.at(-1)!, line)) all.push(line);
  for (const line of labels.reverse()) if (wraps(line, all[0])) all.unshift(line);
  return all;
}

function candidateOf(body: Body, { header, lead }: Top, sheet: Sheet): Candidate | undefined {
  const region = regionAt(grow(boxAround([...header, ...lead, ...body.lines]), 1), sheet.rest, sheet.across);
  const table = statementTable({ region, body, headerEnd: header.at(-1)?.box.bottom ?? -Infinity }, sheet.vocabulary);
  if (!table || isContents(table) || isEquations(table) || isPlot(table) || isChart(region, sheet.marks)) {
    return undefined;
  }
  // Papers frame a table and its groups of columns with rules. Accounts draw much the same rules for their totals.
  return { ...table, impliedSpans: hasCurrency(table) || !hasRuleOver(region, sheet) };
}

function hasRuleOver({ box, em }: Region, { across }: Sheet): boolean {
  return across.some((rule) =>
    !rule.faint && Math.abs(rule.box.top - box.top) < em && overlapX(rule.box, box) > width(box) - em
  );
}

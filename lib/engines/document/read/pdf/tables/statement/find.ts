// Statements: tables of labels and amounts, as in accounts, price lists and statistics. Their rules and stripes follow
// the arithmetic and not the grid, so they are found from their text.
import { boxAround, grow, overlapX, overlapY, width } from "#base/box.ts";
import { fraction } from "#base/statistics.ts";
import { isProse, startsMidway } from "../../text/gutters.ts";
import type { Row } from "../../text/phrases.ts";
import { type Candidate, filledCells } from "../candidate.ts";
import { isChart, isPlot } from "../charts.ts";
import { isAmount } from "../figures.ts";
import { isContents, isEquations } from "../judge.ts";
import type { Region } from "../region.ts";
import { freeLines, regionAt, type Sheet } from "../sheet.ts";
import { type Body, bodyFrom, gapBetween, type Parts, partsOf } from "./body.ts";
import { type Top, topOf } from "./header.ts";
import { readsOn } from "./rows.ts";
import { statementTable } from "./table.ts";

/** At least this fraction of a statement's records have a label, and of its values are amounts. */
const LABELLED = 0.5;
const AMOUNTS = 0.6;
/** At most this fraction of its records have more words than amounts, or prose beside them. */
const WORDY = 0.3;
/** Without a header, it takes this many records to make a statement. */
const FEWEST_RECORDS = 3;
/** In ems: the lines of a wrapped label are no further apart. */
const WRAP_GAP = 0.55;

/** An amount as accounts print it, unlike a count, a page's number or an equation's. */
const FORMATTED = /\d[.,]\d|[$€£¥%]/;

/** Finds the statements on a page, and leaves their phrases free. */
export function findStatements(sheet: Sheet): Candidate[] {
  const lines = freeLines(sheet);
  const tables: Candidate[] = [];
  const used = new Set<Row>();
  lines.forEach((line, index) => {
    if (used.has(line)) return;
    const body = bodyFrom(line, linesFrom(lines, index, 1));
    if (!body) return;
    const isInside = (other: Row): boolean => overlapX(other.box, body.box) > 0 && overlapY(other.box, body.box) > 0;
    const top = topOf(body, linesFrom(lines, index, -1, used), sheet.across);
    for (const other of lines.filter(isInside)) used.add(other);
    if (!isStatement(body, top)) return;
    const all = [...top.header, ...top.lead, ...withWrappedLabels(body, lines)];
    const region = regionAt(grow(boxAround(all), 1), sheet.rest, sheet.across);
    const headerEnd = top.header.at(-1)?.box.bottom ?? -Infinity;
    const table = statementTable({ region, body, headerEnd }, sheet.vocabulary);
    if (!table || isContents(table) || isEquations(table) || isPlot(table) || isChart(region, sheet.marks)) return;
    // Papers frame a table and its groups of columns with rules. Accounts draw much the same rules for their totals.
    const isAccounts = filledCells(table).some(({ text }) => /[$€£¥]/.test(text));
    tables.push({ ...table, impliedSpans: isAccounts || !hasRuleOver(region, sheet) });
  });
  return tables;
}

/** The lines after or before one, nearest first, up to one that is used and in line with it. */
function* linesFrom(lines: Row[], start: number, way: 1 | -1, used?: Set<Row>): Generator<Row> {
  for (let index = start + way; lines[index]; index += way) {
    if (overlapY(lines[index].box, lines[start].box) > lines[start].size * 0.6) continue;
    if (!used?.has(lines[index])) yield lines[index];
    else if (overlapX(lines[index].box, lines[start].box) > 0) return;
  }
}

function hasRuleOver({ box, em }: Region, { across }: Sheet): boolean {
  return across.some((rule) =>
    !rule.faint && Math.abs(rule.box.top - box.top) < em && overlapX(rule.box, box) > width(box) - em
  );
}

function isStatement(body: Body, { header }: Top): boolean {
  const records = body.records.map((record) => partsOf(record, body));
  const values = records.flatMap((record) => record.values);
  if (fraction(values, isAmount) < AMOUNTS) return false;
  // A single row of amounts under its headings needs no label.
  const isFormatted = values.some(({ text }) => FORMATTED.test(text));
  if ((records.length > 1 || !isFormatted) && fraction(records, ({ label }) => label.length > 0) < LABELLED) {
    return false;
  }
  // Tables that are mostly words wrap their cells in more ways, so other finders read them.
  const isWordy = ({ label, values }: Parts): boolean =>
    label.length > Math.max(2, values.length) || label.length > 1 && isProse(label[0]) && startsMidway(label[0].text) ||
    values.some(isProse);
  if (fraction(records, isWordy) > WORDY) return false;
  if (body.columns.length === 1) return isFormatted && records.length >= FEWEST_RECORDS - Math.min(header.length, 1);
  if (header.some(({ phrases }) => phrases.length > 1)) return true;
  return records.length >= FEWEST_RECORDS - Number(isFormatted);
}

/** A body's lines, with the start of its first label and the end of its last, where those wrap. */
function withWrappedLabels(body: Body, lines: Row[]): Row[] {
  const all = [...body.lines];
  const wraps = (upper: Row, lower: Row): boolean =>
    upper.box.top < lower.box.top && overlapX(upper.box, lower.box) > 0 &&
    gapBetween(upper, lower) < WRAP_GAP * body.em &&
    (gapBetween(upper, lower) < -0.2 * body.em || readsOn(upper.phrases[0], lower.phrases[0]));
  const labels = lines.filter(({ box }) => box.right < body.columns[0].left && overlapX(box, body.box) > 0);
  for (const line of labels) if (wraps(all.at(-1)!, line)) all.push(line);
  for (const line of labels.reverse()) if (wraps(line, all[0])) all.unshift(line);
  return all;
}

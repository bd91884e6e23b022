// Follows the body of a statement down the page. Its columns of amounts hold it together, whatever is drawn around it.
import { boxAround, union } from "#base/box.ts";
import { fraction } from "#base/statistics.ts";
import { isProse } from "../../text/gutters.ts";
import { countWords } from "../../text/patterns.ts";
import type { Phrase, Row } from "../../text/phrases.ts";
import { isAmount, isPeriod } from "../figures.ts";
import { isBracketed } from "../line.ts";
import { columnsOfValues, columnsUnder, digitsBox, withColumnsOf } from "./columns.ts";
import {
  endsSentence,
  gapBetween,
  isForeign,
  type Outline,
  partsOf,
  runsAcross,
  withoutSideText,
  WRAP_GAP,
} from "./lines.ts";

/** The lines from a statement's first row of values to its last. */
export interface Body extends Outline {
  lines: Row[];
  /** Those of the lines that have values. */
  records: Row[];
  hasLabels: boolean;
  /** It stands beside a column of commentary. */
  hasCommentary: boolean;
  /** Where the values start, with their currency signs. */
  valuesStart: number;
}

/** What a line is to the statement above it. A title is kept only if a record follows. */
type Role = "record" | "title" | "other";

/** The lines since the last record, and the gap in ems between the last of them and the next. */
interface Before {
  titles: Row[];
  gap: number;
}

/** At least this fraction of a record's values are amounts, and stand in the statement's columns. */
const MOST = 0.5;
/** In ems: the widest gap between two lines. A wider gap is allowed if several columns stay aligned across it. */
const MAX_GAP = { oneColumn: 3.6, several: 6 };
/** In ems: a wider gap is more than the padding of a row. */
const ROW_GAP = 1;
/** How many lines may stand between two records: titles of sections, and labels that wrap. */
const MAX_TITLES = 8;
/** How many of those may run across the columns. More are a paragraph. */
const MAX_LONG_TITLES = 2;

/** A number with its unit, such as "4.5 years". */
const MEASURE = /^\d[\d.,]* \p{Ll}+$/u;
const PAGE_NUMBER = /^[-– ]*\d+[-– ]*$/;

/**
 * The body that starts with this line, if it is a row of amounts. `below` has the lines after it. Beside a column of
 * commentary, a row is as tall as its comment, so no gap ends the body.
 */
export function bodyFrom(first: Row, below: Iterable<Row>, hasCommentary: boolean): Body | undefined {
  const values = valuesOfFirst(first);
  if (!values) return undefined;
  const body: Body = {
    lines: [first],
    records: [first],
    columns: withColumnsOf(values, []),
    box: first.box,
    em: first.size,
    hasLabels: values.length < first.phrases.length,
    hasCommentary,
    lastLabelStart: (first.phrases.at(-values.length - 1) ?? first).box.left,
    valuesStart: values[0].box.left,
  };
  let titles: Row[] = [];
  for (const whole of below) {
    const gap = gapBetween(whole, titles.at(-1) ?? body.lines.at(-1)!, body.em);
    if (!hasCommentary && gap > MAX_GAP[body.columns.length > 1 ? "several" : "oneColumn"]) break;
    const line = withoutSideText(whole, body);
    if (!line) continue;
    const role = roleOf(line, body, { titles, gap: hasCommentary ? Math.min(gap, ROW_GAP) : gap });
    if (role === "other") break;
    if (role === "record") {
      addRecord(body, line, titles);
      titles = [];
    } else if (titles.push(line) > MAX_TITLES) break;
  }
  return body;
}

/** Whether values are mostly amounts. Dates, such as a loan's start and end, count neither way. */
export function areAmounts(values: Phrase[], least = MOST): boolean {
  return fraction(values.filter((value) => !isPeriod(value)), isAmount) >= least;
}

/** With no columns to go by, the values start at the first amount after the label, which may have a number before it. */
function valuesOfFirst({ phrases }: Row): Phrase[] | undefined {
  if (phrases.length < 2) return undefined;
  const label = phrases.slice(0, 2).findIndex((phrase) => countWords(phrase.text) > 0 && !isAmount(phrase));
  const start = phrases.findIndex((phrase, index) => index > label && isAmount(phrase));
  const values = phrases.slice(start);
  return start >= 0 && areAmounts(values) && !values.some(isProse) && !areYears(values) ? values : undefined;
}

/** Headings such as "2031 | 2030 | 1-3" have more years than amounts. */
function areYears(values: Phrase[]): boolean {
  return fraction(values, isPeriod) > MOST;
}

function addRecord(body: Body, record: Row, titles: Row[]): void {
  const { label, values } = partsOf(record, body);
  body.lines.push(...titles, record);
  body.records.push(record);
  body.hasLabels ||= label.length > 0;
  body.valuesStart = Math.min(body.valuesStart, values[0].box.left);
  body.columns = withColumnsOf(values, body.columns);
  body.box = union(body.box, boxAround([...titles, record]));
}

function roleOf(line: Row, body: Body, before: Before): Role {
  // A name that stands beside several rows and their comment may be in larger type.
  const isName = body.hasCommentary && line.box.right < body.columns[0].left;
  if (isForeign(line, isName ? line.size : body.em)) return "other";
  if (runsAcross(line, body)) {
    const longTitles = before.titles.filter((title) => runsAcross(title, body));
    return endsSentence(line) || longTitles.length >= MAX_LONG_TITLES ? "other" : "title";
  }
  const { values } = partsOf(line, body);
  if (values.length === 0) return endsSentence(line) && before.gap > WRAP_GAP ? "other" : "title";
  if (areAmounts(values) && !areYears(values)) return fitsColumns(line, body, before.gap) ? "record" : "other";
  return roleOfWords(line, body, before);
}

function fitsColumns(line: Row, body: Body, gap: number): boolean {
  const { label, values } = partsOf(line, body);
  if (line.phrases.length === 1 && gap > ROW_GAP && PAGE_NUMBER.test(values[0].text)) return false;
  const under = values.map((value) => columnsUnder(digitsBox(value), body.columns).length);
  const aligned = fraction(under, (count) => count === 1);
  if (gap > MAX_GAP.oneColumn) return aligned === 1 && values.length > 1;
  if (aligned >= MOST) return true;
  // The rows so far may have left these columns empty, or have had only a centred dash in them.
  const columns = columnsOfValues(body.records.map((record) => partsOf(record, body).values), [], body.em);
  return values.every((value) => columnsUnder(digitsBox(value), columns).length <= 1) &&
    (gap <= ROW_GAP || label.length > 0 && body.records.length === 1);
}

/** Words among the values are a centred title, a row such as "Term | 5 years", or the headings of the next table. */
function roleOfWords(line: Row, body: Body, { titles, gap }: Before): Role {
  const { label, values } = partsOf(line, body);
  const keepsToColumns = values.every((value) => columnsUnder(digitsBox(value), body.columns).length === 1);
  if (line.phrases.length === 1) {
    const headsColumn = body.columns.length <= 2 && keepsToColumns && gap > WRAP_GAP && !isBracketed(values[0]);
    return headsColumn ? "other" : "title";
  }
  const followsHeading = titles.some((title) => partsOf(title, body).values.length > 0);
  const isMeasured = label.length > 0 && values.every(({ text, bold }) => MEASURE.test(text) && !bold);
  if (isMeasured && keepsToColumns && gap <= MAX_GAP.oneColumn) return "record";
  if (followsHeading || gap > ROW_GAP || !keepsToColumns) return "other";
  if (values.some(isAmount)) return "record";
  if (label.length === 0) return "other";
  const turnsBold = values.every(({ bold }) => bold) && !body.records.at(-1)!.phrases.at(-1)!.bold;
  if (turnsBold || values.every(isPeriod)) return titles.length > 0 || gap > WRAP_GAP ? "other" : "record";
  return values.length < body.columns.length * MOST ? "title" : "record";
}

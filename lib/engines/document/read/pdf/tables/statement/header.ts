// Finds the lines of headings above a statement's body.
import { centreX, centreY, overlapX, width } from "#base/box.ts";
import { isProse } from "../../text/gutters.ts";
import type { Rule } from "../../text/marks.ts";
import { countWords } from "../../text/patterns.ts";
import type { Phrase, Row } from "../../text/phrases.ts";
import { isPeriod, isSum } from "../figures.ts";
import { isRowOfWords } from "../first_row.ts";
import type { Body } from "./body.ts";
import { columnsUnder } from "./columns.ts";
import { endsSentence, gapBetween, isForeign, partsOf, runsAcross, withoutSideText, WRAP_GAP } from "./lines.ts";

/** The lines above a body that belong to its table, each list from the top. */
export interface Top {
  header: Row[];
  /** Titles of sections, and rows of words, between the header and the first row of amounts. */
  lead: Row[];
}

/** In ems: the widest gap under the line that names the columns, and between the lines above that. */
const GAP_UNDER_HEADINGS = { years: 6, other: 4.2 };
const GAP_IN_HEADER = 1.6;
/** How many titles of sections, and lines of a long first label, may stand under the header. */
const MAX_LEAD = 7;
/** A longer line with a colon is a sentence that introduces the table. */
const SECTION_WORDS = 4;
/** No header has more lines. */
const MAX_HEADER_LINES = 12;
/** In ems: how far to the left of its narrow amounts a heading may end. */
const HEADING_OFFSET = 3;
/** In ems: a title whose middle is this close to the table's is centred on the whole of it. */
const CENTRED = 1.5;
/** In ems: a heading's own rule is no further below it. */
const RULE_DEPTH = 1.1;
/** A rule that is longer than this fraction of the table's width runs under all of it. */
const FULL_RULE = 0.9;
/** Small print is common in headings, down to this fraction of the body's size. */
const SMALLEST_HEADING = 0.55;

/** Climbs from a body through the lines above it, which are given from the nearest. */
export function topOf(body: Body, above: Iterable<Row>, rules: Rule[]): Top {
  const [header, lead]: Row[][] = [[], []];
  let last = body.lines[0];
  for (const whole of above) {
    const namesColumns = header.some(({ phrases }) => phrases.length > 1) ||
      header.length > 0 && whole.phrases.length === 1;
    const endsInYears = whole.phrases.length > 1 && whole.phrases.slice(-2).every(isPeriod);
    const widest = namesColumns ? GAP_IN_HEADER : GAP_UNDER_HEADINGS[endsInYears ? "years" : "other"];
    if (gapBetween(whole, last, body.em) > widest) break;
    const line = withoutSideText(whole, body);
    if (!line) continue;
    const isSmall = line.size < body.em && line.size > SMALLEST_HEADING * body.em;
    if (isForeign(line, isSmall ? line.size : body.em) || header.length >= MAX_HEADER_LINES) break;
    if (header.length > 0 && line.phrases.length === 1 && isUnderlinedInFull(line, last, body, rules)) break;
    if (hasHeadings(line, body, rules)) header.unshift(line);
    else if (header.length === 0) {
      if (lead.unshift(line) > MAX_LEAD || lead.filter((each) => runsAcross(each, body)).length > 1) break;
    } else if (isStubHeading(line, last, body)) header.unshift(line);
    else break;
    last = line;
  }
  // A line that has only the labels' heading is in the header if it is beside or below other headings.
  while (header.length > 0 && !hasHeadings(header[0], body, rules) && gapBetween(header[0], header[1], body.em) >= 0) {
    header.shift();
  }
  if (header.length > 0) return withoutRowsOfWords({ header, lead }, body, rules);
  return { header, lead: lead.slice(-1).filter((line) => isSectionTitle(line, body)) };
}

/** The drawn rule just under a heading, unless it runs under the whole table. */
export function ruleUnder({ box, size }: Phrase, rules: Rule[], tableWidth: number): Rule | undefined {
  return rules.find((rule) =>
    !rule.faint && rule.box.top > centreY(box) && rule.box.top < box.bottom + RULE_DEPTH * size &&
    rule.box.left < centreX(box) && rule.box.right > centreX(box) && width(rule.box) < FULL_RULE * tableWidth
  );
}

/** Whether a phrase of the header heads values, and not the labels. */
export function standsOverValues(
  { box }: Phrase,
  { box: table, columns: [first], em, hasLabels, valuesStart }: Body,
): boolean {
  if (!hasLabels) return box.right > table.left;
  return box.right > Math.min(first.left - HEADING_OFFSET * em, valuesStart) && box.left > table.left + em &&
    centreX(box) > (table.left + valuesStart) / 2;
}

function hasHeadings(line: Row, body: Body, rules: Rule[]): boolean {
  if (runsAcross(line, body) || line.phrases.length === 1 && endsSentence(line)) return false;
  const { box, columns, em } = body;
  const last = line.phrases.at(-1)!;
  if (!standsOverValues(last, body) || line.phrases.length === 1 && isSum(last)) return false;
  if (line.phrases.length > 1) return true;
  if (ruleUnder(last, rules, width(box))) return true;
  const isTitle = Math.abs(centreX(last.box) - centreX(box)) < CENTRED * em &&
    (columnsUnder(last.box, columns).length !== 1 || isProse(last));
  return !isTitle;
}

/** A single line over the rule that starts a table is its title. */
function isUnderlinedInFull(line: Row, below: Row, body: Body, rules: Rule[]): boolean {
  return below.phrases.length > 1 &&
    rulesBetween(line, below, rules).some(({ box }) => overlapX(box, body.box) > FULL_RULE * width(body.box));
}

function rulesBetween(upper: Row, lower: Row, rules: Rule[]): Rule[] {
  return rules.filter(({ box, faint }) => !faint && box.top > centreY(upper.box) && box.top < centreY(lower.box));
}

/** With no header above it, a short, close line is a section's title if it has a colon or looks like the later titles. */
function isSectionTitle(line: Row, body: Body): boolean {
  const [{ text, box, bold }, ...others] = line.phrases;
  const isAlike = (other: Row): boolean =>
    !body.records.includes(other) && other.size === line.size && other.phrases[0].bold === bold &&
    Math.abs(other.box.left - box.left) < 1 && box.left < body.lines[0].box.left - 1;
  return others.length === 0 && (text.endsWith(":") || body.lines.some(isAlike)) && countWords(text) <= SECTION_WORDS &&
    gapBetween(line, body.lines[0], body.em) < WRAP_GAP;
}

function isStubHeading(line: Row, below: Row, body: Body): boolean {
  return line.box.right < body.columns[0].left && gapBetween(line, below, body.em) < WRAP_GAP;
}

/** Rows such as "Term | 5 years" look like headings, but have labels. They stand under the header's rule, if it has one. */
function withoutRowsOfWords({ header, lead }: Top, body: Body, rules: Rule[]): Top {
  const isRuled = (upper: Row, lower: Row): boolean =>
    rulesBetween(upper, lower, rules).some(({ box }) => overlapX(box, body.columns.at(-1)!) > 0);
  const end = header.findLastIndex((line, index) => index > 0 && isRuled(header[index - 1], line));
  if (isRuled(header.at(-1)!, body.lines[0])) return { header, lead };
  if (end < 0) {
    const last = header.findLastIndex((line, at) => !isRowOfWords(line, header.slice(0, at), body.lines[0]));
    return { header: header.slice(0, last + 1), lead: [...header.slice(last + 1), ...lead] };
  }
  const isRow = (line: Row): boolean => {
    const { label: [label], values } = partsOf(line, body);
    if (!label || standsOverValues(label, body)) return false;
    return values.length === 0 || !label.text.startsWith("(") && !values.every(isPeriod);
  };
  const rows = header.slice(end);
  return rows.every(isRow) ? { header: header.slice(0, end), lead: [...rows, ...lead] } : { header, lead };
}

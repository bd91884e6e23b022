// Follows the body of a statement down the page. Its columns of amounts hold it together, whatever is drawn around it.
import { type Box, boxAround, overlapX, overlapY, union } from "#base/box.ts";
import { fraction } from "#base/statistics.ts";
import { isProse } from "../../text/gutters.ts";
import { CAPTION, countWords, NOTE } from "../../text/patterns.ts";
import { type Phrase, type Row, rowOf } from "../../text/phrases.ts";
import { isAmount, isPeriod } from "../figures.ts";
import { columnsUnder, digitsBox, withColumnsOf } from "./columns.ts";

/** The lines from a statement's first row of values to its last. */
export interface Body {
  lines: Row[];
  /** Those of the lines that have values. */
  records: Row[];
  /** Where the values stand, from left to right. The labels are on their left. */
  columns: Box[];
  box: Box;
  em: number;
  hasLabels: boolean;
}

/** A line, parted into what is in the column of labels and what is to its right. */
export interface Parts {
  label: Phrase[];
  values: Phrase[];
}

/** What a line is to the statement above it. A title is kept only if a record follows. */
type Role = "record" | "title" | "long title" | "other";

/** At least this fraction of a record's values are amounts. */
const AMOUNTS = 0.5;
/** In ems: the widest gap between two lines, which has room for two blank rows. */
const MAX_GAP = 3.6;
/** In ems: a wider gap is more than the padding of a row. */
const ROW_GAP = 1;
/** A line whose size differs by more than this fraction is a title of the page or a footnote. */
const SIZE_TOLERANCE = 0.3;
/** How many lines may stand between two records: titles of sections, and labels that wrap. */
const MAX_TITLES = 8;
/** In ems: how far a label may reach into the first column of values, or a value start before it. */
const COLUMN_SLACK = 0.5;
/** In ems: text that is this far to the side of a statement is in another column of the page. */
const SIDE_GAP = 2;
/** A sentence has at least this many words. A shorter text with a stop is an abbreviation. */
const SENTENCE_WORDS = 5;

/** The body that starts with this line, if it is a row of amounts. `below` has the lines after it. */
export function bodyFrom(first: Row, below: Iterable<Row>): Body | undefined {
  const label = first.phrases.slice(0, 2).findIndex((phrase) => countWords(phrase.text) > 0 && !isAmount(phrase));
  const start = first.phrases.findIndex((phrase, index) => index > label && isAmount(phrase));
  const values = first.phrases.slice(start);
  if (first.phrases.length < 2 || start < 0 || fraction(values, isAmount) < AMOUNTS || values.some(isProse)) {
    return undefined;
  }
  const body = {
    lines: [first],
    records: [first],
    columns: withColumnsOf(values, []),
    box: first.box,
    em: first.size,
    hasLabels: start > 0,
  };
  let titles: Row[] = [];
  let hasLongTitle = false;
  for (const whole of below) {
    const last = titles.at(-1) ?? body.lines.at(-1)!;
    if (gapBetween(whole, last) > MAX_GAP * body.em) break;
    const line = withoutSideText(whole, body);
    if (!line) continue;
    const role = roleOf(line, { body, titles });
    if (role === "other" || role === "long title" && hasLongTitle) break;
    if (role === "record") {
      body.lines.push(...titles, line);
      body.records.push(line);
      body.hasLabels ||= partsOf(line, body).label.length > 0;
      body.columns = withColumnsOf(partsOf(line, body).values, body.columns);
      body.box = union(body.box, boxAround([...titles, line]));
      [titles, hasLongTitle] = [[], false];
    } else {
      hasLongTitle ||= role === "long title";
      if (titles.push(line) > MAX_TITLES) break;
    }
  }
  return body;
}

/** Parts a line where the columns of values begin. */
export function partsOf({ phrases }: Row, { columns: [first], em }: Pick<Body, "columns" | "em">): Parts {
  const isLabel = (phrase: Phrase, index: number): boolean => {
    if (index > 0 && isAmount(phrase)) return false;
    const box = isAmount(phrase) ? digitsBox(phrase) : phrase.box;
    const isBefore = box.right < first.left;
    return isBefore ||
      index === 0 && !isAmount(phrase) && box.left < first.left - (box.right - first.left) - em * COLUMN_SLACK;
  };
  const count = phrases.findIndex((phrase, index) => !isLabel(phrase, index));
  return count < 0 ? { label: phrases, values: [] } : { label: phrases.slice(0, count), values: phrases.slice(count) };
}

/** The white space between two lines, in points. */
export function gapBetween(a: Row, b: Row): number {
  return -overlapY(a.box, b.box);
}

/** A line without the running text that stands beside a statement. Undefined if it has nothing else. */
export function withoutSideText(line: Row, { box, em }: Body): Row | undefined {
  const isAside = (phrase: Phrase): boolean => overlapX(phrase.box, box) < -SIDE_GAP * em;
  const kept = line.phrases.filter((phrase) => !isAside(phrase) || !isProse(phrase));
  const reachesLabels = box.left < line.box.right && line.box.left < box.right;
  if (kept.length === 0 || !reachesLabels && line.box.left > box.right && kept.every(isAside)) return undefined;
  return kept.length === line.phrases.length ? line : rowOf(kept);
}

/** Whether a line ends any table: it is a caption, a note, or in another size. */
export function isForeign({ phrases: [{ text }], size }: Row, em: number): boolean {
  return CAPTION.test(text) || NOTE.test(text) || Math.abs(size - em) > SIZE_TOLERANCE * em;
}

/** Whether a line is one phrase that starts among the labels and runs over the values, as prose does. */
export function runsAcross({ phrases, box }: Row, { columns: [first], box: table, em }: Body): boolean {
  return phrases.length <= 2 &&
    phrases.some((phrase) =>
      phrase.box.left < (table.left + first.left) / 2 && phrase.box.right > first.left + COLUMN_SLACK * em
    ) && !isAmount(phrases.at(-1)!) && box.right > first.left;
}

function roleOf(line: Row, { body, titles }: { body: Body; titles: Row[] }): Role {
  if (isForeign(line, body.em)) return "other";
  const { label, values } = partsOf(line, body);
  const gap = gapBetween(line, titles.at(-1) ?? body.lines.at(-1)!) / body.em;
  if (runsAcross(line, body)) return endsSentence(line) ? "other" : "long title";
  if (values.length === 0) return endsSentence(line) && gap > ROW_GAP / 2 ? "other" : "title";
  const under = values.map((value) => columnsUnder(digitsBox(value), body.columns).length);
  if (fraction(values, isAmount) >= AMOUNTS) {
    const isAligned = fraction(under, (count) => count === 1) >= AMOUNTS;
    const isPageNumber = line.phrases.length === 1 && gap > ROW_GAP && /^[-– ]*\d+[-– ]*$/.test(values[0].text);
    const fillsEmptyColumns = gap <= ROW_GAP && under.every((count) => count <= 1);
    const fits = isAligned || fillsEmptyColumns ||
      label.length > 0 && body.records.length === 1 && !under.some((count) => count > 1);
    return fits && !isPageNumber ? "record" : "other";
  }
  // Words among the values: the headings of the next table, a centred title, or a row such as "Term | 5 years".
  if (label.length === 0 && values.length === 1) {
    const headsColumn = body.columns.length <= 2 && under[0] === 1 && gap > ROW_GAP / 2;
    return headsColumn ? "other" : "title";
  }
  const followsHeading = titles.some((title) => partsOf(title, body).values.length > 0);
  const looksLikeHeadings = values.every(isPeriod) ||
    values.every(({ bold }) => bold) && !body.records.at(-1)!.phrases.at(-1)!.bold;
  if (followsHeading || gap > ROW_GAP || under.some((count) => count !== 1)) return "other";
  if (values.some(isAmount)) return "record";
  if (label.length > 0 && values.length < body.columns.length / 2 && !looksLikeHeadings) return "title";
  return label.length > 0 && !(looksLikeHeadings && (titles.length > 0 || gap > ROW_GAP / 2)) ? "record" : "other";
}

/** Whether a line is the end of a sentence, or one that introduces a table, and no title of a section. */
export function endsSentence({ phrases }: Row): boolean {
  const { text } = phrases.at(-1)!;
  return countWords(text) >= SENTENCE_WORDS && /(\p{Ll}{3}\.|\b(follow(s|ing)|below)\b.*:)$/u.test(text);
}

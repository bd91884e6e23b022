// Works out which columns each of a statement's headings stands over.
import { type Box, boxAround, centreX, centreY, overlapX, union, width } from "#base/box.ts";
import { maxBy } from "#base/lists.ts";
import type { Rule } from "../../text/marks.ts";
import type { Phrase } from "../../text/phrases.ts";
import { cutPhrase } from "../cell_lines.ts";
import { YEAR } from "../figures.ts";
import { columnsUnder, nearestColumn } from "./columns.ts";
import { ruleUnder } from "./header.ts";

/** A heading over the columns of values from `first` to `last`, in a row of the header counted from the top. */
export interface Heading {
  phrases: Phrase[];
  first: number;
  last: number;
  row: number;
}

type Span = Pick<Heading, "first" | "last">;

/** What is known of the table under a line of headings. */
export interface Frame {
  box: Box;
  columns: Box[];
  rules: Rule[];
}

/** In ems: a wider space between two words, over the gap between two columns, separates two headings. */
const WIDE_SPACE = 0.42;
/** In ems: how far a heading that is set in its column may be from its amounts, and how much that varies by column. */
const FLUSH = { most: 0.7, spread: 0.36 };
/** In ems: a wrapped heading's lines share their left edge, their middle or their right edge this closely. */
const ALIGNED = 0.6;
/** In ems: how much further off centre a group's heading may be for each more column that it takes. */
const SPREAD_BONUS = 0.5;
/** A heading that is wider than its column grazes the next, by less than this fraction. */
const GRAZE = 0.25;
/** A heading that is not flush with its rule is off its middle by less than this fraction of the rule's length. */
const OFF_CENTRE = 0.15;

/** A note on the scale of the amounts, such as "(in thousands)". */
const UNITS = /\b(in|of) (thousands|millions|billions)\b|^\(?[$€£]?\s?(['’]?000s?|m|bn|millions|thousands)\)?$/i;
/** The start of a date whose years head the columns, such as "Year ended December 31,". */
const DATE_START = /(\d,|\b(ended|ending))$/i;

/** Splits the headings of narrow columns, which stand so close that they were taken for one phrase. */
export function partedHeadings(lines: Phrase[][], { columns }: Frame): Phrase[][] {
  const spans = (phrase: Phrase): boolean => columnsUnder(phrase.box, columns).length > 1;
  // Higher up, a group's heading may fit the columns by chance.
  const areNarrow = (lines.at(-1) ?? []).some((phrase) => spans(phrase) && fitsColumns(phrase, columns));
  const parted = (phrase: Phrase): Phrase[] => {
    if (!spans(phrase)) return [phrase];
    const isSetByColumn = areNarrow && fitsColumns(phrase, columns);
    const [{ text: opening }] = phrase.words;
    return cutPhrase(
      phrase,
      (word, before) =>
        nearestColumn(word.box, columns) !== nearestColumn(before.box, columns) &&
        (word.box.left - before.box.right > WIDE_SPACE * word.size || word.text === opening ||
          YEAR.test(word.text) && YEAR.test(before.text) || isSetByColumn),
    );
  };
  return lines.map((phrases) => phrases.flatMap(parted));
}

/** Whether the words over each column are flush right with it, or centred on it, and so were set column by column. */
function fitsColumns({ words, size }: Phrase, columns: Box[]): boolean {
  const pieces = [...Map.groupBy(words, ({ box }) => nearestColumn(box, columns))];
  return [({ right }: Box) => right, centreX].some((edgeOf) => {
    const offsets = pieces.map(([column, own]) => (edgeOf(boxAround(own)) - edgeOf(columns[column])) / size);
    return offsets.every((offset) => Math.abs(offset) < FLUSH.most && Math.abs(offset - offsets[0]) < FLUSH.spread);
  });
}

/** Whether a line gives the units of all the amounts, and so is better said once than over each column. */
export function isUnitsNote([phrase, ...others]: Phrase[], { columns, box }: Frame): boolean {
  const values = union(columns[0], columns.at(-1)!);
  const isCentredOn = (area: Box): boolean =>
    Math.abs(centreX(phrase.box) - centreX(area)) < OFF_CENTRE * width(values) + phrase.size;
  return others.length === 0 && columns.length > 1 && UNITS.test(phrase.text) &&
    (isCentredOn(values) || isCentredOn(box));
}

/** The headings in some lines. The lines of a wrapped heading are one, and a group's heading is in a row above. */
export function headingsOf(lines: Phrase[][], frame: Frame): Heading[] {
  const headings: Heading[] = [];
  // From the bottom, since the lowest headings show how wide the columns are.
  const columns = [...frame.columns];
  for (const line of lines.toReversed()) {
    const spans = spansOf(line, { ...frame, columns }, headings);
    line.forEach((phrase, index) => {
      const { first, last } = spans[index];
      const next = headings.findLast((other) => meet(other, spans[index]));
      if (next?.first === first && next.last === last) next.phrases.unshift(phrase);
      else headings.push({ phrases: [phrase], first, last, row: 0 });
      if (first === last && columnsUnder(phrase.box, columns).every((column) => column === first)) {
        columns[first] = union(columns[first], phrase.box);
      }
    });
  }
  shareHeadings(headings, frame.columns);
  const placed: Heading[] = [];
  for (const heading of headings.reverse()) {
    const over = placed.filter((other) => meet(other, heading));
    placed.push({ ...heading, row: Math.max(-1, ...over.map(({ row }) => row)) + 1 });
  }
  return placed;
}

/** A column with no heading shares its neighbour's if that is set between them, as over an amount and its percentage. */
function shareHeadings(fromBottom: Heading[], columns: Box[]): void {
  const lowest = fromBottom.filter((heading, index) =>
    !fromBottom.slice(0, index).some((other) => meet(other, heading))
  );
  for (const heading of lowest) {
    const wider = { first: heading.first, last: heading.last + 1 };
    if (!columns[wider.last] || lowest.some((other) => other !== heading && meet(other, wider))) continue;
    const staysInGroup = fromBottom.every((other) =>
      other === heading || !meet(other, heading) || other.last >= wider.last
    );
    if (staysInGroup && boxAround(heading.phrases).right > columns[heading.last].right + heading.phrases[0].size / 2) {
      heading.last++;
    }
  }
}

/** Whether two headings share a column. */
export function meet(a: Span, b: Span): boolean {
  return a.first <= b.last && a.last >= b.first;
}

/** The columns that each phrase of a line heads. No two take the same column, unless both lie only over that. */
function spansOf(line: Phrase[], frame: Frame, below: Heading[]): Span[] {
  const { columns } = frame;
  const covered = line.map(({ box }) => coveredSpan(box, columns));
  const spansWith = (bonus: number): Span[] => {
    const spans: Span[] = [];
    line.forEach((phrase, index) => {
      const own = covered[index];
      const room = { first: (spans.at(-1)?.last ?? -1) + 1, last: (covered[index + 1]?.first ?? columns.length) - 1 };
      const isGroup = below.some((heading) => meet(heading, own)) ||
        (line.length === 1 || UNITS.test(phrase.text)) && isRuledOver(phrase, frame);
      const span = yearsSpan(line, own, below) ?? ruledSpan(phrase, line, frame) ?? wrappedSpan(phrase, below, frame) ??
        (isGroup ? centredSpan(phrase, { own, reach: room, columns, bonus }) : own);
      const first = Math.min(Math.max(span.first, room.first), span.last);
      spans.push({ first, last: Math.max(Math.min(span.last, room.last), first) });
    });
    return spans;
  };
  // A heading is as well centred on two columns as on four. Groups that share out the columns to the last one are wide.
  const wide = spansWith(SPREAD_BONUS);
  const isEven = wide.every(({ first, last }) => last - first === wide[0].last - wide[0].first);
  return isEven || wide.at(-1)!.last === columns.length - 1 ? wide : spansWith(-SPREAD_BONUS);
}

/** The columns that a heading's own text lies over, or else the nearest. */
function coveredSpan(box: Box, columns: Box[]): Span {
  const covered = columnsUnder(box, columns)
    .filter((index) => overlapX(columns[index], box) > GRAZE * Math.min(width(columns[index]), width(box)));
  const nearest = nearestColumn(box, columns);
  return { first: covered[0] ?? nearest, last: covered.at(-1) ?? nearest };
}

/** Whether a rule separates a heading from those above it, so that it is not the last line of one of them. */
function isRuledOver({ box, size }: Phrase, { rules }: Frame): boolean {
  return rules.some((rule) =>
    !rule.faint && rule.box.top < centreY(box) && rule.box.top > box.top - size && overlapX(rule.box, box) > 0
  );
}

/** The start of a date, alone on its line, goes with each of the years below it, however it is aligned. */
function yearsSpan([{ text }, ...others]: Phrase[], own: Span, below: Heading[]): Span | undefined {
  if (others.length > 0 || !DATE_START.test(text)) return undefined;
  const isYear = (column: number): boolean =>
    YEAR.test(below.findLast((heading) => meet(heading, { first: column, last: column }))?.phrases[0].text ?? "");
  if (!isYear(own.first) || !isYear(own.last)) return undefined;
  let { first, last } = own;
  while (isYear(first - 1)) first--;
  while (isYear(last + 1)) last++;
  return { first, last };
}

/** The columns over which a heading's own rule runs. */
function ruledSpan(phrase: Phrase, line: Phrase[], { rules, columns, box: table }: Frame): Span | undefined {
  const rule = ruleUnder(phrase, rules, width(table))?.box;
  const isOver = (box: Box): boolean => rule !== undefined && overlapX(box, rule) > width(box) / 2;
  if (!rule || line.some((other) => other !== phrase && isOver(other.box))) return undefined;
  if (misalignment(phrase.box, rule) > Math.max(OFF_CENTRE * width(rule), phrase.size)) return undefined;
  const under = [...columns.keys()].filter((index) => isOver(columns[index]));
  return under.length > 0 ? { first: under[0], last: under.at(-1)! } : undefined;
}

/** The columns of the heading that a phrase is an upper line of: it lines up with it, and no rule separates them. */
function wrappedSpan({ box, size }: Phrase, below: Heading[], { rules, columns }: Frame): Span | undefined {
  const next = below.findLast(({ phrases: [top] }) => overlapX(top.box, box) > 0);
  if (!next || columnsUnder(box, columns).some((index) => index < next.first || index > next.last)) return undefined;
  const lower = next.phrases[0].box;
  const isParted = rules.some((rule) =>
    rule.box.top > centreY(box) && rule.box.top < centreY(lower) && overlapX(rule.box, box) > 0
  );
  return misalignment(box, lower) < ALIGNED * size && !isParted && lower.top - box.bottom < size ? next : undefined;
}

/** How far two boxes are from sharing their left edge, their middle or their right edge. */
function misalignment(a: Box, b: Box): number {
  return Math.min(...[a.left - b.left, centreX(a) - centreX(b), a.right - b.right].map(Math.abs));
}

/** The run of columns within reach that a heading is centred on. A bonus favours wide runs. */
function centredSpan(
  { box, size }: Phrase,
  { own, reach, columns, bonus }: { own: Span; reach: Span; columns: Box[]; bonus: number },
): Span {
  const choices: Span[] = [];
  for (let first = Math.min(reach.first, own.first); first <= own.first; first++) {
    for (let last = own.last; last <= Math.max(reach.last, own.last); last++) choices.push({ first, last });
  }
  const offCentre = ({ first, last }: Span): number =>
    Math.abs(centreX(union(columns[first], columns[last])) - centreX(box));
  return maxBy(choices, (span) => (span.last - span.first) * bonus * size - offCentre(span)) ?? own;
}

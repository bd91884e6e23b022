// Works out which columns each of a statement's headings stands over.
import { type Box, boxAround, centreX, centreY, overlapX, union, width } from "#base/box.ts";
import { maxBy } from "#base/lists.ts";
import type { Rule } from "../../text/marks.ts";
import type { Phrase, Row } from "../../text/phrases.ts";
import { cutPhrase } from "../cell_lines.ts";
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

/** What is known of the table under the headings. */
export interface Frame {
  box: Box;
  columns: Box[];
  rules: Rule[];
}

/** In ems: a wider space between two words, over the gap between two columns, parts two headings. */
const WIDE_SPACE = 0.42;
/** In ems: a wrapped heading's lines share their left edge, their middle or their right edge this closely. */
const ALIGNED = 0.6;
/** In ems: how much further off centre a heading may be for each more column that it takes. */
const SPREAD_BONUS = 0.5;

/** Parts the headings of narrow columns, which stand so close that they were taken for one phrase. */
export function partedHeadings(phrases: Phrase[], frame: Frame): Phrase[] {
  const { columns, rules, box } = frame;
  return phrases.flatMap((phrase) => {
    if (columnsUnder(phrase.box, columns).length < 2) return [phrase];
    return cutPhrase(phrase, (word, before) => {
      if (nearestColumn(word.box, columns) === nearestColumn(before.box, columns)) return false;
      if (word.box.left - before.box.right > WIDE_SPACE * word.size) return true;
      const [left, right] = [before, word].map((each) => ruleUnder({ ...phrase, box: each.box }, rules, width(box)));
      return left !== undefined && right !== undefined && left !== right &&
        Math.abs(left.box.top - right.box.top) < 1 &&
        columnsUnder(left.box, columns).length > 0 && phrase.words.filter(({ text }) => text === word.text).length > 1;
    });
  });
}

/** The headings in some lines. The lines of a wrapped heading are one, and a group's heading is in a row above. */
export function headingsOf(lines: Row[], frame: Frame): Heading[] {
  const headings: Heading[] = [];
  // From the bottom, since the lowest headings show how wide the columns are.
  const extents = [...frame.columns];
  for (const line of lines.toReversed()) {
    const below = [...headings];
    const spans = spansOf(line.phrases, { ...frame, columns: extents }, below);
    line.phrases.forEach((phrase, index) => {
      const { first, last } = spans[index];
      const next = headings.findLast((other) => other.first <= last && other.last >= first);
      if (next?.first === first && next.last === last) next.phrases.unshift(phrase);
      else headings.push({ phrases: [phrase], first, last, row: 0 });
      if (first === last && columnsUnder(phrase.box, extents).every((column) => column === first)) {
        extents[first] = union(extents[first], phrase.box);
      }
    });
  }
  const placed: Heading[] = [];
  for (const heading of headings.reverse()) {
    const over = placed.filter(({ first, last }) => first <= heading.last && last >= heading.first);
    placed.push({ ...heading, row: Math.max(-1, ...over.map(({ row }) => row)) + 1 });
  }
  return placed;
}

/** The columns that each phrase of a line heads. No two take the same column, unless both lie only over that. */
function spansOf(phrases: Phrase[], frame: Frame, below: Heading[]): Span[] {
  const { columns } = frame;
  const own = phrases.map(({ box }): Span => {
    const under = columnsUnder(box, columns);
    const nearest = nearestColumn(box, columns);
    // A heading that is wider than its column grazes the next.
    const covered = under.filter((index) =>
      overlapX(columns[index], box) > Math.min(width(columns[index]), width(box)) / 4
    );
    return { first: covered[0] ?? nearest, last: covered.at(-1) ?? nearest };
  });
  const spans: Span[] = [];
  phrases.forEach((phrase, index) => {
    const room = { first: (spans.at(-1)?.last ?? -1) + 1, last: (own[index + 1]?.first ?? columns.length) - 1 };
    const span = ruledSpan(phrase, phrases, frame) ??
      (isWrapped(phrase, below, frame) ??
        centredSpan(phrase, { own: own[index], room, columns, isLowest: below.length === 0 }));
    const first = Math.min(Math.max(span.first, room.first), span.last);
    spans.push({ first, last: Math.max(Math.min(span.last, room.last), first) });
  });
  return spans;
}

/** The columns over which a heading's own rule runs. */
function ruledSpan(phrase: Phrase, line: Phrase[], { rules, columns, box }: Frame): Span | undefined {
  const rule = ruleUnder(phrase, rules, width(box));
  if (!rule || line.some((other) => other !== phrase && overlapX(other.box, rule.box) > width(other.box) / 2)) {
    return undefined;
  }
  const under = columnsUnder(rule.box, columns).filter((index) =>
    overlapX(columns[index], rule.box) > width(columns[index]) / 2
  );
  return under.length > 0 ? { first: under[0], last: under.at(-1)! } : undefined;
}

/** The columns of the heading that a phrase is an upper line of: it lines up with it, and no rule parts them. */
function isWrapped({ box, size }: Phrase, below: Heading[], { rules, columns }: Frame): Span | undefined {
  const next = below.findLast(({ phrases: [top] }) => overlapX(top.box, box) > 0);
  if (!next || columnsUnder(box, columns).some((index) => index < next.first || index > next.last)) return undefined;
  const lower = next.phrases[0].box;
  const offset = Math.min(
    ...[box.left - lower.left, box.right - lower.right, centreX(box) - centreX(lower)].map(Math.abs),
  );
  const isParted = rules.some((rule) =>
    rule.box.top > centreY(box) && rule.box.top < centreY(lower) && overlapX(rule.box, box) > 0
  );
  return offset < ALIGNED * size && !isParted && lower.top - box.bottom < size ? next : undefined;
}

/** The widest run of free columns that a heading is centred on. */
function centredSpan(
  { box, size }: Phrase,
  { own, room, columns, isLowest }: { own: Span; room: Span; columns: Box[]; isLowest: boolean },
): Span {
  if (
    isLowest && own.first === own.last && room.first >= own.first - 1 && room.last <= own.last + 1 &&
    overlapX(box, columns[own.first]) > 0
  ) return own;
  const choices: Span[] = [];
  for (let first = Math.min(room.first, own.first); first <= own.first; first++) {
    for (let last = own.last; last <= Math.max(room.last, own.last); last++) choices.push({ first, last });
  }
  const offCentre = ({ first, last }: Span): number =>
    Math.abs(centreX(boxAround([{ box: columns[first] }, { box: columns[last] }])) - centreX(box));
  return maxBy(choices, (span) => (span.last - span.first) * SPREAD_BONUS * size - offCentre(span)) ?? own;
}

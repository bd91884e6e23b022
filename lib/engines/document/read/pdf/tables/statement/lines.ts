// What one line says about its place in a statement.
import { type Box, overlapX, overlapY } from "#base/box.ts";
import { isProse } from "../../text/gutters.ts";
import { CAPTION, countWords, NOTE } from "../../text/patterns.ts";
import { type Phrase, type Row, rowOf } from "../../text/phrases.ts";
import { isAmount } from "../figures.ts";
import { UNFINISHED } from "../line.ts";
import { digitsBox } from "./columns.ts";

/** Where a statement stands on its page. */
export interface Outline {
  box: Box;
  /** Where its values stand, from left to right. The labels are on their left. */
  columns: Box[];
  /** Where its last column of labels starts. An amount to the left of that is part of a label. */
  lastLabelStart: number;
  /** The size of its text. */
  em: number;
}

/** A line, parted into what is in the columns of labels and what is to their right. */
export interface Parts {
  label: Phrase[];
  values: Phrase[];
}

/** In ems: the lines of a wrapped label or heading are no further apart. */
export const WRAP_GAP = 0.55;
/** In ems: amounts that are centred beside a label of two lines overlap each line by more than this. */
export const CENTRED_OVERLAP = 0.2;

/** A line whose size differs by more than this fraction is a title of the page or a footnote. */
const SIZE_TOLERANCE = 0.3;
/** In ems: how far a label may reach into the first column of values and still leave room for one. */
const COLUMN_SLACK = 0.5;
/** In ems: text that is this far to the side of a statement is in another column of the page. */
const SIDE_GAP = 2;
/** A sentence has at least this many words. A shorter text with a stop ends in an abbreviation. */
const SENTENCE_WORDS = 5;

/** The raised mark that ends a label, such as "(a):". In a narrow column it may wrap to a line of its own. */
const NOTE_MARK = /^(\(\w{1,2}\),? ?)+:?$/;
const SENTENCE_END = /(\p{Ll}{3}\.|\b(follow(s|ing)|below)\b.*:)$/u;

/** Splits a line where the columns of values begin. A long label may run into columns that its row leaves empty. */
export function partsOf({ phrases }: Row, { columns: [first], lastLabelStart }: Outline): Parts {
  const isLabel = (phrase: Phrase, index: number): boolean => {
    if (isAmount(phrase)) return digitsBox(phrase).right < (index === 0 ? first.left : lastLabelStart);
    const { left, right } = phrase.box;
    return right < first.left || index === 0 && first.left - left > right - first.left + COLUMN_SLACK * phrase.size;
  };
  const count = phrases.findIndex((phrase, index) => !isLabel(phrase, index));
  return count < 0 ? { label: phrases, values: [] } : { label: phrases.slice(0, count), values: phrases.slice(count) };
}

/** The white space between two lines, in ems. */
export function gapBetween(a: { box: Box }, b: { box: Box }, em: number): number {
  return -overlapY(a.box, b.box) / em;
}

/** A line without the text of the page's other columns. Undefined if it has nothing else. */
export function withoutSideText(line: Row, { box, em }: Outline): Row | undefined {
  const isAside = (phrase: Phrase): boolean => overlapX(phrase.box, box) < -SIDE_GAP * em;
  const kept = line.phrases.filter((phrase) => !isAside(phrase) || !isProse(phrase));
  if (kept.length === 0 || line.box.left > box.right && kept.every(isAside)) return undefined;
  return kept.length === line.phrases.length ? line : rowOf(kept);
}

/** Whether a line ends any table: it is a caption, a note, or in another size. */
export function isForeign({ phrases: [{ text }, ...others], size }: Row, em: number): boolean {
  if (others.length === 0 && NOTE_MARK.test(text)) return false;
  return CAPTION.test(text) || NOTE.test(text) || Math.abs(size - em) > SIZE_TOLERANCE * em;
}

/** Whether a line starts among the labels and runs on over the values, as prose does. */
export function runsAcross({ phrases }: Row, { columns: [first], box: table, em }: Outline): boolean {
  const crosses = ({ box }: Phrase): boolean =>
    box.left < (table.left + first.left) / 2 && box.right > first.left + COLUMN_SLACK * em;
  return phrases.length <= 2 && phrases.some(crosses) && !isAmount(phrases.at(-1)!);
}

/** Whether a line is the end of a sentence, or of one that introduces a table, and so no title of a section. */
export function endsSentence({ phrases }: Row): boolean {
  const { text } = phrases.at(-1)!;
  return countWords(text) >= SENTENCE_WORDS && SENTENCE_END.test(text);
}

/** Whether a label starts as only the rest of another does. */
export function startsInLowerCase({ text }: Phrase): boolean {
  return /^\(?\p{Ll}{2}/u.test(text);
}

/** Whether a label reads as the rest of the one above it. */
export function readsOn(upper: Phrase, lower: Phrase): boolean {
  return !upper.text.endsWith(":") &&
    (UNFINISHED.test(upper.text) || startsInLowerCase(lower) && !startsInLowerCase(upper));
}

// Tells a table that starts with its data from one that starts with headings, where no rule shows which.
import { centreY, overlapY } from "#base/box.ts";
import { fraction, median } from "#base/statistics.ts";
import type { Phrase, Row } from "../text/phrases.ts";
import { isPeriod } from "./figures.ts";
import { isBracketed, type Line, UNFINISHED } from "./line.ts";
import type { Region } from "./region.ts";

/** A column is of one kind if this fraction of its cells are. */
const UNIFORM = 0.7;
/** In ems: headings in other type differ in size by more than this, and those set apart have this much more space. */
const DIFFERENT = { size: 0.08, gap: 0.35 };
/** Only this many lines under the first are compared with it. */
const SAMPLE = 20;

/** What values have and headings lack: a digit, an e-mail or web address, or the state of a check box. */
const VALUE = /\d|\S@\S|:\/\/|^\[[x ]\]|^(yes|no|true|false)$/i;
/** Words that name a column in English, German, French or Spanish, and are seldom values. */
const HEADING_WORD = new RegExp(
  "\\b(names?|title|type|kind|category|description|role|status|country|city|item|term|meaning|definition|examples?|" +
    "notes?|comments?|remarks?|date|location|owner|purpose|value|key|parameter|option|action|result|department|" +
    "beschreibung|bezeichnung|datum|ort|land|nom|pays|ville|nombre|tipo|fecha)\\b",
  "i",
);

/** Whether a table's first line is a record like those under it. */
export function opensWithRecord([first, ...others]: Line[], region: Region): boolean {
  const records = others.filter(({ cells }) => cells.size > 1 && cells.has(0)).slice(0, SAMPLE);
  if (records.length < 2 || !first.cells.has(0) || first.spans.length > 0) return false;
  if (first.cells.size < median(records.map(({ cells }) => cells.size))) return false;
  const columns = [...first.cells].map(([column, top]) => ({
    top,
    below: records.flatMap(({ cells }) => cells.get(column) ?? []),
  })).filter(({ below }) => below.length > 0);
  if (columns.some(({ top, below }) => fraction(below, (cell) => isSetAlike(cell, top)) < 1 - UNIFORM)) return false;
  if (isSetApart(first, others, region)) return false;

  const ofValues = columns.filter(({ below }) => fraction(below, ({ text }) => VALUE.test(text)) >= UNIFORM);
  if (ofValues.length > 0) {
    return ofValues.every(({ top, below }) =>
      VALUE.test(top.text) && isPeriod(top) === fraction(below, isPeriod) >= UNIFORM &&
      below.some(({ text }) => shapeOf(text) === shapeOf(top.text))
    );
  }
  if (columns.some(({ top, below }) => below.some(({ text }) => text === top.text))) return true;
  // Words over words. People who draw a grid nearly always give it headings. A typed list has to show that it has them.
  return region.across.length === 0 && !first.phrases.some(({ text }) => HEADING_WORD.test(text));
}

/**
 * Whether the last line above a table's first figures is a row of words, such as "Colour | red | blue", and no heading.
 * It is set like the record under it, has a label of its own, and a line above it already names every column.
 */
export function isRowOfWords({ phrases }: Row, above: Row[], record: Row): boolean {
  const [label, ...values] = phrases;
  const isFull = (line: Row): boolean => line.phrases.length >= record.phrases.length - 1;
  return phrases.length === record.phrases.length && values.length > 0 && above.some(isFull) &&
    /^\p{Lu}/u.test(label.text) && !UNFINISHED.test(above.at(-1)!.phrases[0].text) &&
    Math.abs(label.box.left - record.box.left) < label.size && isSetAlike(label, record.phrases[0]) &&
    values.every((value) => value.bold === record.phrases.at(-1)!.bold && !isPeriod(value) && !isBracketed(value));
}

function isSetAlike(a: Phrase, b: Phrase): boolean {
  const isCapitals = ({ text }: Phrase): boolean => /\p{Lu}{3}/u.test(text) && !/\p{Ll}/u.test(text);
  return a.bold === b.bold && a.italic === b.italic && a.color === b.color && a.font === b.font &&
    Math.abs(a.size - b.size) < DIFFERENT.size * a.size && isCapitals(a) === isCapitals(b);
}

/** Whether a line has a shade or a gap under it that the next lines do not have. */
function isSetApart(first: Line, [second, third]: Line[], { across, em }: Region): boolean {
  const hasEdge = (upper: Line, lower: Line): boolean =>
    across.some(({ box }) => box.top > centreY(upper.box) && box.top < centreY(lower.box));
  return hasEdge(first, second) && !hasEdge(second, third) ||
    overlapY(second.box, third.box) - overlapY(first.box, second.box) > DIFFERENT.gap * em;
}

/** A value with each run of letters and each run of digits as one sign, so that "AB-12" and "C-345" are alike. */
function shapeOf(text: string): string {
  return text.replace(/\p{L}[\p{L} .]*/gu, "a").replace(/\d[\d,]*/g, "0");
}

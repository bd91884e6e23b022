// The numbered lines of a form, as on a tax return: a label, the line's number again in a box, and a box for the amount.
import { type Box, boxAround, centreY, grow, holds, overlapY, touches } from "#base/box.ts";
import { chunkBy, maxBy } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { countWords } from "../text/patterns.ts";
import { type Phrase, phraseOf, rowsOf } from "../text/phrases.ts";
import { type Candidate, contentOf } from "./candidate.ts";
import { withoutLeaders } from "./leaders.ts";
import type { Sheet } from "./sheet.ts";

/** A line's number in its box, and the box after it. */
interface Entry {
  number: Phrase;
  box: Box;
  amountBox: Box;
}

/** The phrases of a row's cells: its label, its number and its amount. */
type Cells = [Phrase[], Phrase[], Phrase[]];

const LINE_NUMBER = /^(\d{1,3})([a-z]?)$/;
/** In ems: the box around a line's number is no wider. */
const NUMBER_BOX_WIDTH = 4;
/** In ems: the box for an amount is no wider. The last on a line often has no rule on its right. */
const AMOUNT_BOX_WIDTH = 14;
/** In ems: how far above its amount a label of several lines may start. */
const LABEL_HEIGHT = 5;
/** In ems: how far a line's number or letter stands to the left of the label's text, at most. */
const HANGING_INDENT = 3.5;
/** In ems: lines that are further apart are in different parts of the form. */
const PART_GAP = 6;
/** Fewer lines may repeat a number by chance. */
const FEWEST_LINES = 3;

/** Takes a form's numbered lines as tables of label, number and amount. Notes in the margin stay outside. */
export function takeFormLines(sheet: Sheet): void {
  const entries = entriesOf(sheet);
  if (entries.length < FEWEST_LINES) return;
  const index = new SpatialIndex(sheet.rest.filter(({ words }) => !words[0].turned));
  const used = new Set<Phrase>();
  const freeIn = (box: Box): Phrase[] =>
    index.meeting(box).filter((phrase) => holds(box, phrase.box) && !used.has(phrase));
  const rows = entries.flatMap((entry): Cells[] => {
    const label = labelOf(entry, freeIn);
    if (label.length === 0 || startsInOwnCell(label, sheet)) return [];
    const amount = freeIn(entry.amountBox);
    for (const phrase of [...label, entry.number, ...amount]) used.add(phrase);
    return [[label, [entry.number], amount]];
  });
  const isNear = (row: Cells, part: Cells[]): boolean =>
    -overlapY(boxAround(row.flat()), boxAround(part.at(-1)!.flat())) < PART_GAP * sheet.size;
  if (rows.length < FEWEST_LINES) return;
  for (const part of chunkBy(rows, isNear)) {
    const box = boxAround(part.flat(2));
    const taken = new Set(part.flat(2));
    // Titles, and lines with no amount of their own, keep their places among the rows.
    const between = rowsOf(sheet.rest.filter((phrase) => !taken.has(phrase) && holds(box, phrase.box)));
    const all = [...part, ...between.map(({ phrases }): Cells => [phrases, [], []])];
    sheet.tables.push(tableOfRows(rowsInOrder(all), sheet));
    sheet.rest = sheet.rest.filter((phrase) => !taken.has(phrase) && !holds(box, phrase.box));
  }
}

/** The numbers that stand alone in a narrow box, in reading order. */
function entriesOf({ rest, marks }: Sheet): Entry[] {
  const numbers = rest.filter(({ text }) => LINE_NUMBER.test(text));
  if (numbers.length < FEWEST_LINES || marks.down.length === 0) return [];
  const rules = new SpatialIndex(marks.down);
  return rowsOf(numbers).flatMap(({ phrases }) => phrases).flatMap((number) => {
    const { box, size } = number;
    const y = centreY(box);
    const reach = (NUMBER_BOX_WIDTH + AMOUNT_BOX_WIDTH) * size;
    const sides = rules.meeting({ left: box.left - reach, top: y, right: box.right + reach, bottom: y })
      .map((rule) => rule.box.left).sort((a, b) => a - b);
    const [left, right] = [sides.findLast((x) => x <= box.left), sides.find((x) => x >= box.right)];
    if (left === undefined || right === undefined || right - left > NUMBER_BOX_WIDTH * size) return [];
    const end = sides.find((x) => x > right + NUMBER_BOX_WIDTH * size) ?? right + AMOUNT_BOX_WIDTH * size;
    return [{ number, box: { ...box, left, right }, amountBox: { ...box, left: right, right: end } }];
  });
}

/** The text from where the line's number or letter is first printed, up to its box. Empty if it is not printed. */
function labelOf({ number, box }: Entry, freeIn: (box: Box) => Phrase[]): Phrase[] {
  const [whole, digits, letter] = LINE_NUMBER.exec(number.text)!;
  const before = freeIn({ left: 0, top: box.top - LABEL_HEIGHT * number.size, right: box.left, bottom: box.bottom });
  const starts = before.filter(({ words: [{ text }] }) => [whole, digits, letter].includes(text.replace(/\.$/, "")));
  const start = maxBy(rowsOf(starts).at(-1)?.phrases ?? [], (phrase) => -phrase.box.left);
  if (!start) return [];
  const label = before.filter((phrase) => phrase.box.left >= start.box.left - 1 && centreY(phrase.box) > start.box.top);
  const isWorded = label.some(({ text, box }) =>
    countWords(text) > 0 && touches(grow(start.box, HANGING_INDENT * start.size, 0), box)
  );
  return isWorded ? label : [];
}

/** In a grid, a rule separates a row's number from its text. There a quantity that equals the number is chance. */
function startsInOwnCell(label: Phrase[], { marks }: Sheet): boolean {
  const [first, second] = rowsOf(label)[0].phrases;
  if (!second || first.words.length > 1) return false;
  const between = { ...first.box, left: first.box.right, right: second.box.left };
  return marks.down.some(({ box, faint }) => !faint && touches(box, between));
}

/** Sorts rows from the top. Rows that share a line stay in order from the left. */
function rowsInOrder(rows: Cells[]): Cells[] {
  const byStart = new Map(rows.map((row) => [row[1][0] ?? row[0][0], row]));
  return rowsOf([...byStart.keys()]).flatMap(({ phrases }) => phrases.map((start) => byStart.get(start)!));
}

function tableOfRows(rows: Cells[], { vocabulary }: Sheet): Candidate {
  const cells = rows.map((row, index) => {
    const line = boxAround(row.flat());
    return row.map((phrases, column) => ({
      ...contentOf(phrases.flatMap(withoutDots), vocabulary),
      box: phrases.length > 0 ? boxAround(phrases) : { ...line, left: line.right },
      row: index,
      column,
      rowspan: 1,
      colspan: 1,
    }));
  });
  return { box: boxAround(cells.flat()), rows: cells, columns: 3, headerRows: 0 };
}

function withoutDots(phrase: Phrase): Phrase[] {
  const words = phrase.words.flatMap((word) =>
    word.glued || word.field !== undefined ? [word] : withoutLeaders([word])
  );
  return words.length > 0 ? [phraseOf(words)] : [];
}

// Finds the numbers that pleadings, bills, transcripts, patents and manuscripts print beside their lines.
import { type Box, boxAround, centreX, height, overlapX, overlapY, width } from "#base/box.ts";
import { chunkBy, maxBy } from "#base/lists.ts";
import { fraction } from "#base/statistics.ts";
import { startsMidway } from "../text/gutters.ts";
import type { Marks, Word } from "../text/marks.ts";
import { countWords } from "../text/patterns.ts";
import { joinPhrases, type Phrase, phrasesOf, rowsOf } from "../text/phrases.ts";

/** Every line is numbered, or every second, fifth and so on. It takes `fewest` numbers to be sure of each. */
const COUNTINGS = [{ step: 5, fewest: 2 }, ...[1, 2, 3, 4, 10].map((step) => ({ step, fewest: 3 }))];
/** In ems: a line number stands further from its line than a word space, and cells further still from each other. */
const MIN_GAP = 0.5;
const COLUMN_GAP = 2.5;
/** In ems: the lines of one column start, or end, within this of each other. */
const MAX_INDENT = 12;
/** In running text, this fraction of the numbered lines carry on a sentence. The items of a list or table do not. */
const MIN_RUN_ON = 0.3;
/** A line that wraps has at least this many words, and this fraction of the width of the longest. */
const FULL_LINE = { words: 5, width: 0.6 };
/** Pleading and transcript paper is numbered from 1 to about 25 or 28, down most of the page, text or no text. */
const PAPER = { fewest: 20, most: 32, height: 0.6 };
const QUESTION_OR_ANSWER = /^([QA][.:]?|(THE|MR\.|MS\.|MRS\.) [A-Z]+:)( |$)/;

/** The page without the line numbers in its margins. */
export function withoutLineNumbers(marks: Marks): Marks {
  const numbers = marks.words.filter(({ text, turned, field }) => /^[1-9]\d{0,3}$/.test(text) && !turned && !field)
    .sort((a, b) => a.baseline - b.baseline);
  const columns = COUNTINGS.flatMap(({ step, fewest }) =>
    columnsOf(numbers, step).filter((column) => column.length >= fewest && !areYears(column))
  );
  const counting = new Set(columns.flat());
  const found = new Set(columns.filter((column) => numbersLines(column, marks, counting)).flat());
  return found.size === 0 ? marks : { ...marks, words: marks.words.filter((word) => !found.has(word)) };
}

/** The columns of numbers, given from the top, in which each is `step` more than the one above it. */
function columnsOf(numbers: Word[], step: number): Word[][] {
  const columns: Word[][] = [];
  const awaiting = new Map<number, Word[][]>();
  for (const word of numbers.filter(({ text }) => Number(text) % step === 0)) {
    const value = Number(word.text);
    let column = awaiting.get(value)?.findLast((above) => {
      const last = above.at(-1)!;
      return Number(last.text) + step === value && last.size === word.size && overlapX(last.box, word.box) > 0;
    });
    if (column) column.push(word);
    else columns.push(column = [word]);
    if (!awaiting.get(value + step)?.push(column)) awaiting.set(value + step, [column]);
  }
  return columns;
}

function areYears(column: Word[]): boolean {
  return column.every(({ text }) => /^(1[89]|20)\d\d$/.test(text));
}

/** Whether a column of numbers counts the lines beside it. `counting` has the numbers of all such candidates. */
function numbersLines(column: Word[], marks: Marks, counting: Set<Word>): boolean {
  const strip = boxAround(column);
  const own = new Set(column);
  const level = marks.words.filter((word) => !own.has(word) && !word.turned && overlapY(word.box, strip) > 0);
  const touchesText = ({ box, size }: Word): boolean =>
    level.some((word) => overlapY(word.box, box) > size / 2 && overlapX(word.box, box) > -MIN_GAP * size);
  if (fraction(column, touchesText) > 0.2) return false;
  const rulesBetween = marks.across.filter(({ box }) => overlapX(box, strip) > 0 && overlapY(box, strip) >= 0);
  if (rulesBetween.length > Math.max(column.length / 2, 2)) return false;

  // The numbers of a second column of text would bridge the gutter.
  const text = level.filter((word) => !counting.has(word));
  const right = linesBeside(text.filter(({ box }) => box.left > centreX(strip)), 0);
  const left = linesBeside(text.filter(({ box }) => box.right < centreX(strip)), -1);
  if (left.length === 0 && isNumberedPaper(column, right, marks)) return true;
  return [right, left].map((side) => nearestColumn(side, strip)).some((lines) => {
    const numbered = lines.filter((line) => column.some(({ box }) => overlapY(box, line.box) > 0.4 * height(box)));
    const runOn = runningOn(lines);
    return numbered.filter((line) => runOn.has(line)).length >= Math.max(MIN_RUN_ON * numbered.length, 2);
  });
}

/** The text of each row up to its first wide gap, counted from the left (0) or from the right (-1). */
function linesBeside(words: Word[], nearest: 0 | -1): Phrase[] {
  return rowsOf(phrasesOf(words, [])).map(({ phrases, size }) => {
    const cells = chunkBy(phrases, ({ box }, cell) => box.left - cell.at(-1)!.box.right < COLUMN_GAP * size);
    return joinPhrases(cells.at(nearest)!);
  });
}

/** Leaves out the lines that are in another column of the page, further from the numbers. */
function nearestColumn(lines: Phrase[], strip: Box): Phrase[] {
  const gapTo = ({ box }: Phrase): number => -overlapX(box, strip);
  const least = Math.min(...lines.map(gapTo));
  return lines.filter((line) => gapTo(line) < least + MAX_INDENT * line.size);
}

/** The lines that continue the sentence of a full line above them. */
function runningOn(lines: Phrase[]): Set<Phrase> {
  const longest = maxBy(lines, ({ box }) => width(box));
  const wraps = ({ text, box }: Phrase): boolean =>
    countWords(text) >= FULL_LINE.words && width(box) > FULL_LINE.width * width(longest!.box) && !/[.;:!?]$/.test(text);
  // In a sentence, a line may also start with an amount.
  const goesOn = ({ text }: Phrase): boolean => startsMidway(text) || /^\p{Sc}?\d[\d.,]*%? \p{Ll}/u.test(text);
  return new Set(lines.filter((line, index) => index > 0 && goesOn(line) && wraps(lines[index - 1])));
}

/** A caption page or a page of short answers has little running text, so it is known by its paper. */
function isNumberedPaper(column: Word[], lines: Phrase[], { box }: Marks): boolean {
  if (column[0].text !== "1" || column.length < PAPER.fewest || column.length > PAPER.most) return false;
  if (height(boxAround(column)) < PAPER.height * height(box)) return false;
  const isBlank = (number: Word): boolean => !lines.some((line) => overlapY(line.box, number.box) > number.size / 2);
  return column.filter(isBlank).length >= 3 || lines.filter(({ text }) => QUESTION_OR_ANSWER.test(text)).length >= 3;
}

// A last column of commentary, as in a report on variances. Its lines keep their own pitch and cut across the rows, so
// the statement is read without them. Each paragraph then goes whole into one row.
import { type Box, boxAround, centreY, overlapX, overlapY, union, unionOf } from "#base/box.ts";
import { chunkBy, maxBy, partition } from "#base/lists.ts";
import { fraction } from "#base/statistics.ts";
import { isProse, startsMidway } from "../../text/gutters.ts";
import type { Rule } from "../../text/marks.ts";
import { BULLET } from "../../text/patterns.ts";
import { type Phrase, type Row, rowsOf } from "../../text/phrases.ts";
import { type Candidate, type CandidateCell, contentOf } from "../candidate.ts";
import { cutPhrase } from "../cell_lines.ts";
import { isAmount, isQuantity } from "../figures.ts";
import { UNFINISHED } from "../line.ts";
import type { Sheet } from "../sheet.ts";
import { gapBetween, WRAP_GAP } from "./lines.ts";

/** A column of running text, and the text on its left. */
export interface Commentary {
  left: number;
  phrases: Phrase[];
  beside: Phrase[];
}

/** It takes this many lines of prose after amounts to make a column. */
const FEWEST_LINES = 2;
/** In points: text that starts or ends this near to the column's edge does not cross it. */
const EDGE_TOLERANCE = 1;
/** In ems: a wider gap under a comment ends the table's last row. */
const PARAGRAPH_GAP = 1.5;
/** In ems: lines whose tops are closer are level. */
const LEVEL = 0.35;
/** Comments are aligned to the top of their rows if this fraction of them start level with a row. */
const TOP_ALIGNED = 0.7;

/** The stretches of a page in which prose stands to the right of amounts, and no line runs across both. */
export function findCommentary(phrases: Phrase[]): Commentary[] {
  const lines = rowsOf(phrases.filter(({ words }) => !words[0].turned));
  const starts = commentsIn(lines).map(({ box }) => box.left);
  if (starts.length < FEWEST_LINES) return [];
  const left = Math.min(...starts);
  const crosses = ({ box }: Phrase): boolean => box.left < left - EDGE_TOLERANCE && box.right > left + EDGE_TOLERANCE;
  const parted = lines.map((line) => ({ ...line, phrases: line.phrases.flatMap((each) => partedAt(left, each)) }));
  return chunkBy(parted, (line, run) => !line.phrases.some(crosses) && !run[0].phrases.some(crosses))
    .filter((run) => commentsIn(run).length >= FEWEST_LINES)
    .map((run) => {
      const [own, beside] = partition(
        run.flatMap((line) => line.phrases),
        ({ box }) => box.left >= left - EDGE_TOLERANCE,
      );
      return { left, phrases: own, beside };
    });
}

/** The lines of prose to the right of rows of amounts. A comment that is centred on its row may be half a line off. */
function commentsIn(lines: Row[]): Phrase[] {
  return lines.flatMap((line, index) => {
    const near = lines.slice(Math.max(index - 1, 0), index + 2).map(({ phrases }) => phrases.at(-1)!);
    const amounts = line.phrases.length > 2 ? line.phrases.filter(isAmount) : [];
    if (amounts.length < 2) return [];
    const { box: last } = amounts.at(-1)!;
    const isLast = (phrase: Phrase): boolean =>
      !line.phrases.some((other) => other !== phrase && other.box.left > last.right);
    return near.filter((phrase) =>
      phrase.box.left > last.right && overlapY(phrase.box, last) > 0 && isLast(phrase) && isProse(phrase)
    );
  });
}

/** An amount may stand only a space before the comment. */
function partedAt(left: number, phrase: Phrase): Phrase[] {
  return cutPhrase(phrase, (word, before) => Math.abs(word.box.left - left) < EDGE_TOLERANCE && isQuantity(before));
}

/** Gives each statement the commentary beside it as its last column, if that has a heading in the statement's header. */
export function withCommentary(statements: Candidate[], column: Commentary, sheet: Sheet): Candidate[] {
  return statements.flatMap((table, index) => {
    if (table.headerRows === 0) return [];
    const header = textBoxOf(table.rows.slice(0, table.headerRows).flat());
    const end = statements[index + 1]?.box.top ?? Infinity;
    const [heading, comments] = partition(
      column.phrases.filter(({ box }) => centreY(box) > header.top && centreY(box) < end),
      ({ box }) => centreY(box) < header.bottom,
    );
    // With no heading of its own, the prose is another column of the page.
    const isHeaded = heading.length > 0 && !heading.some(({ text }) => startsMidway(text) || text.endsWith("."));
    if (!isHeaded) return [table];
    const byRow = commentsByRow(table, linesBeside(rowsOf(comments), table.box), sheet.across);
    const box = union(table.box, boxAround([...heading, ...byRow.flat()]));
    const cell = (phrases: Phrase[], row: number, rowspan = 1): CandidateCell => ({
      ...contentOf(phrases, sheet.vocabulary),
      box: { ...boxAround(table.rows.slice(row, row + rowspan).flat()), left: column.left, right: box.right },
      row,
      column: table.columns,
      rowspan,
      colspan: 1,
    });
    const rows = table.rows.map((cells, row) => {
      if (row === 0) return [...cells, cell(heading, 0, table.headerRows)];
      return row < table.headerRows ? cells : [...cells, cell(byRow[row], row)];
    });
    return [{ ...table, box, rows, columns: table.columns + 1, impliedSpans: true }];
  });
}

/** The text of the comments that go in each row of a table. Only rows with amounts get any. */
function commentsByRow({ rows, headerRows }: Candidate, lines: Row[], rules: Rule[]): Phrase[][] {
  const boxes = rows.map(textBoxOf);
  const records = boxes.filter((_, row) => row >= headerRows && isRecord(rows[row]));
  const paragraphs = chunkBy(lines, (line, above) => continues(line, above.at(-1)!, { records, rules }));
  const owners = ownersOf(paragraphs, records);
  return boxes.map((box) =>
    paragraphs.filter((_, index) => owners[index] === box).flat().flatMap((line) => line.phrases)
  );
}

/** Whether a row has values, unlike the title of a section. */
function isRecord(row: CandidateCell[]): boolean {
  return row.slice(-2).some(({ text }) => text) || row.filter(isQuantity).length > 1;
}

function textBoxOf(cells: CandidateCell[]): Box {
  return unionOf(cells.filter(({ text }) => text).map(({ textBox }) => textBox));
}

/** The lines beside a table, and those by which the last comment outruns it. */
function linesBeside(lines: Row[], table: Box): Row[] {
  const end = lines.findIndex((line, index) =>
    line.box.top > table.bottom && (index === 0 || gapBetween(line, lines[index - 1], line.size) > PARAGRAPH_GAP)
  );
  return end < 0 ? lines : lines.slice(0, end);
}

/** Whether a line starts at the top of a row. */
function isLevel(line: Row, row: Box): boolean {
  return Math.abs(line.box.top - row.top) < LEVEL * line.size;
}

/** Whether a line continues the comment above it. One that starts a sentence level with a row is that row's. */
function continues(line: Row, above: Row, { records, rules }: { records: Box[]; rules: Rule[] }): boolean {
  const isRuled = rules.some(({ box }) =>
    box.top > centreY(above.box) && box.top < centreY(line.box) && overlapX(box, line.box) > 0
  );
  if (isRuled || gapBetween(line, above, line.size) > WRAP_GAP) return false;
  const [{ text, words }] = line.phrases;
  const before = above.phrases.at(-1)!.text;
  const readsOn = startsMidway(text) || BULLET.test(words[0].text) || UNFINISHED.test(before) || before.endsWith(":");
  return readsOn || !records.some((row) => isLevel(line, row));
}

/** The row that each paragraph belongs to: the one that it starts at or under, or else the one that it is centred on. */
function ownersOf(paragraphs: Row[][], rows: Box[]): Box[] {
  const beside = paragraphs.filter((lines) => rows.some((row) => overlapY(row, boxAround(lines)) > 0));
  const isTopAligned = fraction(beside, ([first]) => rows.some((row) => isLevel(first, row))) >= TOP_ALIGNED;
  return paragraphs.map((lines) =>
    isTopAligned
      ? rows.findLast((row) => row.top < centreY(lines[0].box)) ?? rows[0]
      : maxBy(rows, (row) => -Math.abs(centreY(row) - centreY(boxAround(lines))))!
  );
}

import {
  area,
  type Box,
  boxAround,
  centreY,
  grow,
  height,
  holds,
  intersection,
  overlapX,
  overlapY,
  touches,
  union,
  width,
} from "#base/box.ts";
import { chunkBy, commonest, maxBy, partition } from "#base/lists.ts";
import { clusters, SpatialIndex } from "#base/spatial_index.ts";
import { fraction } from "#base/statistics.ts";
import { isProse } from "../text/gutters.ts";
import type { Marks, Rule } from "../text/marks.ts";
import { CAPTION, countWords, NOTE, SECTION_NUMBER } from "../text/patterns.ts";
import { joinPhrases, type Phrase, type Row, rowOf, rowsOf } from "../text/phrases.ts";
import type { Vocabulary } from "../text/runs.ts";
import type { Candidate } from "./candidate.ts";
import { assembled, tableOf } from "./cells.ts";
import { isAlignedTable, isChart, isContents, isRuledTable } from "./judge.ts";
import { cellLines, isQuantity, type Region } from "./region.ts";

/** What finding tables needs to know of a page. */
export interface Sheet {
  marks: Marks;
  /** The size of its running text. */
  size: number;
  gutters: Rule[];
  vocabulary: Vocabulary;
}

/** Tables, and the phrases that are in none of them. */
export interface Found {
  tables: Candidate[];
  rest: Phrase[];
}

/** More rules than this are hatching or a plan. */
const MAX_RULES = 3_000;

/** Finds the tables that are drawn as a grid, or between level rules of one length. */
export function findRuledTables(phrases: Phrase[], sheet: Sheet): Found {
  const found: Found = { tables: [], rest: phrases };
  if (sheet.marks.across.length + sheet.marks.down.length > MAX_RULES) return found;
  const across = withoutUnderlines(sheet.marks);
  const grids = clusters([...across, ...sheet.marks.down], 2.5).filter(({ length }) => length >= 4);
  for (const rules of grids.sort((a, b) => area(boxAround(a)) - area(boxAround(b)))) {
    const box = boxAround(rules);
    const isInner = ({ box: { left: x, top, bottom } }: Rule): boolean =>
      top < bottom && x > box.left + sheet.size && x < box.right - sheet.size;
    const sides = rules.filter(({ box: rule }) => height(rule) > 0.9 * height(box)).length;
    if (!rules.some(isInner) && sides < 2) continue;
    const region = regionAt(box, found.rest, rules);
    const table = tableOf(region, sheet.vocabulary);
    const trimmed = table && withoutCaptions(table);
    if (!trimmed || !isRuledTable(trimmed) || isChart(region, sheet.marks)) continue;
    if (rules.some(isInner) || trimmed.columns === 1) {
      take(found, grown(trimmed, region, { ...sheet, rest: found.rest }));
    }
  }
  for (const stack of stacksOf(across, sheet.size)) {
    for (const box of tabularParts(stack, found, sheet)) {
      const region = regionAt(box, found.rest, across);
      const table = tableOf(region, sheet.vocabulary);
      if (!table || isChart(region, sheet.marks)) continue;
      const whole = grown(table, region, { ...sheet, rest: found.rest });
      if (isAlignedTable(whole, true) && !isContents(whole)) take(found, whole);
    }
  }
  return found;
}

/** Finds the tables that only the alignment of their text shows. Other aligned lines are kept whole, one to a line. */
export function findUnruledTables(phrases: Phrase[], sheet: Sheet): Found {
  const found: Found = { tables: [], rest: phrases };
  const across = withoutUnderlines(sheet.marks);
  for (const lines of alignedRuns(phrases.filter(({ words }) => !words[0].turned), sheet)) {
    const region = regionAt(grow(boxAround(lines), 1), found.rest, across);
    const table = tableOf(region, sheet.vocabulary);
    if (!table) continue;
    const contents = isContents(table);
    if (!contents && isAlignedTable(table, false)) take(found, grown(table, region, { ...sheet, rest: found.rest }));
    else if (contents || isLabelled(table)) {
      const [inside, outside] = partition(found.rest, ({ box }) => holds(region.box, box));
      found.rest = [
        ...outside,
        ...rowsOf(inside).map((row) => ({ ...joinPhrases(row.phrases), ...row.phrases.length > 1 && { alone: true } })),
      ];
    }
  }
  return found;
}

/** Whether two columns are short labels, each with a value on its line. */
function isLabelled({ rows, columns }: Candidate): boolean {
  return columns === 2 && rows.length > 1 && !rows.every(([{ text }]) => SECTION_NUMBER.test(text)) &&
    fraction(rows, (row) => row.length === 2 && row[0].text && row[1].text && countWords(row[0].text) <= 4) > 0.7;
}

function take(found: Found, table: Candidate): void {
  found.tables.push(table);
  found.rest = found.rest.filter(({ box }) => !holds(table.box, box));
}

function regionAt(box: Box, phrases: Phrase[], rules: Rule[]): Region {
  const inside = phrases.filter((phrase) => holds(box, phrase.box));
  const em = commonest(inside, ({ size }) => size) ?? 10;
  const clipped = rules.filter((rule) => touches(rule.box, grow(box, 1))).map((rule) => ({
    ...rule,
    box: intersection(rule.box, grow(box, 1)),
  }));
  const down = clipped.filter((rule) => height(rule.box) > 0.7 * em);
  return { box, em, lines: cellLines(inside, down), across: clipped.filter((rule) => width(rule.box) > em), down };
}

function withoutUnderlines({ across, words }: Marks): Rule[] {
  const index = new SpatialIndex(words);
  return across.filter(({ box, faint }) => {
    const over = index.meeting(grow(box, 0, 1)).filter(({ baseline, size }) => box.top < baseline + 0.3 * size);
    const text = boxAround(over);
    const inked = over.reduce((total, word) => total + width(word.box) + 0.4 * word.size, 0);
    return faint || over.length === 0 || box.left < text.left - 1.5 || box.right > text.right + 4 ||
      inked < 0.9 * width(box);
  });
}

/** Leaves out a caption or a note that shares the table's frame. */
function withoutCaptions(table: Candidate): Candidate | undefined {
  const isAside = (row: Candidate["rows"][number], pattern: RegExp): boolean =>
    row.filter(({ text }) => text).length === 1 && pattern.test(row[0].text) && row[0].colspan === table.columns;
  const first = isAside(table.rows[0], CAPTION) ? 1 : 0;
  const notes = table.rows.findIndex((row, index) =>
    index > 1 && isAside(row, NOTE) && table.rows.slice(index).every(({ length }) => length === 1)
  );
  return first === 0 && notes < 0
    ? table
    : assembled(table.rows.slice(first, notes < 0 ? undefined : notes).flat(), table.headerRows);
}

/** Groups level rules that start and end together, each group from the top. */
function stacksOf(across: Rule[], em: number): Rule[][] {
  // The rule under a header is often drawn in pieces, one for each column.
  const levels = chunkBy(
    across.toSorted((a, b) => a.box.top - b.box.top || a.box.left - b.box.left),
    ({ box }, run) => Math.abs(box.top - run[0].box.top) < 0.5 && -overlapX(box, run.at(-1)!.box) < 0.9 * em,
  ).map((pieces) => ({ box: boxAround(pieces) }));
  const stacks: Rule[][] = [];
  for (const rule of levels.filter(({ box }) => width(box) > 8 * em)) {
    const stack = stacks.find(([{ box }]) =>
      Math.abs(box.left - rule.box.left) < em && Math.abs(box.right - rule.box.right) < em
    );
    if (stack) stack.push(rule);
    else stacks.push([rule]);
  }
  return stacks.filter(({ length }) => length > 1).sort((a, b) => width(b[0].box) - width(a[0].box));
}

/** The runs of a stack's bands that hold lines of cells, and no caption or running text. */
function tabularParts(stack: Rule[], found: Found, { gutters, marks, size }: Sheet): Box[] {
  const bands = stack.slice(1).map((rule, index) => {
    const box = union(stack[index].box, rule.box);
    const lines = cellLines(found.rest.filter((phrase) => holds(box, phrase.box)), marks.down);
    const hasCells = lines.some(({ phrases }) => phrases.length > 1);
    const isRunning = (line: Row): boolean =>
      gapsOf(line).every(([from, to]) => to - from < line.size) && isProse(joinPhrases(line.phrases)) &&
      width(line.box) > 0.7 * width(box);
    const steps = [box.top, ...lines.flatMap((line) => [line.box.top, line.box.bottom]), box.bottom];
    const hasCaption = lines.some(({ phrases: [{ text }] }) => CAPTION.test(text) || NOTE.test(text));
    const hasProse = lines.some((line, at) => at > 0 && isRunning(line) && isRunning(lines[at - 1])) ||
      lines.filter(isRunning).length > (hasCells ? 0.25 * lines.length : 0) || (!hasCells && lines.length > 2);
    const hasHole = steps.some((y, at) => at % 2 === 1 && y - steps[at - 1] > 3.2 * size);
    const sticksOut = lines.some((line) => line.box.left < box.left - size || line.box.right > box.right + size);
    const isTaken = found.tables.some((table) => overlapY(table.box, box) > 1 && overlapX(table.box, box) > 1);
    const partsBand = (gutter: Rule): boolean =>
      overlapX(gutter.box, grow(box, -size)) >= 0 && overlapY(gutter.box, box) > 0.6 * height(box);
    const isTwoColumns = lines.length > 6 && gutters.some(partsBand) &&
      lines.every(({ phrases }) => phrases.length <= 2);
    const breaks = hasCaption || hasProse || hasHole || sticksOut || isTaken || isTwoColumns;
    return { box, hasCells, breaks, empty: lines.length === 0 };
  });
  return chunkBy(bands, (band, run) => !band.breaks && !run[0].breaks)
    .filter((run) => !run[0].breaks && run.some(({ hasCells }) => hasCells))
    .map((run) =>
      boxAround(run.slice(run.findIndex(({ empty }) => !empty), run.findLastIndex(({ empty }) => !empty) + 1))
    );
}

/** Adds the lines just above and below a table that keep to its columns, such as a header over its first rule. */
function grown(table: Candidate, region: Region, sheet: Sheet & { rest: Phrase[] }): Candidate {
  const { box, em } = region;
  if (table.box.top > box.top + em || table.box.bottom < box.bottom - em || table.columns < 2) return table;
  const edges = [...new Set(table.rows.flat().map((cell) => cell.box.left))].filter((x) => x > box.left + 1);
  const column = ({ box: { left: x } }: Phrase): number => edges.filter((edge) => edge < x + 0.3 * em).length;
  const lines = cellLines(sheet.rest.filter((phrase) => overlapX(phrase.box, box) > 0 && !holds(box, phrase.box)), []);
  const isFramed = region.down.some((rule) =>
    height(rule.box) > 0.9 * height(box) && (rule.box.left < box.left + 2 || rule.box.left > box.right - 2)
  );
  const fits = ({ phrases, box: line, size }: Row, above: boolean): boolean => {
    const crossing = phrases.filter((phrase) =>
      edges.some((x) => phrase.box.left < x - 0.5 * em && phrase.box.right > x + 0.5 * em)
    );
    return line.left > box.left - em && line.right < box.right + em && Math.abs(size - em) < 0.25 * em &&
      !CAPTION.test(phrases[0].text) && !NOTE.test(phrases[0].text) &&
      new Set(phrases.map(column)).size >= Math.max(2, isFramed ? 0.7 * table.columns : 0) &&
      (above
        ? crossing.every((phrase) => column(phrase) > 0)
        : crossing.length === 0 && (phrases.some(isQuantity) || phrases.length >= table.columns));
  };
  let whole = box;
  for (const above of [true, false]) {
    const side = lines.filter((line) => centreY(line.box) < box.top === above);
    for (const line of above ? side.reverse() : side) {
      if (-overlapY(line.box, whole) > 1.2 * em || !fits(line, above)) break;
      whole = union(whole, grow(line.box, 0.5));
    }
  }
  if (whole === box) return table;
  const rules = [...region.down, ...withoutUnderlines(sheet.marks)];
  return tableOf(regionAt(whole, sheet.rest, rules), sheet.vocabulary) ?? table;
}

/** Runs of lines whose gaps lie one under another, within one column of the page. */
function alignedRuns(phrases: Phrase[], { gutters, marks }: Sheet): Row[][] {
  const isParted = (left: Phrase, right: Phrase): boolean =>
    gutters.some(({ box }) =>
      box.left > left.box.right - 1 && box.left < right.box.left + 1 && overlapY(box, right.box) > 0
    );
  const lines = cellLines(phrases, marks.down).flatMap((line) =>
    chunkBy(line.phrases, (phrase, run) => !isParted(run.at(-1)!, phrase)).map(rowOf)
  );
  const index = new SpatialIndex(lines);
  const used = new Set<Row>();
  return lines.flatMap((first) => {
    if (used.has(first) || gapsOf(first).length === 0) return [];
    const run = [first];
    let [gaps, box, singles] = [gapsOf(first), first.box, 0];
    for (;;) {
      const last = run.at(-1)!;
      const [next] = index.meeting({
        left: box.left,
        top: last.box.bottom - 0.4 * last.size,
        right: box.right,
        bottom: last.box.bottom + 2.2 * last.size,
      })
        .filter((line) => centreY(line.box) > centreY(last.box) && !used.has(line)).sort((a, b) =>
          a.box.top - b.box.top
        );
      if (
        !next || CAPTION.test(next.phrases[0].text) || NOTE.test(next.phrases[0].text) ||
        Math.abs(next.size - last.size) > 0.3 * last.size
      ) break;
      const open = gaps.flatMap((gap) => narrowed(gap, next));
      const isSingle = next.phrases.length === 1;
      const isSection = isSingle && singles === 0 && run.length > 1 && gaps.length > 1 &&
        countWords(next.phrases[0].text) < 8;
      if (open.length < (isSingle ? 1 : 0.6) * gaps.length && !isSection) break;
      singles = isSingle && next.box.left < gaps[0][0] ? singles + 1 : 0;
      if (singles > (gaps.length > 1 ? 5 : 2)) break;
      if (!isSingle) gaps = run.length < 3 && gapsOf(next).length >= open.length ? gapsOf(next) : open;
      run.push(next);
      box = union(box, next.box);
    }
    // A last line by itself is the wrapped end of a cell only if it follows closely, and not in the first column.
    const isLoose = (line: Row, above: Row): boolean =>
      line.phrases.length === 1 && (line.box.left < gaps[0][0] || -overlapY(line.box, above.box) > 0.5 * line.size);
    while (run.length > 1 && isLoose(run.at(-1)!, run.at(-2)!)) run.pop();
    if (run.filter(({ phrases }) => phrases.length > 1).length < 2) return [];
    for (const line of run) used.add(line);
    return [run];
  });
}

type Gap = [from: number, to: number];

function gapsOf({ phrases }: Row): Gap[] {
  return phrases.slice(1).map(({ box }, index): Gap => [phrases[index].box.right, box.left]);
}

/** The widest part of a gap that a line leaves white, if that is wide enough to part two cells. */
function narrowed([from, to]: Gap, { phrases, size }: Row): Gap[] {
  const edges = [-Infinity, ...phrases.flatMap(({ box }) => [box.left, box.right]), Infinity];
  const white = edges.flatMap((x, index): Gap[] =>
    index % 2 ? [] : [[Math.max(x, from), Math.min(edges[index + 1], to)]]
  );
  const widest = maxBy(white, ([left, right]) => right - left);
  return widest && widest[1] - widest[0] > 0.4 * size ? [widest] : [];
}

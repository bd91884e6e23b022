// Tables that only the alignment of their text shows.
import { type Box, boxAround, centreY, grow, holds, overlapY, union } from "#base/box.ts";
import { maxBy, partition } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { CAPTION, countWords, NOTE } from "../text/patterns.ts";
import { joinPhrases, type Row, rowsOf } from "../text/phrases.ts";
import { tableOf } from "./cells.ts";
import { isAlignedTable, isContents, isLabelledValues } from "./judge.ts";
import { withOuterLines } from "./outer_lines.ts";
import { freeLines, regionAt, type Sheet, take } from "./sheet.ts";

/** The white space between two cells of a line. */
type Gap = [from: number, to: number];

/** In ems: how far the next line of a table may overlap the one before, and how far below it may start. */
const NEXT_LINE = { overlap: 0.4, gap: 2.2 };
/** A line whose size differs by more than this fraction is a title or a note. */
const SIZE_TOLERANCE = 0.3;
/** In ems: a narrower gap is a space between words. */
const NARROWEST_GAP = 0.4;
/** A line of cells leaves this fraction of the table's gaps open. Cells that span columns close the others. */
const OPEN_GAPS = 0.6;
/** The title of a section, which may run across the columns, has fewer words than this. */
const SECTION_WORDS = 8;
/** How many lines in a row may have only a first cell. Two columns are weaker evidence of a table than more are. */
const MAX_LONE_LABELS = { twoColumns: 2, more: 5 };
/** The first lines may be headings over several columns, so they do not settle where the gaps are. */
const HEADER_LINES = 3;
/** In ems: the lines of a wrapped cell are no further apart. */
const WRAP_GAP = 0.5;

/** Takes the runs of aligned lines that are tables. The lines of contents and of labelled values are kept whole. */
export function takeAlignedTables(sheet: Sheet): void {
  for (const lines of alignedRuns(freeLines(sheet))) {
    const region = regionAt(grow(boxAround(lines), 1), sheet.rest, sheet.across);
    const table = tableOf(region, sheet.vocabulary);
    if (!table) continue;
    if (isContents(table)) keepLinesWhole(sheet, region.box);
    else if (isAlignedTable(table)) take(sheet, withOuterLines(table, region, sheet));
    else if (isLabelledValues(table)) keepLinesWhole(sheet, region.box);
  }
}

function keepLinesWhole(sheet: Sheet, box: Box): void {
  const [inside, outside] = partition(sheet.rest, (phrase) => holds(box, phrase.box));
  const lines = rowsOf(inside).map(({ phrases }) => ({
    ...joinPhrases(phrases),
    ...phrases.length > 1 && { alone: true },
  }));
  sheet.rest = [...outside, ...lines];
}

/** Runs of lines whose gaps lie one under another. */
function alignedRuns(lines: Row[]): Row[][] {
  const index = new SpatialIndex(lines);
  const used = new Set<Row>();
  const below = ({ box: last, size }: Row, { left, right }: Box): Row | undefined => {
    const [top, bottom] = [last.bottom - NEXT_LINE.overlap * size, last.bottom + NEXT_LINE.gap * size];
    const near = index.meeting({ left, top, right, bottom });
    return maxBy(near.filter((line) => centreY(line.box) > centreY(last) && !used.has(line)), ({ box }) => -box.top);
  };
  return lines.flatMap((first) => {
    if (used.has(first) || first.phrases.length < 2) return [];
    const run = runFrom(first, below);
    if (run.filter(({ phrases }) => phrases.length > 1).length < 2) return [];
    for (const line of run) used.add(line);
    return [run];
  });
}

function runFrom(first: Row, below: (last: Row, table: Box) => Row | undefined): Row[] {
  const run = [first];
  let [gaps, box, loneLabels] = [gapsOf(first), first.box, 0];
  for (let next = below(first, box); next && mayFollow(next, run.at(-1)!); next = below(next, box)) {
    const line = next;
    const open = gaps.flatMap((gap) => narrowed(gap, line));
    if (line.phrases.length > 1) {
      if (open.length < OPEN_GAPS * gaps.length) break;
      gaps = run.length < HEADER_LINES && gapsOf(line).length >= open.length ? gapsOf(line) : open;
      loneLabels = 0;
    } else {
      const isSection = loneLabels === 0 && run.length > 1 && gaps.length > 1 &&
        countWords(line.phrases[0].text) < SECTION_WORDS;
      if (open.length < gaps.length && !isSection) break;
      loneLabels = line.box.left < gaps[0][0] ? loneLabels + 1 : 0;
      if (loneLabels > MAX_LONE_LABELS[gaps.length > 1 ? "more" : "twoColumns"]) break;
    }
    run.push(line);
    box = union(box, line.box);
  }
  // A last line by itself is the wrapped end of a cell only if it follows closely, and not in the first column.
  const isLoose = (line: Row, above: Row): boolean =>
    line.phrases.length === 1 && (line.box.left < gaps[0][0] || -overlapY(line.box, above.box) > WRAP_GAP * line.size);
  while (run.length > 1 && isLoose(run.at(-1)!, run.at(-2)!)) run.pop();
  return run;
}

function mayFollow({ phrases: [{ text }], size }: Row, last: Row): boolean {
  return !CAPTION.test(text) && !NOTE.test(text) && Math.abs(size - last.size) <= SIZE_TOLERANCE * last.size;
}

function gapsOf({ phrases }: Row): Gap[] {
  return phrases.slice(1).map(({ box }, index): Gap => [phrases[index].box.right, box.left]);
}

/** The widest part of a gap that a line leaves white, if that is wide enough to separate two cells. */
function narrowed([from, to]: Gap, { phrases, size }: Row): Gap[] {
  const edges = [-Infinity, ...phrases.flatMap(({ box }) => [box.left, box.right]), Infinity];
  const white = edges.flatMap((x, index): Gap[] =>
    index % 2 ? [] : [[Math.max(x, from), Math.min(edges[index + 1], to)]]
  );
  const widest = maxBy(white, ([left, right]) => right - left);
  return widest && widest[1] - widest[0] > NARROWEST_GAP * size ? [widest] : [];
}

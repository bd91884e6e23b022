import { type Box, boxAround, centreY, grow, height, overlapY, width } from "#base/box.ts";
import { maxBy } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { fraction, median, sum } from "#base/statistics.ts";
import type { Marks, Rule } from "./marks.ts";
import { countWords, isMarker } from "./patterns.ts";
import type { Phrase } from "./phrases.ts";

/** A line on one side of a white strip. */
interface SideLine {
  box: Box;
  size: number;
  words: number;
  /** It starts in the middle of a sentence, close under the line before. */
  runsOn: boolean;
  /** It has white space above it. */
  opens: boolean;
}

/** In ems: how far from a gutter an indented line may start, and a ragged one may end. */
const INDENT = 3;
const RAG = 12;
/** A line of running text is wider than this many ems, and has this many words. */
const PROSE = { width: 11, words: 4 };
/** In ems: the space after a list's marker. */
const MARKER_SPACE = 1.5;
/**
 * In ems: a gutter is tried this far before a line, if no other was tried within `apart`, and if there is text on its
 * left within `reach` above or below. It is at least `height` tall.
 */
const STRIP = { before: 0.35, apart: 0.3, reach: 6, height: 3 };
/** A column has this many lines that start within so many ems of each other, and one of two is this many ems wide. */
const COLUMN = { alignedLines: 3, alignment: 0.2, width: 10 };
/** The two sides are a table if at least this many of their paragraphs, and this fraction, start within so many ems. */
const TABLE_ROWS = { fewest: 4, fraction: 0.85, level: 0.3 };
/** In running text, more than this fraction of the lines carry on a sentence. */
const MIN_RUN_ON = 0.25;
/** A line is judged by this many of its phrases, which stand up to so many ems apart after prose, or after less. */
const LINE = { phrases: 6, gapAfterProse: 1, gap: 2.2 };
/** In ems between baselines: a sentence runs on over less than `runsOn`, and more than `opens` starts a paragraph. */
const PITCH = { runsOn: 2.2, opens: 1.5 };

/** Whether a line is long enough to be running text. */
export function isProse({ text, box, size }: Phrase): boolean {
  return width(box) > PROSE.width * size && countWords(text) >= PROSE.words;
}

/** Whether a text starts in the middle of a sentence. */
export function startsMidway(text: string): boolean {
  return /^[^\p{L}\d]?[\p{Ll}\p{Lo}]/u.test(text);
}

/** The strips of white between columns of running text, each as a line down its right side. */
export function guttersOf(all: Phrase[], { across, box: page }: Marks): Rule[] {
  const phrases = all.filter(({ words }) => !words[0].turned);
  const index = new SpatialIndex(phrases);
  // The space after a bullet or a footnote's number is not a gutter.
  const obstacles = [
    ...phrases.map(({ box, text, size }): Box =>
      isMarker(text) || /^\d{1,3}$/.test(text) ? { ...box, right: box.right + MARKER_SPACE * size } : box
    ),
    ...across.filter(({ faint }) => !faint).map(({ box }) => box),
  ];
  const tried = new SpatialIndex<Rule>();
  const gutters: Rule[] = [];
  for (const { box, size, text } of phrases.toSorted((a, b) => a.box.left - b.box.left)) {
    const [x, y] = [box.left - STRIP.before * size, centreY(box)];
    if (
      countWords(text) === 0 || tried.meeting({ left: x - STRIP.apart * size, top: y, right: x, bottom: y }).length > 0
    ) {
      continue;
    }
    if (
      index.meeting({ left: x - RAG * size, top: y - STRIP.reach * size, right: x, bottom: y + STRIP.reach * size })
        .length === 0
    ) {
      continue;
    }
    const strip = whiteStrip(obstacles, { x, y, page });
    tried.add({ box: strip });
    const isKnown = gutters.some((known) => x - known.box.left < INDENT * size && overlapY(known.box, box) > 0);
    if (!isKnown && height(strip) > STRIP.height * size && partsColumns(strip, size, index)) {
      gutters.push({ box: strip });
    }
  }
  return gutters;
}

/** The vertical line through a point, extended up and down until something crosses it. */
function whiteStrip(obstacles: Box[], { x, y, page }: { x: number; y: number; page: Box }): Box {
  const strip: Box = { left: x, top: page.top, right: x, bottom: page.bottom };
  for (const box of obstacles) {
    if (box.left > x || box.right < x) continue;
    if (box.top <= y) strip.top = Math.max(strip.top, box.bottom);
    if (box.bottom >= y) strip.bottom = Math.min(strip.bottom, box.top);
  }
  return strip;
}

function partsColumns(strip: Box, em: number, index: SpatialIndex<Phrase>): boolean {
  const right = linesFacing(strip, { way: 1, reach: INDENT * em, index });
  const isAligned = (line: SideLine): boolean =>
    right.filter(({ box }) => Math.abs(box.left - line.box.left) < COLUMN.alignment * em).length >= COLUMN.alignedLines;
  if (!isRunningText(right) || !right.some(isAligned)) return false;
  const left = linesFacing(strip, { way: -1, reach: RAG * em, index });
  if (
    !isRunningText(left) ||
    ![left, right].some((side) => median(side.map(({ box, size }) => width(box) / size)) > COLUMN.width)
  ) {
    return false;
  }
  // The cells of a table's row start level with each other, which paragraphs do only by chance.
  const [ours, theirs] = [left, right].map((side) => side.filter(({ opens }) => opens));
  const level =
    ours.filter(({ box }) => theirs.some((other) => Math.abs(other.box.top - box.top) < TABLE_ROWS.level * em)).length;
  return level < TABLE_ROWS.fewest || level < TABLE_ROWS.fraction * Math.max(ours.length, theirs.length);
}

function isRunningText(lines: SideLine[]): boolean {
  const wordy = lines.filter(({ words }) => words >= 2);
  return wordy.filter(({ runsOn }) => runsOn).length >= 2 && fraction(wordy, ({ runsOn }) => runsOn) > MIN_RUN_ON;
}

/** The lines that face a strip from its right (1) or its left (-1), from the top. */
function linesFacing(
  strip: Box,
  { way, reach, index }: { way: 1 | -1; reach: number; index: SpatialIndex<Phrase> },
): SideLine[] {
  const beyond = (box: Box, distance: number): Box =>
    way > 0
      ? { ...box, left: box.right, right: box.right + distance }
      : { ...box, left: box.left - distance, right: box.left };
  const nearness = ({ box }: Phrase): number => way > 0 ? -box.left : box.right;
  const facing = index.meeting(beyond(grow(strip, 0, -1), reach)).sort((a, b) => nearness(b) - nearness(a));
  const taken = new SpatialIndex<Phrase>();
  const lines = facing.flatMap((first) => {
    const middle: Box = { left: -Infinity, top: centreY(first.box), right: Infinity, bottom: centreY(first.box) };
    if (taken.meeting(middle).length > 0) return [];
    taken.add(first);
    // The words of a justified line may stand far apart, but it takes only a few to tell what the line is.
    const line = [first];
    for (let last: Phrase | undefined = first; last && line.length < LINE.phrases; last && line.push(last)) {
      const { box, size }: Phrase = last;
      const near = index.meeting(
        beyond({ ...middle, left: box.left, right: box.right }, (isProse(last) ? LINE.gapAfterProse : LINE.gap) * size),
      );
      last = maxBy(near.filter((other) => !line.includes(other)), nearness);
    }
    return [way > 0 ? line : line.reverse()];
  }).sort((a, b) => a[0].baseline - b[0].baseline);
  return lines.map((line, at) => {
    const [{ size, baseline, text }] = line;
    const pitch = (baseline - (lines[at - 1]?.[0].baseline ?? -Infinity)) / size;
    const runsOn = pitch < PITCH.runsOn && startsMidway(text);
    const words = sum(line, (phrase) => countWords(phrase.text));
    return { box: boxAround(line), size, words, runsOn, opens: pitch > PITCH.opens && !runsOn };
  });
}

import { type Box, boxAround, centreY, grow, height, overlapY, width } from "#base/box.ts";
import { maxBy } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { fraction, median, sum } from "#base/statistics.ts";
import type { Marks, Rule } from "./marks.ts";
import { countWords, isMarker } from "./patterns.ts";
import type { Phrase } from "./phrases.ts";

/** A line on one side of a white strip. */
interface Bank {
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

/** Whether a line is long enough to be running text. */
export function isProse({ text, box, size }: Phrase): boolean {
  return width(box) > 11 * size && countWords(text) >= 4;
}

/** Whether a text starts as no sentence or entry does. */
export function startsMidway(text: string): boolean {
  return /^[^\p{L}\d]?[\p{Ll}\p{Lo}]/u.test(text);
}

/** The strips of white between columns of running text, each as a line down its right side. */
export function guttersOf(all: Phrase[], { across, box: page }: Marks): Rule[] {
  const phrases = all.filter(({ words }) => !words[0].turned);
  const index = new SpatialIndex(phrases);
  // The space after a bullet or a footnote's number is no gutter.
  const obstacles = [
    ...phrases.map(({ box, text, size }): Box =>
      isMarker(text) || /^\d{1,3}$/.test(text) ? { ...box, right: box.right + 1.5 * size } : box
    ),
    ...across.filter(({ faint }) => !faint).map(({ box }) => box),
  ];
  const tried = new SpatialIndex<Rule>();
  const gutters: Rule[] = [];
  for (const { box, size, text } of phrases.toSorted((a, b) => a.box.left - b.box.left)) {
    const [x, y] = [box.left - 0.35 * size, centreY(box)];
    if (countWords(text) === 0 || tried.meeting({ left: x - 0.3 * size, top: y, right: x, bottom: y }).length > 0) {
      continue;
    }
    if (index.meeting({ left: x - RAG * size, top: y - 6 * size, right: x, bottom: y + 6 * size }).length === 0) {
      continue;
    }
    const strip = whiteStrip(obstacles, { x, y, page });
    tried.add({ box: strip });
    const isKnown = gutters.some((known) => x - known.box.left < INDENT * size && overlapY(known.box, box) > 0);
    if (!isKnown && height(strip) > 3 * size && partsColumns(strip, size, index)) gutters.push({ box: strip });
  }
  return gutters;
}

/** The plumb line through a point, as far up and down as nothing crosses it. */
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
  const right = bankOf(strip, { way: 1, reach: INDENT * em, index });
  const isAligned = (line: Bank): boolean =>
    right.filter(({ box }) => Math.abs(box.left - line.box.left) < 0.2 * em).length >= 3;
  if (!flows(right) || !right.some(isAligned)) return false;
  const left = bankOf(strip, { way: -1, reach: RAG * em, index });
  if (!flows(left) || ![left, right].some((side) => median(side.map(({ box, size }) => width(box) / size)) > 10)) {
    return false;
  }
  // The cells of a table's row start level with each other, which paragraphs do only by chance.
  const [ours, theirs] = [left, right].map((side) => side.filter(({ opens }) => opens));
  const level = ours.filter(({ box }) => theirs.some((other) => Math.abs(other.box.top - box.top) < 0.3 * em)).length;
  return level < 4 || level < 0.85 * Math.max(ours.length, theirs.length);
}

function flows(lines: Bank[]): boolean {
  const wordy = lines.filter(({ words }) => words >= 2);
  return wordy.filter(({ runsOn }) => runsOn).length >= 2 && fraction(wordy, ({ runsOn }) => runsOn) > 0.25;
}

/** The lines that face a strip from its right (1) or its left (-1), from the top. */
function bankOf(
  strip: Box,
  { way, reach, index }: { way: 1 | -1; reach: number; index: SpatialIndex<Phrase> },
): Bank[] {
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
    for (let last: Phrase | undefined = first; last && line.length < 6; last && line.push(last)) {
      const { box, size }: Phrase = last;
      const near = index.meeting(
        beyond({ ...middle, left: box.left, right: box.right }, (isProse(last) ? 1 : 2.2) * size),
      );
      last = maxBy(near.filter((other) => !line.includes(other)), nearness);
    }
    return [way > 0 ? line : line.reverse()];
  }).sort((a, b) => a[0].baseline - b[0].baseline);
  return lines.map((line, at) => {
    const [{ size, baseline, text }] = line;
    const pitch = (baseline - (lines[at - 1]?.[0].baseline ?? -Infinity)) / size;
    const runsOn = pitch < 2.2 && startsMidway(text);
    const words = sum(line, (phrase) => countWords(phrase.text));
    return { box: boxAround(line), size, words, runsOn, opens: pitch > 1.5 && !runsOn };
  });
}

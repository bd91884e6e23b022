// Finds the columns of a grid or of aligned text.
import { centreX } from "#base/box.ts";
import { maxBy } from "#base/lists.ts";
import { fraction } from "#base/statistics.ts";
import type { Word } from "../text/marks.ts";
import { countWords } from "../text/patterns.ts";
import { type Phrase, type Row, rowOf } from "../text/phrases.ts";
import { cutPhrase } from "./cell_lines.ts";
import { isQuantity } from "./figures.ts";
import { columnsOf, type Edge, type Region, ruledEdges } from "./region.ts";

/** A strip of a table, with the number of lines that have text on both sides of it, and that run across it. */
interface Strip {
  from: number;
  to: number;
  parted: number;
  crossed: number;
}

/**
 * A column edge must separate this many lines for each line that crosses it, such as a heading over several columns.
 */
const PARTED_PER_CROSSED = 2;
/** In choosing among strips, a line that crosses one counts this many times as much as a line that it parts. */
const CROSSING_COST = 3;
/** A strip's width, in points times this, only breaks ties. */
const WIDTH_WEIGHT = 1e-4;
/** Between vertical rules, a white strip may be only the spaces of justified cells. These fractions of lines tell. */
const AMONG_RULES = { leastParted: 0.4, mostCrossed: 0.35, partedIfWords: 0.8 };
/** A column of figures has one in this fraction of its cells. */
const FIGURES = 0.5;
/** In points: closer edges are level, and a narrower strip is none. */
const TOLERANCE = 0.5;
/** A word starts or ends a cell if this fraction of the lines have a cell that does so at the same place. */
const ALIGNED_CELLS = 0.5;
/** A line that starts with this many words is prose, some word of which lines up by chance. */
const PROSE_WORDS = 12;

/** The edges of a table's columns, outer ones included: its vertical rules, and the white strips that its lines share. */
export function columnEdges(region: Region): Edge[] {
  const ruled = ruledEdges(region.down, "x", region);
  const edges = ruled.flatMap((edge, index) => {
    if (index === 0) return [edge];
    const inside = ({ box }: Phrase): boolean => centreX(box) >= ruled[index - 1].at && centreX(box) <= edge.at;
    const lines = region.lines.map(({ phrases }) => phrases.filter(inside)).filter(({ length }) => length > 0);
    return [...whiteEdges(lines, ruled.length > 2).map((at) => ({ at, rules: [] })), edge];
  });
  return withoutFalseEdges(edges, region.lines);
}

/** In a table with vertical rules, a white strip needs more evidence to be an edge than in a table without them. */
function whiteEdges(lines: Phrase[][], amongRules: boolean): number[] {
  const several = lines.filter(({ length }) => length > 1);
  const fewestParted = amongRules ? 2 : 1;
  const strip = maxBy(
    stripsOf(several).filter(({ parted, crossed }) => parted >= Math.max(fewestParted, PARTED_PER_CROSSED * crossed)),
    ({ parted, crossed, from, to }) => parted - CROSSING_COST * crossed + (to - from) * WIDTH_WEIGHT,
  );
  if (!strip) return [];
  // Wrapped lines and group headings reach into the strip, so take the part of it that fewest of them cover.
  const parts = stripsOf(lines).filter(({ from, to }) => from >= strip.from && to <= strip.to);
  const clearest = maxBy(parts, ({ crossed, from, to }) => (to - from) * WIDTH_WEIGHT - crossed) ?? strip;
  const at = (clearest.from + clearest.to) / 2;
  const side = (keep: (phrase: Phrase) => boolean): Phrase[][] =>
    lines.map((line) => line.filter(keep)).filter(({ length }) => length > 0);
  const [left, right] = [side(({ box }) => box.right <= at), side(({ box }) => box.left >= at)];
  if (amongRules && !partsRuledColumn({ ...clearest, parted: strip.parted }, lines.length, right.flat())) return [];
  return [...whiteEdges(left, amongRules), at, ...whiteEdges(right, amongRules)];
}

/** Papers rule only between groups of columns, and leave empty the cells that repeat the row above. */
function partsRuledColumn({ parted, crossed }: Strip, lineCount: number, right: Phrase[]): boolean {
  if (crossed > AMONG_RULES.mostCrossed * lineCount) return false;
  if (fraction(right, isQuantity) < FIGURES) return parted >= AMONG_RULES.partedIfWords * lineCount;
  return crossed === 0 && right.filter(isQuantity).length > 1 || parted >= AMONG_RULES.leastParted * lineCount;
}

function stripsOf(lines: Phrase[][]): Strip[] {
  const events = lines.flatMap((line) =>
    line.flatMap(({ box }, index) => [
      { x: box.left, crossed: 1, parted: index > 0 ? -1 : 0 },
      { x: box.right, crossed: -1, parted: index < line.length - 1 ? 1 : 0 },
    ])
  ).sort((a, b) => a.x - b.x);
  let [parted, crossed] = [0, 0];
  return events.slice(0, -1).map((event, index) => ({
    from: event.x,
    to: events[index + 1].x,
    parted: parted += event.parted,
    crossed: crossed += event.crossed,
  })).filter(({ from, to }) => to - from > TOLERANCE);
}

/** Two columns that no line fills both of are one, such as a heading on the left over figures on the right. */
function withoutFalseEdges(edges: Edge[], lines: Row[]): Edge[] {
  const filled = lines.map(({ phrases }) =>
    new Set(phrases.map((phrase) => columnsOf(phrase, edges)).flatMap(([first, last]) => first === last ? [first] : []))
  );
  const needless = edges.findIndex((edge, index) =>
    index > 0 && index < edges.length - 1 && edge.rules.length === 0 &&
    !filled.some((line) => line.has(index - 1) && line.has(index))
  );
  return needless < 0 ? edges : withoutFalseEdges(edges.toSpliced(needless, 1), lines);
}

/** Splits the phrases that only seem to span columns, because their cells stand no more than a space apart. */
export function partedAtEdges(lines: Row[], edges: Edge[]): Row[] {
  const phrases = lines.flatMap((line) => line.phrases);
  const linesUp = ({ box }: Word, side: "left" | "right"): boolean =>
    phrases.filter((other) => Math.abs(other.box[side] - box[side]) < TOLERANCE).length >=
      Math.max(2, ALIGNED_CELLS * lines.length);
  const isNumber = (word: Word): boolean => isQuantity(word) && /\d/.test(word.text);
  const areTwoNumbers = (word: Word, before: Word): boolean =>
    isNumber(word) && isNumber(before) && edges.some(({ at }) => at > centreX(before.box) && at < centreX(word.box));
  return lines.map((line) =>
    rowOf(line.phrases.flatMap((phrase) => {
      const [first, last] = columnsOf(phrase, edges);
      if (first === last) return [phrase];
      const isProse = countWords(line.phrases[0].text) >= PROSE_WORDS;
      const isFlushRight = linesUp(phrase.words.at(-1)!, "right");
      const startsCell = (word: Word, before: Word): boolean =>
        linesUp(word, "left") || isFlushRight && linesUp(before, "right");
      return cutPhrase(phrase, (word, before) => !isProse && startsCell(word, before) || areTwoNumbers(word, before));
    }))
  );
}

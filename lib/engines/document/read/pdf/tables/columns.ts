import { centreX, holds } from "#base/box.ts";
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

/** The edges of a table's columns, outer ones included: its plumb rules, and the white strips that its lines share. */
export function columnEdges(region: Region): Edge[] {
  const ruled = ruledEdges(region.down, "x", region);
  const edges = ruled.flatMap((edge, index) => {
    if (index === 0) return [edge];
    const inside = ({ box }: Phrase): boolean =>
      holds({ left: ruled[index - 1].at, top: -Infinity, right: edge.at, bottom: Infinity }, box);
    const lines = region.lines.map(({ phrases }) => phrases.filter(inside)).filter(({ length }) => length > 0);
    const gaps = whiteEdges(lines, ruled.length > 2);
    return [...gaps.map((at) => ({ at, rules: [] })), edge];
  });
  return withoutFalseEdges(edges, region.lines);
}

/** Among ruled columns, white space needs more to show for itself than where it is all there is. */
function whiteEdges(lines: Phrase[][], amongRules: boolean): number[] {
  const several = lines.filter(({ length }) => length > 1);
  const isEdge = ({ parted, crossed }: Strip): boolean =>
    amongRules ? parted >= Math.max(2, 0.4 * lines.length, 2 * crossed) : parted > 0 && parted >= 2 * crossed;
  const strip = maxBy(
    stripsOf(several).filter(isEdge),
    ({ parted, crossed, from, to }) => parted - 3 * crossed + (to - from) / 1e4,
  );
  if (!strip) return [];
  // Wrapped lines and group headings reach into the strip, so take the part of it that fewest of them cover.
  const parts = stripsOf(lines).filter(({ from, to }) => from >= strip.from && to <= strip.to);
  const clearest = maxBy(parts, ({ crossed, from, to }) => (to - from) / 1e4 - crossed) ?? strip;
  if (amongRules && clearest.crossed > 0.35 * lines.length) return [];
  const at = (clearest.from + clearest.to) / 2;
  const side = (keep: (phrase: Phrase) => boolean): Phrase[][] =>
    lines.map((line) => line.filter(keep)).filter(({ length }) => length > 0);
  const [left, right] = [side(({ box }) => box.right <= at), side(({ box }) => box.left >= at)];
  if (amongRules && fraction(right.flat(), isQuantity) < 0.5 && strip.parted < 0.8 * lines.length) return [];
  return [...whiteEdges(left, amongRules), at, ...whiteEdges(right, amongRules)];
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
  })).filter(({ from, to }) => to - from > 0.5);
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

/** Parts the phrases that only seem to span columns, because their cells stand no more than a space apart. */
export function partedAtEdges(lines: Row[], edges: Edge[]): Row[] {
  const phrases = lines.flatMap((line) => line.phrases);
  const alignsWithOthers = ({ box }: Word, line: Row): boolean =>
    phrases.filter((other) => Math.abs(other.box.left - box.left) < 0.5).length >= Math.max(2, 0.5 * lines.length) &&
    countWords(line.phrases[0].text) < 12;
  return lines.map((line) =>
    rowOf(line.phrases.flatMap((phrase) => {
      const [first, last] = columnsOf(phrase, edges);
      if (first === last) return [phrase];
      const crossing = (word: Word, before: Word): boolean =>
        edges.some(({ at }) => at > centreX(before.box) && at < centreX(word.box));
      return cutPhrase(phrase, (word, before) =>
        alignsWithOthers(word, line) ||
        (crossing(word, before) && isQuantity(word) && isQuantity(before) && /\d/.test(word.text) &&
          /\d/.test(before.text)));
    }))
  );
}

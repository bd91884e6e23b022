// Joins phrases into rows. A row runs across the cells of a table, but stops at the gutter between two columns.
import { type Box, boxAround, type Boxed, grow, height, overlapX, overlapY, width } from "#base/box.ts";
import { fraction, quantile } from "#base/statistics.ts";
import { SpatialIndex } from "#base/spatial_index.ts";

/** Words that follow each other with no wide gap, and their letters from the left. */
export interface Phrase extends Boxed {
  letters: Box[];
}

/** Phrases that are read as one line, from left to right. */
export interface Row<Part extends Phrase = Phrase> extends Boxed {
  phrases: Part[];
}

/** How many lines must start at one place for the space before them to be a gutter. */
const MIN_COLUMN_LINES = 4;
/** A line of prose is at least this many times as long as it is high. */
const PROSE_LENGTH = 8;
const REACH_IN_LINES = 16;
/** A gutter parts two columns when this share of the lines on each side of it are prose. */
const MOSTLY_PROSE = 0.6;
/** Lines are level when their baselines are within this part of a letter's height. Beside a sidebar, few of them are. */
const [LEVEL_STEP, FEW_LEVEL] = [0.2, 0.4];

/** The rows that some phrases, sorted from the left, stand in. */
export function rowsOf<Part extends Phrase>(phrases: Part[]): Row<Part>[] {
  const index = new SpatialIndex<Phrase>(phrases);
  const before = neighboursOf(phrases, index);
  const edges = new Map([...before].map(([right, left]) => [right, alignedWith(right, left, index)]));
  const isLoose = (right: Phrase, left: Phrase): boolean =>
    -overlapX(left.box, right.box) < 2.5 * height(right.box) && edges.get(right)!.length < MIN_COLUMN_LINES;
  const stretches = new Map(
    join<Phrase>(phrases, before, isLoose).flatMap((row) => row.phrases.map((phrase) => [phrase, row])),
  );
  const isProse = (phrase?: Phrase): boolean =>
    phrase !== undefined && width(stretches.get(phrase)!.box) >= PROSE_LENGTH * height(phrase.box);

  return join(phrases, before, (right) => {
    const starts = edges.get(right)!;
    if (starts.length < MIN_COLUMN_LINES) return true;
    const paired = fraction(starts, (start) => before.has(start));
    const areColumns = fraction(starts, isProse) >= MOSTLY_PROSE &&
      fraction(starts, (start) => isProse(before.get(start))) >= MOSTLY_PROSE * paired;
    const isLevel = (start: Phrase): boolean =>
      before.has(start) && stepBetween(before.get(start)!, start) < LEVEL_STEP;
    const isSidebar = -overlapX(before.get(right)!.box, right.box) > 2 * height(right.box) &&
      fraction(starts, isLevel) < FEW_LEVEL * paired;
    return !areColumns && !isSidebar;
  });
}

/** For each phrase, the one just before it on the same line. */
function neighboursOf(phrases: Phrase[], index: SpatialIndex<Phrase>): Map<Phrase, Phrase> {
  const pairs = phrases.flatMap((right) =>
    index.meeting({ ...right.box, left: -Infinity, right: right.box.left })
      .filter(({ box }) => box.left < right.box.left && box.right < right.box.right && overlapY(box, right.box) > 0)
      .map((left) => ({ left, right, gap: -overlapX(left.box, right.box) }))
      .sort((a, b) => a.gap - b.gap).slice(0, 4)
      .filter(({ left, gap }) => gap > -2 * height(right.box) && standTogether(left, right))
  );
  const before = new Map<Phrase, Phrase>();
  const taken = new Set<Phrase>();
  for (const { left, right } of pairs.sort((a, b) => a.gap - b.gap)) {
    if (before.has(right) || taken.has(left)) continue;
    before.set(right, left);
    taken.add(left);
  }
  return before;
}

function standTogether(left: Phrase, right: Phrase): boolean {
  const [a, b] = [bandAt(left, right.box.left), bandAt(right, right.box.left)];
  const heights = [a.bottom - a.top, b.bottom - b.top];
  const shared = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return shared >= 0.5 * Math.min(...heights) && Math.max(...heights) < 3 * Math.min(...heights);
}

/** How far apart two phrases' baselines are, in heights of a letter. */
function stepBetween(left: Phrase, right: Phrase): number {
  const [a, b] = [bandAt(left, right.box.left), bandAt(right, right.box.left)];
  return Math.abs(a.bottom - b.bottom) / Math.max(a.bottom - a.top, b.bottom - b.top);
}

/** The phrases that start about where `right` does, as far up and down as the space before it stays open. */
function alignedWith(right: Phrase, left: Phrase, index: SpatialIndex<Phrase>): Phrase[] {
  const size = height(right.box);
  if (-overlapX(left.box, right.box) < 0.7 * size) return [];
  const start = right.box;
  const near = index.meeting(grow(start, 3 * size, REACH_IN_LINES * size));
  // The line may be an indented one, so the gutter is also looked for further left.
  const edges = [0, 1, 2].map((indent) => start.left - indent * size).filter((x) => x - 0.7 * size >= left.box.right);
  const found = edges.map((edge) => {
    const crossing = near.filter(({ box }) => box.left < edge - 0.3 * size && box.right > edge - 0.6 * size).map((
      { box },
    ) => box.top);
    const top = Math.max(...crossing.filter((y) => y < start.top));
    const bottom = Math.min(...crossing.filter((y) => y >= start.top));
    return near.filter(({ box }) =>
      box.top > top && box.top < bottom && box.left >= edge - 0.3 * size && box.left < edge + size
    );
  });
  return found.sort((a, b) => b.length - a.length)[0] ?? [];
}

function join<Part extends Phrase>(
  phrases: Part[],
  before: Map<Phrase, Phrase>,
  joins: (right: Phrase, left: Phrase) => boolean,
): Row<Part>[] {
  const rows = new Map<Phrase, Part[]>();
  for (const phrase of phrases) {
    const left = before.get(phrase);
    const row = left && joins(phrase, left) ? rows.get(left)! : [];
    row.push(phrase);
    rows.set(phrase, row);
  }
  return [...new Set(rows.values())].map((row) => ({ box: boxAround(row), phrases: row }));
}

/** The top and bottom of the letters near one place along a phrase. */
export function bandAt({ letters }: Phrase, x: number): { top: number; bottom: number } {
  const after = letters.findIndex((letter) => letter.left > x);
  const start = Math.max(Math.min(after < 0 ? letters.length : after, letters.length - 4) - 4, 0);
  const near = letters.slice(start, start + 8);
  return { top: quantile(near.map(({ top }) => top), 0.1), bottom: quantile(near.map(({ bottom }) => bottom), 0.625) };
}

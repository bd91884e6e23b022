// Joins phrases into rows. A row runs across the cells of a table, but stops at the gutter between two columns.
import { type Box, enclosing } from "#engines/image/pixels.ts";
import { bandAt, gapBetween, type Phrase, sharedHeight } from "./phrases.ts";
import { Shelves } from "./shelves.ts";

/** Phrases that are read as one line, from left to right. */
export interface Row extends Box {
  phrases: Phrase[];
}

/** How many lines must start at one place for the space before them to be a gutter. */
const MIN_COLUMN_LINES = 4;
/** A line of prose is at least this many times as long as it is high. */
const PROSE_LENGTH = 8;
const REACH_IN_LINES = 16;

/** The rows that some phrases, sorted from the left, stand in. */
export function rowsOf(phrases: Phrase[], usual: number): Row[] {
  const shelves = Shelves.of(phrases, 4 * usual);
  const before = neighboursOf(phrases, shelves);
  const edges = new Map([...before].map(([right, left]) => [right, alignedWith(right, left, shelves)]));
  const isLoose = (right: Phrase, left: Phrase): boolean =>
    gapBetween(left, right) < 2.5 * right.height && edges.get(right)!.length < MIN_COLUMN_LINES;
  const stretches = new Map(
    join(phrases, before, isLoose).flatMap((row) => row.phrases.map((phrase) => [phrase, row])),
  );
  const isProse = (phrase?: Phrase): boolean =>
    phrase !== undefined && stretches.get(phrase)!.width >= PROSE_LENGTH * phrase.height;

  return join(phrases, before, (right) => {
    const starts = edges.get(right)!;
    if (starts.length < MIN_COLUMN_LINES) return true;
    const share = (test: (start: Phrase) => boolean): number => starts.filter(test).length / starts.length;
    const paired = share((start) => before.has(start));
    const areColumns = share(isProse) >= 0.6 && share((start) => isProse(before.get(start))) >= 0.6 * paired;
    const isLevel = (start: Phrase): boolean => before.has(start) && stepBetween(before.get(start)!, start) < 0.2;
    const isSidebar = gapBetween(before.get(right)!, right) > 2 * right.height && share(isLevel) < 0.4 * paired;
    return !areColumns && !isSidebar;
  });
}

/** For each phrase, the one just before it on the same line. */
function neighboursOf(phrases: Phrase[], shelves: Shelves<Phrase>): Map<Phrase, Phrase> {
  const pairs = phrases.flatMap((right) =>
    [...shelves.near(right)]
      .filter((left) =>
        left.x < right.x && left.x + left.width < right.x + right.width && sharedHeight(left, right) > 0
      )
      .map((left) => ({ left, right, gap: gapBetween(left, right) }))
      .sort((a, b) => a.gap - b.gap).slice(0, 4)
      .filter(({ left, gap }) => gap > -2 * right.height && standTogether(left, right))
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
  const [a, b] = [bandAt(left, right.x), bandAt(right, right.x)];
  const heights = [a.bottom - a.top, b.bottom - b.top];
  const shared = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return shared >= 0.5 * Math.min(...heights) && Math.max(...heights) < 3 * Math.min(...heights);
}

/** How far apart two phrases' baselines are, in heights of a letter. */
function stepBetween(left: Phrase, right: Phrase): number {
  const [a, b] = [bandAt(left, right.x), bandAt(right, right.x)];
  return Math.abs(a.bottom - b.bottom) / Math.max(a.bottom - a.top, b.bottom - b.top);
}

/** The phrases that start about where `right` does, as far up and down as the space before it stays open. */
function alignedWith(right: Phrase, left: Phrase, shelves: Shelves<Phrase>): Phrase[] {
  const size = right.height;
  if (gapBetween(left, right) < 0.7 * size) return [];
  const near = [...shelves.near({ ...right, y: right.y - REACH_IN_LINES * size, height: 2 * REACH_IN_LINES * size })];
  // The line may be an indented one, so the gutter is also looked for further left.
  const found = [0, 1, 2].map((indent) => right.x - indent * size).filter((x) => x - 0.7 * size >= left.x + left.width)
    .map((edge) => {
      const crossing = near.filter(({ x, width }) => x < edge - 0.3 * size && x + width > edge - 0.6 * size).map((
        { y },
      ) => y);
      const top = Math.max(...crossing.filter((y) => y < right.y));
      const bottom = Math.min(...crossing.filter((y) => y >= right.y));
      return near.filter(({ x, y }) => y > top && y < bottom && x >= edge - 0.3 * size && x < edge + size);
    });
  return found.sort((a, b) => b.length - a.length)[0] ?? [];
}

function join(phrases: Phrase[], before: Map<Phrase, Phrase>, joins: (right: Phrase, left: Phrase) => boolean): Row[] {
  const rows = new Map<Phrase, Phrase[]>();
  for (const phrase of phrases) {
    const left = before.get(phrase);
    const row = left && joins(phrase, left) ? rows.get(left)! : [];
    row.push(phrase);
    rows.set(phrase, row);
  }
  return [...new Set(rows.values())].map((row) => ({ ...enclosing(row), phrases: row }));
}

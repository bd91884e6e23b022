import { type Box, boxAround, type Boxed, centreY, height, overlapX, overlapY, width } from "#base/box.ts";

/** Rows that stand one under another: a column, or a part of one. */
export interface Block<Row extends Boxed> extends Boxed {
  rows: Row[];
}

/** How many rows before and after a row may stand beside it. */
const NEIGHBOURS = 12;

/** The blocks that the rows form, in reading order. */
export function blocksOf<Row extends Boxed>(rows: Row[]): Block<Row>[] {
  const sorted = rows.toSorted(fromTheTop);
  const stacks: Row[][] = [];
  sorted.forEach((row, index) => {
    const above = stacks.filter((stack) => isOver(stack.at(-1)!.box, row.box));
    // A row over two columns, or under them, belongs to neither.
    const continuesOne = above.length === 1 &&
      !sorted.slice(Math.max(index - NEIGHBOURS, 0), index + NEIGHBOURS)
        .some(({ box }) => areSideBySide(row.box, box) && isOver(above[0].at(-1)!.box, box));
    if (continuesOne) above[0].push(row);
    else stacks.push([row]);
  });
  return inReadingOrder(withoutNesting(stacks.map((stack) => ({ box: boxAround(stack), rows: stack }))));
}

/** A short line, such as a closing brace, may be under no other and yet lie inside a block. It joins that block. */
function withoutNesting<Row extends Boxed>(blocks: Block<Row>[]): Block<Row>[] {
  const outer: Block<Row>[] = [];
  for (const block of blocks.toSorted((a, b) => b.rows.length - a.rows.length)) {
    const host = outer.find((other) =>
      overlapX(other.box, block.box) > 0.5 * width(block.box) &&
      overlapY(other.box, block.box) > 0.5 * height(block.box) &&
      !block.rows.some(({ box }) => other.rows.some((own) => overlapY(box, own.box) > 0.5 * height(box)))
    );
    if (host) host.rows = [...host.rows, ...block.rows].sort(fromTheTop);
    else outer.push(block);
  }
  return outer.sort((a, b) => fromTheTop(a.rows[0], b.rows[0]));
}

function fromTheTop(a: Boxed, b: Boxed): number {
  return centreY(a.box) - centreY(b.box);
}

function isOver(upper: Box, lower: Box): boolean {
  return overlapX(upper, lower) > 0 && -overlapY(upper, lower) < 2.5 * Math.min(height(upper), height(lower));
}

function areSideBySide(a: Box, b: Box): boolean {
  return overlapX(a, b) < 0 && overlapY(a, b) > 0;
}

function precedes({ box: a }: Boxed, { box: b }: Boxed): boolean {
  const isBeside = overlapY(a, b) > 0.5 * Math.min(height(a), height(b)) &&
    overlapX(a, b) < 0.3 * Math.min(width(a), width(b));
  return isBeside ? a.left < b.left : overlapX(a, b) > 0 && a.top < b.top;
}

/** Takes the highest block that has none left above it or beside it on the left, but finishes a column first. */
function inReadingOrder<Item extends Boxed>(blocks: Item[]): Item[] {
  const waiting = new Map(blocks.map((block) => [block, blocks.filter((other) => precedes(other, block)).length]));
  const ordered: Item[] = [];
  while (waiting.size > 0) {
    const ready = [...waiting.keys()].filter((block) => waiting.get(block) === 0);
    const last = ordered.at(-1)?.box;
    const highest = ready[0] ?? waiting.keys().next().value!;
    const below = last && highest.box.top < centreY(last) && ready.find(({ box }) => overlapX(last, box) > 0);
    const next = below || highest;
    ordered.push(next);
    waiting.delete(next);
    for (const [block, count] of waiting) if (precedes(next, block)) waiting.set(block, count - 1);
  }
  return ordered;
}

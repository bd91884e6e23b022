import { type Box, enclosing } from "#engines/image/pixels.ts";
import { gapBetween, sharedHeight } from "./phrases.ts";
import type { Row } from "./rows.ts";

/** Rows that stand one under another: a column, or a part of one. */
export interface Block extends Box {
  rows: Row[];
}

/** The blocks that the rows form, in reading order. */
export function blocksOf(rows: Row[]): Block[] {
  const sorted = rows.toSorted((a, b) => middleOf(a) - middleOf(b));
  const stacks: Row[][] = [];
  sorted.forEach((row, index) => {
    const above = stacks.filter((stack) => isOver(stack.at(-1)!, row));
    const last = above[0]?.at(-1)!;
    // A row over two columns, or under them, belongs to neither.
    const hasTwin = last &&
      sorted.slice(index + 1, index + 12).some((other) => areSideBySide(row, other) && isOver(last, other));
    const isSecond = last &&
      sorted.slice(Math.max(index - 12, 0), index).some((other) => areSideBySide(row, other) && isOver(last, other));
    if (above.length === 1 && !hasTwin && !isSecond) above[0].push(row);
    else stacks.push([row]);
  });
  return inReadingOrder(withoutNesting(stacks.map((stack) => ({ ...enclosing(stack), rows: stack }))));
}

/** A short line, such as a closing brace, may be under no other and yet lie inside a block. It joins that block. */
function withoutNesting(blocks: Block[]): Block[] {
  const outer: Block[] = [];
  for (const block of blocks.toSorted((a, b) => b.rows.length - a.rows.length)) {
    const host = outer.find((other) =>
      -gapBetween(other, block) > 0.5 * block.width && sharedHeight(other, block) > 0.5 * block.height &&
      !block.rows.some((row) => other.rows.some((own) => sharedHeight(row, own) > 0.5 * row.height))
    );
    if (host) host.rows = [...host.rows, ...block.rows].sort((a, b) => middleOf(a) - middleOf(b));
    else outer.push(block);
  }
  return outer.sort((a, b) => middleOf(a.rows[0]) - middleOf(b.rows[0]));
}

function middleOf({ y, height }: Box): number {
  return y + height / 2;
}

function isOver(upper: Row, lower: Row): boolean {
  return gapBetween(upper, lower) < 0 && -sharedHeight(upper, lower) < 2.5 * Math.min(upper.height, lower.height);
}

function areSideBySide(a: Box, b: Box): boolean {
  return gapBetween(a, b) > 0 && sharedHeight(a, b) > 0;
}

/** Takes the highest block that has none left above it or beside it on the left, but finishes a column first. */
function inReadingOrder(blocks: Block[]): Block[] {
  const precedes = (a: Block, b: Block): boolean => {
    const isBeside = sharedHeight(a, b) > 0.5 * Math.min(a.height, b.height) &&
      gapBetween(a, b) > -0.3 * Math.min(a.width, b.width);
    return isBeside ? a.x < b.x : gapBetween(a, b) < 0 && a.y < b.y;
  };
  const waiting = new Map(blocks.map((block) => [block, blocks.filter((other) => precedes(other, block)).length]));
  const ordered: Block[] = [];
  while (waiting.size > 0) {
    const ready = [...waiting.keys()].filter((block) => waiting.get(block) === 0);
    const last = ordered.at(-1);
    const highest = ready[0] ?? waiting.keys().next().value!;
    const below = last && highest.y < last.y + last.height / 2 && ready.find((block) => gapBetween(last, block) < 0);
    const next = below || highest;
    ordered.push(next);
    waiting.delete(next);
    for (const [block, count] of waiting) if (precedes(next, block)) waiting.set(block, count - 1);
  }
  return ordered;
}

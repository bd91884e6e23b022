// Writes lines out as plain text, with their indentation and the gaps between cells.
import { type Box, centreX, centreY, overlapX, overlapY, unionOf } from "#base/box.ts";
import { median, quantile } from "#base/statistics.ts";
import type { Line, Word } from "./reading.ts";

type Located = Pick<Line, "upright" | "size">;

/** Lines that are read from the top down with no jump back up. */
type Column = Line[];

const MAX_SPACES = 60;
/** What stands for any wide gap, in type whose columns would not line up as text anyway. */
const CELL_GAP = "  ";
/** A paragraph starts after a step of this many times the usual one between lines, or this many times the type's size. */
const PARAGRAPH_STEP = { overUsual: 1.45, overSize: 2.8 };
/** Two blocks get a blank line between them after a step of this many times the type's size. */
const BLOCK_STEP = 2.1;
/** Type has a fixed width when this share of the steps between words is within this fraction of one pitch. */
const [MOSTLY_EVEN, PITCH_TOLERANCE] = [0.7, 0.04];
/** A single space is at least this part of the pitch, and less than this many times the type's size. */
const [NARROWEST_SPACE, WIDEST_SPACE] = [0.9, 1.2];

/** Whether a line of a block is its first, or has more space above it than is usual there. */
export function startsParagraph(block: Located[], index: number): boolean {
  if (index === 0) return true;
  const stepTo = (at: number): number => centreY(block[at].upright) - centreY(block[at - 1].upright);
  const first = Math.max(index - 8, 1);
  const near = block.slice(first, index + 8).map((_, at) => stepTo(first + at));
  return stepTo(index) >
    Math.min(PARAGRAPH_STEP.overUsual * quantile(near, 0.2), PARAGRAPH_STEP.overSize * block[index].size);
}

/** The text of lines in reading order. */
export function textOf(lines: Line[]): string {
  const blocks = new Map([...Map.groupBy(lines, ({ block }) => block)].map(([block, all]) => [block, boxOf(all)]));
  return columnsOf(lines).map((column) => {
    const pitch = pitchOf(column);
    const margins = marginsOf(column, blocks);
    return column.map((line, index) => {
      const gap = index > 0 && isApart(column[index - 1], line) ? "\n" : "";
      return gap + spaced(line, margins.get(line.block)!, pitch);
    }).join("\n");
  }).join("\n\n");
}

function boxOf(lines: Line[]): Box {
  return unionOf(lines.map(({ upright }) => upright));
}

function columnsOf(lines: Line[]): Column[] {
  const columns: Column[] = [];
  lines.forEach((line, index) => {
    if (index === 0 || centreY(line.upright) < lines[index - 1].upright.top) columns.push([]);
    columns.at(-1)!.push(line);
  });
  return columns;
}

function isApart(upper: Line, lower: Line): boolean {
  if (upper.block === lower.block) return upper.paragraph !== lower.paragraph;
  return centreY(lower.upright) - centreY(upper.upright) > BLOCK_STEP * Math.max(upper.size, lower.size);
}

/** For each block of a column, the leftmost start of a line that does not lie under a block beside it. */
function marginsOf(column: Column, blocks: Map<number, Box>): Map<number, number> {
  const own = [...new Set(column.map(({ block }) => block))];
  return new Map(own.map((block) => {
    const box = blocks.get(block)!;
    const beside = [...blocks.values()].filter((other) => other.right < box.left && overlapY(other, box) > 0);
    const wall = Math.max(...beside.map(({ right }) => right));
    return [block, Math.min(...own.map((other) => blocks.get(other)!.left).filter((x) => x > wall))];
  }));
}

/** The width of every character, if most of a column is in type of fixed width. */
function pitchOf(column: Column): number | undefined {
  const pairs = column.flatMap(({ words, size }) =>
    words.slice(1).map((word, index) => ({ word, before: words[index] }))
      .filter(({ word, before }) => gapBefore(word, before) < WIDEST_SPACE * size)
  );
  const steps = pairs.map(({ word, before }) =>
    (centreOf(word) - centreOf(before)) / ((before.text.length + word.text.length) / 2 + 1)
  );
  const pitch = median(steps);
  const even = steps.filter((step) => Math.abs(step / pitch - 1) < PITCH_TOLERANCE);
  // A few words of other type can be evenly spaced by chance, but its spaces are narrower than its letters.
  const hasFullSpaces = median(pairs.map(({ word, before }) => gapBefore(word, before))) >= NARROWEST_SPACE * pitch;
  return pitch > 0 && hasFullSpaces && even.length >= Math.max(MOSTLY_EVEN * steps.length, 2) ? pitch : undefined;
}

function centreOf({ upright }: Word): number {
  return centreX(upright);
}

function gapBefore({ upright }: Word, { upright: before }: Word): number {
  return -overlapX(upright, before);
}

function spaced({ words, size, upright }: Line, margin: number, pitch: number | undefined): string {
  const spaces = (count: number): string => " ".repeat(Math.min(Math.max(Math.round(count), 0), MAX_SPACES));
  // A narrow character stands in the middle of its cell, so a word's centre places it better than its edge.
  const edge = (word: Word, side: -1 | 1): number => centreOf(word) + side * word.text.length * pitch! / 2;
  const indent = pitch ? (edge(words[0], -1) - margin) / pitch + 0.1 : (upright.left - margin) / (size / 2);
  const gaps = words.map((word, index) => {
    if (index === 0) return pitch || indent >= 1.5 ? spaces(indent) : "";
    if (gapBefore(word, words[index - 1]) < (pitch ? 1.7 * pitch : 1.5 * size)) return " ";
    return pitch ? spaces(Math.max((edge(word, -1) - edge(words[index - 1], 1)) / pitch, 1)) : CELL_GAP;
  });
  return words.map(({ text }, index) => gaps[index] + text).join("");
}

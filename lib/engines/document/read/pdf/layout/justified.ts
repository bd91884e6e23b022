import { boxAround, centreY, grow } from "#base/box.ts";
import { chunkBy } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { fraction } from "#base/statistics.ts";
import type { Rule } from "../text/marks.ts";
import { countWords } from "../text/patterns.ts";
import { joinPhrases, type Phrase, rowsOf } from "../text/phrases.ts";

/** In ems: no space of a justified line is wider. */
const WIDEST_SPACE = 5;
/** The words of a line differ in size by less than this fraction. */
const SAME_SIZE = 0.15;
/** An unbroken line has at least this many words. */
const FEWEST_WORDS = 4;
/** In ems: how far the next line of a paragraph is, and how far its right and its indented left edge may differ. */
const NEXT_LINE = { gap: 1.2, right: 0.3, left: 4 };
/** The widest space of a line is less than this many times the narrowest, plus `slack` ems. */
const EVEN_SPACES = { ratio: 1.35, slack: 0.15 };
/** In prose, at least this fraction of the words have letters. */
const MIN_LETTERED = 0.5;

/**
 * Joins the words of loosely justified lines, which would otherwise look like a table's cells. Such a line has even spaces,
 * and the same edges as an unbroken line of its paragraph.
 */
export function withJustifiedLines(phrases: Phrase[], barriers: Rule[]): Phrase[] {
  const walls = new SpatialIndex(barriers);
  const follows = (right: Phrase, line: Phrase[]): boolean => {
    const [left, y] = [line.at(-1)!, centreY(right.box)];
    return right.box.left - left.box.right < WIDEST_SPACE * left.size &&
      Math.abs(right.size - left.size) < SAME_SIZE * left.size &&
      walls.meeting({ left: left.box.right, top: y, right: right.box.left, bottom: y }).length === 0;
  };
  const lines = rowsOf(phrases.filter(({ words }) => !words[0].turned)).flatMap((row) => chunkBy(row.phrases, follows));
  const loose = new SpatialIndex(lines.filter(isEvenlySpaced).map((parts) => ({ parts, box: boxAround(parts) })));
  const whole = lines.filter((line) => line.length === 1 && countWords(line[0].text) >= FEWEST_WORDS).flat();
  const joined = new Map<Phrase, Phrase[]>();
  for (const { box, size } of whole) {
    for (const { parts, box: other } of loose.meeting(grow(box, 0, NEXT_LINE.gap * size))) {
      const hasSameEdges = Math.abs(other.right - box.right) <= NEXT_LINE.right * size &&
        Math.abs(other.left - box.left) <= NEXT_LINE.left * size;
      if (joined.has(parts[0]) || !hasSameEdges) continue;
      // A line that has been joined is evidence for its own neighbours in turn.
      whole.push(joinPhrases(parts));
      parts.forEach((part, index) => joined.set(part, index === 0 ? whole.slice(-1) : []));
    }
  }
  return phrases.flatMap((phrase) => joined.get(phrase) ?? phrase);
}

function isEvenlySpaced(parts: Phrase[]): boolean {
  if (parts.length < 2) return false;
  const words = parts.flatMap((part) => part.words);
  const spaces = words.slice(1).flatMap((word, index) =>
    // Some typesetters stretch the space after a stop more than the others.
    word.glued || /[.:;?!]$/.test(words[index].text) ? [] : word.box.left - words[index].box.right
  );
  return Math.max(...spaces) < EVEN_SPACES.ratio * Math.min(...spaces) + EVEN_SPACES.slack * parts[0].size &&
    fraction(words, ({ text }) => /\p{L}/u.test(text)) >= MIN_LETTERED;
}

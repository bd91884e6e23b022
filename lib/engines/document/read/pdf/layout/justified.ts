import { boxAround, centreY, grow } from "#base/box.ts";
import { chunkBy } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { fraction } from "#base/statistics.ts";
import type { Rule } from "../text/marks.ts";
import { countWords } from "../text/patterns.ts";
import { joinPhrases, type Phrase, rowsOf } from "../text/phrases.ts";

/** In ems: no space of a justified line is wider. */
const WIDEST_SPACE = 5;

/**
 * Joins the words of loosely justified lines, which would else look like a table's cells. Such a line has even spaces,
 * and the same edges as an unbroken line of its paragraph.
 */
export function withJustifiedLines(phrases: Phrase[], barriers: Rule[]): Phrase[] {
  const walls = new SpatialIndex(barriers);
  const follows = (right: Phrase, line: Phrase[]): boolean => {
    const [left, y] = [line.at(-1)!, centreY(right.box)];
    return right.box.left - left.box.right < WIDEST_SPACE * left.size &&
      Math.abs(right.size - left.size) < 0.15 * left.size &&
      walls.meeting({ left: left.box.right, top: y, right: right.box.left, bottom: y }).length === 0;
  };
  const lines = rowsOf(phrases.filter(({ words }) => !words[0].turned)).flatMap((row) => chunkBy(row.phrases, follows));
  const loose = new SpatialIndex(lines.filter(isEvenlySpaced).map((parts) => ({ parts, box: boxAround(parts) })));
  const whole = lines.filter((line) => line.length === 1 && countWords(line[0].text) >= 4).flat();
  const joined = new Map<Phrase, Phrase[]>();
  for (const { box, size } of whole) {
    for (const { parts, box: other } of loose.meeting(grow(box, 0, 1.2 * size))) {
      if (
        joined.has(parts[0]) || Math.abs(other.right - box.right) > 0.3 * size ||
        Math.abs(other.left - box.left) > 4 * size
      ) {
        continue;
      }
      // A line that has been joined vouches for its own neighbours.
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
  return Math.max(...spaces) < 1.35 * Math.min(...spaces) + 0.15 * parts[0].size &&
    fraction(words, ({ text }) => /\p{L}/u.test(text)) >= 0.5;
}

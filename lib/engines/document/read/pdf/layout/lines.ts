import { type Box, boxAround, centreY, height, overlapY } from "#base/box.ts";
import { maxBy } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { type Rule, type Shape, textBox, type Word } from "../text/marks.ts";
import { BULLET, countWords, isMarker, LEADER, SECTION_NUMBER } from "../text/patterns.ts";
import { joinPhrases, type Phrase } from "../text/phrases.ts";

/** In points. */
const TALLEST_INLINE = 30;

/** Joins phrases into lines across the wide spaces of justified text and after list markers, but not across columns. */
export function linesOf(phrases: Phrase[], barriers: Rule[], shapes: Shape[]): Phrase[] {
  const pictures = new SpatialIndex(shapes.filter(({ kind, box }) => kind !== "fill" && height(box) < TALLEST_INLINE));
  const index = new SpatialIndex(phrases);
  const walls = new SpatialIndex(barriers);
  const taken = new Set<Phrase>();
  return phrases.toSorted((a, b) => a.box.left - b.box.left).flatMap((first) => {
    if (taken.has(first)) return [];
    const line = [first];
    for (let last = first; !last.words[0].turned;) {
      const next = nextOnLine(last, index);
      if (!next || taken.has(next)) break;
      const y = centreY(next.box);
      if (walls.meeting({ left: last.box.right, top: y, right: next.box.left, bottom: y }).length > 0) break;
      const joins = (line.length === 1 && leadsIn(last, next)) || isSpace(last, next, index) ||
        isInline(
          boxAround(
            pictures.meeting({
              left: last.box.right,
              top: last.box.top,
              right: next.box.left,
              bottom: last.box.bottom,
            }),
          ),
          last,
          next,
        );
      if (!joins) break;
      line.push(last = next);
      taken.add(next);
    }
    return [joinPhrases(line)];
  });
}

/** The nearest phrase to the right, at the same height. */
function nextOnLine({ box, size }: Phrase, index: SpatialIndex<Phrase>): Phrase | undefined {
  const level = index.meeting({ left: box.right, top: box.top, right: Infinity, bottom: box.bottom }).filter((other) =>
    other.box.left > box.right - size / 2 && other.box.left > box.left && !other.words[0].turned &&
    overlapY(other.box, box) > 0.5 * Math.min(height(box), height(other.box))
  );
  return maxBy(level, (other) => -other.box.left);
}

/** Whether a phrase is the bullet, or the number of an item, section or footnote, that the next one belongs to. */
function leadsIn(first: Phrase, next: Phrase): boolean {
  const gap = (next.box.left - first.box.right) / next.size;
  if (first.size > 1.6 * next.size) return false;
  if (BULLET.test(first.text)) return gap < 4;
  return (isMarker(first.text) || SECTION_NUMBER.test(first.text) || /^(\d{3}|\S)$/.test(first.text)) && gap < 4 &&
    countWords(next.text) > 0;
}

/** Whether a picture is set like a word between two phrases, as formulas on web pages are. */
function isInline(picture: Box, left: Phrase, right: Phrase): boolean {
  return countWords(left.text) >= 4 && height(picture) < 2.5 * left.size &&
    Math.abs(picture.left - left.box.right) < 0.8 * left.size &&
    Math.abs(right.box.left - picture.right) < 0.8 * left.size;
}

function isSpace(left: Phrase, right: Phrase, index: SpatialIndex<Phrase>): boolean {
  const em = Math.max(left.size, right.size);
  const gap = (right.box.left - left.box.right) / em;
  if (LEADER.test(left.text.slice(-8)) || LEADER.test(right.text.slice(0, 8))) return true;
  if (gap > 9 || (gap > 1 && Math.min(left.size, right.size) < 0.75 * em)) return false;
  const around = index.meeting({
    left: left.box.right - em,
    top: left.box.top - 3.2 * em,
    right: right.box.left + em,
    bottom: left.box.bottom + 3.2 * em,
  })
    .filter(({ baseline }) => Math.abs(baseline - left.baseline) > em / 2);
  const middle = (left.box.right + right.box.left) / 2;
  const bridges = around.filter(({ box }) => box.left < middle && box.right > middle);
  const open = around.filter(({ baseline }) =>
    !bridges.some((bridge) => (bridge.baseline - left.baseline) * (baseline - bridge.baseline) >= 0)
  );
  const starts = open.filter(({ box }) => Math.abs(box.left - right.box.left) < 0.12 * em).length;
  const ends = open.filter(({ box }) => Math.abs(box.right - left.box.right) < 0.12 * em).length;
  if (starts >= 2 || ends >= 2 || (starts === 1 && gap > 1.5 && bridges.length === 0)) return false;
  return gap < 2 || bridges.some(({ baseline }) => Math.abs(baseline - left.baseline) < 2 * em);
}

/** Puts each initial that is dropped over several lines back on the first of them. */
export function withRaisedInitials(words: Word[]): Word[] {
  const index = new SpatialIndex(words);
  return words.map((word) => {
    if (!/^["“‘]?\p{Lu}$/u.test(word.text) || word.turned) return word;
    const reach: Box = {
      left: word.box.right - 0.1 * word.size,
      top: word.box.top,
      right: word.box.right + 0.4 * word.size,
      bottom: word.baseline,
    };
    const beside = index.meeting(reach).filter(({ size, box }) =>
      size < 0.55 * word.size && box.left >= reach.left && centreY(box) > word.box.top
    );
    const first = maxBy(beside, ({ baseline, box }) => -baseline - box.left / 100);
    if (!first || first.baseline > word.baseline - first.size / 2) return word;
    const standsAlone = /^[AI]$/.test(word.text) && first.box.left - word.box.right > first.size;
    first.glued = !standsAlone;
    return {
      ...first,
      glued: false,
      text: word.text,
      box: textBox([word.box.left, first.box.left - 1], first.baseline, first.size),
    };
  });
}

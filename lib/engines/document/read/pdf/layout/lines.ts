import { type Box, boxAround, centreY, height, overlapY } from "#base/box.ts";
import { maxBy } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { type Rule, type Shape, textBox, type Word } from "../text/marks.ts";
import { BULLET, countWords, isMarker, LEADER, SECTION_NUMBER } from "../text/patterns.ts";
import { joinPhrases, type Phrase } from "../text/phrases.ts";

/** A picture inside a line is no taller than this in points and in ems, and this many ems from words on both sides. */
const INLINE_PICTURE = { points: 30, ems: 2.5, gap: 0.8, wordsBefore: 4 };
/** Phrases on one line overlap by this fraction of the shorter one's height. */
const SAME_LINE = 0.5;
/** A list's marker is at most this many ems before its item, and this many times its size. */
const MARKER = { gap: 4, size: 1.6 };
/** In ems: a gap up to `sure` is a space, and one past `most` never is. Past `sameSize`, the two sides must match. */
const SPACE = { sameSize: 1, besideColumn: 1.5, sure: 2, most: 9 };
/** Type under this fraction of its neighbour's size is in another size. */
const SMALLER = 0.75;
/** In ems: the lines this far above and below a gap show whether it is a column's edge, and the next lines are nearer. */
const CONTEXT = { lines: 3.2, nextLine: 2 };
/** In ems: the edges of one column are this close. */
const ALIGNED = 0.12;
/** Dots that lead up to a gap, or on from it, are looked for in this many characters. */
const LEADER_CHARACTERS = 8;
/** In ems of a dropped initial: where the text beside it starts, and the size that this stays under. */
const DROP_CAP = { overlap: 0.1, gap: 0.4, textSize: 0.55 };

/** Joins phrases into lines across the wide spaces of justified text and after list markers, but not across columns. */
export function linesOf(phrases: Phrase[], barriers: Rule[], shapes: Shape[]): Phrase[] {
  const pictures = new SpatialIndex(
    shapes.filter(({ kind, box }) => kind !== "fill" && height(box) < INLINE_PICTURE.points),
  );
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
      const gap = { ...last.box, left: last.box.right, right: next.box.left };
      const joins = (line.length === 1 && isMarkerOf(last, next)) || isSpace(last, next, index) ||
        isInline(boxAround(pictures.meeting(gap)), last, next);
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
    overlapY(other.box, box) > SAME_LINE * Math.min(height(box), height(other.box))
  );
  return maxBy(level, (other) => -other.box.left);
}

/** Whether a phrase is the bullet, or the number of an item, section or footnote, that the next one belongs to. */
function isMarkerOf(first: Phrase, next: Phrase): boolean {
  const gap = (next.box.left - first.box.right) / next.size;
  if (first.size > MARKER.size * next.size) return false;
  if (BULLET.test(first.text)) return gap < MARKER.gap;
  return (isMarker(first.text) || SECTION_NUMBER.test(first.text) || /^(\d{3}|\S)$/.test(first.text)) &&
    gap < MARKER.gap &&
    countWords(next.text) > 0;
}

/** Whether a picture is set like a word between two phrases, as formulas on web pages are. */
function isInline(picture: Box, left: Phrase, right: Phrase): boolean {
  return countWords(left.text) >= INLINE_PICTURE.wordsBefore && height(picture) < INLINE_PICTURE.ems * left.size &&
    Math.abs(picture.left - left.box.right) < INLINE_PICTURE.gap * left.size &&
    Math.abs(right.box.left - picture.right) < INLINE_PICTURE.gap * left.size;
}

/** Whether the gap between two phrases is a wide space, and not the edge of a column. */
function isSpace(left: Phrase, right: Phrase, index: SpatialIndex<Phrase>): boolean {
  const em = Math.max(left.size, right.size);
  const gap = (right.box.left - left.box.right) / em;
  if (LEADER.test(left.text.slice(-LEADER_CHARACTERS)) || LEADER.test(right.text.slice(0, LEADER_CHARACTERS))) {
    return true;
  }
  if (gap > SPACE.most || (gap > SPACE.sameSize && Math.min(left.size, right.size) < SMALLER * em)) return false;
  const around = index.meeting({
    left: left.box.right - em,
    top: left.box.top - CONTEXT.lines * em,
    right: right.box.left + em,
    bottom: left.box.bottom + CONTEXT.lines * em,
  })
    .filter(({ baseline }) => Math.abs(baseline - left.baseline) > em / 2);
  const middle = (left.box.right + right.box.left) / 2;
  // A line that runs across the gap ends any column there, so the lines beyond it do not count.
  const bridges = around.filter(({ box }) => box.left < middle && box.right > middle);
  const open = around.filter(({ baseline }) =>
    !bridges.some((bridge) => (bridge.baseline - left.baseline) * (baseline - bridge.baseline) >= 0)
  );
  const starts = open.filter(({ box }) => Math.abs(box.left - right.box.left) < ALIGNED * em).length;
  const ends = open.filter(({ box }) => Math.abs(box.right - left.box.right) < ALIGNED * em).length;
  if (starts >= 2 || ends >= 2 || (starts === 1 && gap > SPACE.besideColumn && bridges.length === 0)) return false;
  return gap < SPACE.sure || bridges.some(({ baseline }) => Math.abs(baseline - left.baseline) < CONTEXT.nextLine * em);
}

/** Puts each initial that is dropped over several lines back on the first of them. */
export function withRaisedInitials(words: Word[]): Word[] {
  const index = new SpatialIndex(words);
  return words.map((word) => {
    if (!/^["“‘]?\p{Lu}$/u.test(word.text) || word.turned) return word;
    const reach: Box = {
      left: word.box.right - DROP_CAP.overlap * word.size,
      top: word.box.top,
      right: word.box.right + DROP_CAP.gap * word.size,
      bottom: word.baseline,
    };
    const beside = index.meeting(reach).filter(({ size, box }) =>
      size < DROP_CAP.textSize * word.size && box.left >= reach.left && centreY(box) > word.box.top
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

import type { Box } from "../text/blocks.ts";
import { boxAround, BoxIndex, centreY, height, overlapY } from "../text/geometry.ts";
import { maxBy } from "../../../../../base/lists.ts";
import { type Rule, type Shape, textBox, type Word } from "../text/marks.ts";
import { BULLET, countWords, isMarker, LEADER, SECTION_NUMBER } from "../text/patterns.ts";
import { joinPhrases, type Phrase } from "../text/phrases.ts";

/** In points. */
const TALLEST_INLINE = 30;

/** Joins phrases into lines across the wide spaces of justified text and after list markers, but not across columns. */
export function linesOf(phrases: Phrase[], barriers: Rule[], shapes: Shape[]): Phrase[] {
  const pictures = new BoxIndex(shapes.filter(({ kind, box }) => kind !== "fill" && height(box) < TALLEST_INLINE));
  const index = new BoxIndex(phrases);
  const walls = new BoxIndex(barriers);
  const taken = new Set<Phrase>();
  return phrases.toSorted((a, b) => a.box[0] - b.box[0]).flatMap((first) => {
    if (taken.has(first)) return [];
    const line = [first];
    for (let last = first; !last.words[0].turned;) {
      const next = nextOnLine(last, index);
      if (!next || taken.has(next)) break;
      const y = centreY(next.box);
      if (walls.meeting([last.box[2], y, next.box[0], y]).length > 0) break;
      const joins = (line.length === 1 && leadsIn(last, next)) || isSpace(last, next, index) ||
        isInline(boxAround(pictures.meeting([last.box[2], last.box[1], next.box[0], last.box[3]])), last, next);
      if (!joins) break;
      line.push(last = next);
      taken.add(next);
    }
    return [joinPhrases(line)];
  });
}

/** The nearest phrase to the right, at the same height. */
function nextOnLine({ box, size }: Phrase, index: BoxIndex<Phrase>): Phrase | undefined {
  const level = index.meeting([box[2], box[1], Infinity, box[3]]).filter((other) =>
    other.box[0] > box[2] - size / 2 && other.box[0] > box[0] && !other.words[0].turned &&
    overlapY(other.box, box) > 0.5 * Math.min(height(box), height(other.box))
  );
  return maxBy(level, (other) => -other.box[0]);
}

/** Whether a phrase is the bullet, or the number of an item, section or footnote, that the next one belongs to. */
function leadsIn(first: Phrase, next: Phrase): boolean {
  const gap = (next.box[0] - first.box[2]) / next.size;
  if (first.size > 1.6 * next.size) return false;
  if (BULLET.test(first.text)) return gap < 4;
  return (isMarker(first.text) || SECTION_NUMBER.test(first.text) || /^(\d{3}|\S)$/.test(first.text)) && gap < 4 &&
    countWords(next.text) > 0;
}

/** Whether a picture is set like a word between two phrases, as formulas on web pages are. */
function isInline(picture: Box, left: Phrase, right: Phrase): boolean {
  return countWords(left.text) >= 4 && height(picture) < 2.5 * left.size &&
    Math.abs(picture[0] - left.box[2]) < 0.8 * left.size &&
    Math.abs(right.box[0] - picture[2]) < 0.8 * left.size;
}

function isSpace(left: Phrase, right: Phrase, index: BoxIndex<Phrase>): boolean {
  const em = Math.max(left.size, right.size);
  const gap = (right.box[0] - left.box[2]) / em;
  if (LEADER.test(left.text.slice(-8)) || LEADER.test(right.text.slice(0, 8))) return true;
  if (gap > 9 || (gap > 1 && Math.min(left.size, right.size) < 0.75 * em)) return false;
  const around = index.meeting([left.box[2] - em, left.box[1] - 3.2 * em, right.box[0] + em, left.box[3] + 3.2 * em])
    .filter(({ baseline }) => Math.abs(baseline - left.baseline) > em / 2);
  const middle = (left.box[2] + right.box[0]) / 2;
  const bridges = around.filter(({ box }) => box[0] < middle && box[2] > middle);
  const open = around.filter(({ baseline }) =>
    !bridges.some((bridge) => (bridge.baseline - left.baseline) * (baseline - bridge.baseline) >= 0)
  );
  const starts = open.filter(({ box }) => Math.abs(box[0] - right.box[0]) < 0.12 * em).length;
  const ends = open.filter(({ box }) => Math.abs(box[2] - left.box[2]) < 0.12 * em).length;
  if (starts >= 2 || ends >= 2 || (starts === 1 && gap > 1.5 && bridges.length === 0)) return false;
  return gap < 2 || bridges.some(({ baseline }) => Math.abs(baseline - left.baseline) < 2 * em);
}

/** Puts each initial that is dropped over several lines back on the first of them. */
export function withRaisedInitials(words: Word[]): Word[] {
  const index = new BoxIndex(words);
  return words.map((word) => {
    if (!/^["“‘]?\p{Lu}$/u.test(word.text) || word.turned) return word;
    const reach: Box = [word.box[2] - 0.1 * word.size, word.box[1], word.box[2] + 0.4 * word.size, word.baseline];
    const beside = index.meeting(reach).filter(({ size, box }) =>
      size < 0.55 * word.size && box[0] >= reach[0] && centreY(box) > word.box[1]
    );
    const first = maxBy(beside, ({ baseline, box }) => -baseline - box[0] / 100);
    if (!first || first.baseline > word.baseline - first.size / 2) return word;
    const standsAlone = /^[AI]$/.test(word.text) && first.box[0] - word.box[2] > first.size;
    first.glued = !standsAlone;
    return {
      ...first,
      glued: false,
      text: word.text,
      box: textBox([word.box[0], first.box[0] - 1], first.baseline, first.size),
    };
  });
}

import { type Box, centreX, centreY, height, overlapX, overlapY, width } from "#base/box.ts";
import { shorten } from "#base/format.ts";
import { maxBy } from "#base/lists.ts";
import { transform } from "#engines/pdf/geometry.ts";
import { runsText } from "../../../text.ts";
import type { Markup } from "../ink/annotations.ts";
import type { Marks, Word } from "../text/marks.ts";
import type { PageBlock } from "../text/page.ts";
import { joinPhrases, type Phrase, phrasesOf, rowsOf } from "../text/phrases.ts";
import { runsOfLines, vocabularyOf } from "../text/runs.ts";

/** A mark takes a word if it covers this fraction of it, or if this fraction of the mark lies on the word. */
const MIN_OVERLAP = 0.5;
/** In points: a pinned note this far above or below all the text refers to the whole page. */
const MAX_PIN_DISTANCE = 24;
/** A longer quote is cut, since the block before it has all the words. */
const LONGEST_QUOTE = 400;

/** Puts each comment and highlight, with the words that it is on, after the block that holds those words. */
export function withComments(blocks: PageBlock[], markup: Markup[], marks: Marks): PageBlock[] {
  // Text that is only struck out shows as such where it stands.
  const notes = markup.filter(({ type, text }) => text || type !== "StrikeOut");
  if (notes.length === 0) return blocks;
  const words = marks.words.map((word) => ({ word, box: transform(word.box, marks.toPage) }));
  const lines = phrasesOf(marks.words, marks.down).map((line) => ({ line, box: transform(line.box, marks.toPage) }));
  const vocabulary = vocabularyOf(lines.map(({ line }) => line));

  const placed = notes.flatMap(({ type, text, author, box, spans }) => {
    const marked = words.filter((word) => spans.some((span) => isMarked(word.box, span)));
    const pinned = marked.length > 0 || (spans.length > 0 && !text) ? undefined : nearest(lines, box);
    const isBeside = pinned && overlapY(pinned.box, box) > -MAX_PIN_DISTANCE;
    const quoted = isBeside ? [pinned.line] : linesOf(marked.map(({ word }) => word));
    const quote = shorten(runsText(runsOfLines(quoted, vocabulary)), LONGEST_QUOTE);
    if (!text && !quote) return [];
    const comment: PageBlock = {
      kind: "comment",
      box,
      text: type === "Caret" ? `Insert "${text}"` : text,
      ...quote && { quote },
      ...author && { author },
    };
    return [{ comment, after: nearest(blocks, (marked.at(-1) ?? pinned)?.box ?? box) }];
  });
  const following = Map.groupBy(placed, ({ after }) => after);
  const commentsOn = (block?: PageBlock): PageBlock[] => following.get(block)?.map(({ comment }) => comment) ?? [];
  return [...blocks.flatMap((block) => [block, ...commentsOn(block)]), ...commentsOn(undefined)];
}

function isMarked(word: Box, span: Box): boolean {
  return overlapX(word, span) > MIN_OVERLAP * Math.min(width(word), width(span)) &&
    overlapY(word, span) > MIN_OVERLAP * Math.min(height(word), height(span));
}

function linesOf(words: Word[]): Phrase[] {
  return rowsOf(phrasesOf(words, [])).map(({ phrases }) => joinPhrases(phrases));
}

/** A note in the margin belongs to the line beside it, so distance across the page counts for little. */
function nearest<Item extends { box: Box }>(items: Item[], to: Box): Item | undefined {
  const [x, y] = [centreX(to), centreY(to)];
  const distance = ({ box }: Item): number =>
    Math.max(box.top - y, y - box.bottom, 0) + Math.max(box.left - x, x - box.right, 0) / 20;
  return maxBy(items, (item) => -distance(item));
}

import { type Boxed, overlapX, overlapY, union } from "#base/box.ts";
import { maxBy } from "#base/lists.ts";
import { sum } from "#base/statistics.ts";
import { blockText } from "../../../text.ts";
import type { Style } from "../text/marks.ts";
import type { PageBlock } from "../text/page.ts";
import { BULLET, CAPTION, countWords, isFormula, LEADER, NOTE } from "../text/patterns.ts";
import {
  NUMBERED,
  OWN_SIGNALS,
  type Setting,
  SETTING_SIGNALS,
  type Signal,
  sizeWeight,
  type Subject,
} from "./heading_signals.ts";
import type { Passage } from "./paragraphs.ts";

/** What a passage is judged against. */
export interface Surroundings {
  body: Style;
  passages: Passage[];
  /** Tables, figures and formulas. */
  others: Boxed[];
  scanned: boolean;
}

/** The total weight that makes a heading. */
const ENOUGH = 3;
/** The most that a passage's surroundings can add. If that would not be enough, its neighbours are not looked up. */
const BEST_SETTING = { scanned: 4, born: 1.5 };
/** The title of a paper can be this long. */
const LONGEST = { lines: 4, words: 24 };
/** The text that a heading leads starts within this many ems, has more words than this, and is hardly any larger. */
const LED_TEXT = { gap: 4, words: 5, sizeRatio: 1.05 };
/** The least ratio to the running text's size for the first and the second level. */
const LEVEL_RATIOS = [1.55, 1.15, 0];
/** A heading under this fraction of another's size is of a lower level. */
const LESSER_SIZE = { scanned: 0.85, born: 0.95 };
const DEEPEST_LEVEL = 6;
/** A book sets a chapter's number on a line of its own, about as large as the title and within this many ems of it. */
const CHAPTER_NUMBER = { pattern: /^(\d{1,2}|[IVX]{1,5})$/, sizeRatio: 0.9, gap: 3 };

/** Whether a passage is a heading: short, set apart, and in a style that stands out from the text that it leads. */
export function isHeading(passage: Passage, around: Surroundings): boolean {
  const subject: Subject = { passage, words: countWords(passage.text), body: around.body, scanned: around.scanned };
  if (!mayBeHeading(subject)) return false;
  const own = sizeWeight(subject) + weigh(OWN_SIGNALS, subject);
  if (own + BEST_SETTING[around.scanned ? "scanned" : "born"] < ENOUGH) return false;
  const setting = settingOf(subject, around);
  return !continuesCaption(setting) && own + weigh(SETTING_SIGNALS, setting) >= ENOUGH;
}

function weigh<Input>(signals: Signal<Input>[], input: Input): number {
  return sum(signals, ({ weight, test }) => test(input) ? weight : 0);
}

function mayBeHeading({ passage: { text, lines }, words }: Subject): boolean {
  const [first] = lines[0].words;
  if (lines.length > LONGEST.lines || words > LONGEST.words || !/\p{L}{2}/u.test(text)) return false;
  if (lines[0].alone || first.turned || BULLET.test(first.text) || isFormula(text)) return false;
  if ([CAPTION, NOTE, LEADER, /@|https?:|www\./].some((pattern) => pattern.test(text))) return false;
  return lines.every((line) => line.words.every(({ field }) => field === undefined));
}

function settingOf(subject: Subject, { passages, others }: Surroundings): Setting {
  const { passage, passage: { box, size }, body } = subject;
  const column = [...passages, ...others].filter((other) =>
    other !== passage && overlapX(other.box, box) > 0 && overlapY(other.box, box) < size / 2
  );
  const above = maxBy(column.filter((other) => other.box.top < box.top), (other) => other.box.bottom);
  const below = maxBy(column.filter((other) => other.box.top > box.top), (other) => -other.box.top);
  const gapAbove = above ? (box.top - above.box.bottom) / body.size : Infinity;
  const gapBelow = below ? (below.box.top - box.bottom) / body.size : Infinity;
  const next = passages.find((other) => other === below);
  const leads = next && gapBelow < LED_TEXT.gap && next.size <= LED_TEXT.sizeRatio * size &&
    (next.lines.length > 1 || countWords(next.text) > LED_TEXT.words);
  return { ...subject, above, below, gapAbove, gapBelow, led: leads ? next : undefined };
}

/** Whether a passage is the title under a bare label such as "Table 3". */
function continuesCaption({ passage, above }: Setting): boolean {
  return above !== undefined && "lines" in above && CAPTION.test(above.text) && countWords(above.text) < 3 &&
    passage.box.top - above.box.bottom < passage.size;
}

/**
 * A level for each heading. Its size relative to the text sets the minimum level, which keeps levels consistent across
 * pages. It goes one level deeper if it has a weaker style or a longer section number than another heading on the page.
 */
export function levelsOf(headings: Passage[], { body, scanned }: Surroundings): Map<Passage, number> {
  const isLesser = (heading: Passage, other: Passage): boolean =>
    heading.size < LESSER_SIZE[scanned ? "scanned" : "born"] * other.size ||
    (depthOf(other) > 0 && depthOf(heading) > depthOf(other));
  const levels = new Map<Passage, number>();
  let last: Passage | undefined;
  for (const heading of headings.toSorted((a, b) => b.size - a.size || depthOf(a) - depthOf(b))) {
    const bySize = 1 + LEVEL_RATIOS.findIndex((ratio) => heading.size >= ratio * body.size);
    const byOthers = last ? levels.get(last)! + Number(isLesser(heading, last)) : 1;
    levels.set(heading, Math.min(Math.max(bySize, depthOf(heading), byOthers), DEEPEST_LEVEL));
    last = heading;
  }
  return levels;
}

/** How many parts a heading's section number has. */
function depthOf({ text }: Passage): number {
  return NUMBERED.test(text) ? text.split(/\s/)[0].split(".").filter(Boolean).length : 0;
}

/** Makes the number that stands over a chapter's title part of that heading. The blocks are in reading order. */
export function withChapterNumbers(blocks: PageBlock[]): PageBlock[] {
  return blocks.flatMap((block, index): PageBlock[] => {
    if (isChapterNumber(block, blocks[index + 1])) return [];
    const before = blocks[index - 1];
    if (block.kind !== "heading" || !isChapterNumber(before, block)) return [block];
    return [{ ...block, box: union(before.box, block.box), runs: [{ text: `${blockText(before)} ` }, ...block.runs] }];
  });
}

function isChapterNumber(block?: PageBlock, title?: PageBlock): boolean {
  if (block?.kind !== "paragraph" || title?.kind !== "heading") return false;
  const [size, titleSize] = [block, title].map(({ style }) => style?.fontSize ?? 0);
  return CHAPTER_NUMBER.pattern.test(blockText(block)) && size >= CHAPTER_NUMBER.sizeRatio * titleSize &&
    overlapX(block.box, title.box) > 0 && -overlapY(block.box, title.box) < CHAPTER_NUMBER.gap * size;
}

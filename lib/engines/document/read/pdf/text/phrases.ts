import { type Box, boxAround, centreX, centreY, height, overlapY } from "#base/box.ts";
import { chunkBy, commonest, maxBy } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { sum } from "#base/statistics.ts";
import { inLogicalOrder, withBracketsFacing } from "./bidi.ts";
import { isSameStyle, type Rule, type Style, textBox, type Word } from "./marks.ts";
import { RIGHT_TO_LEFT, UNSPACED } from "./patterns.ts";

/** Words side by side on one baseline, in the style that most of them have. `bold` and `italic` mean nearly all. */
export interface Phrase extends Style {
  words: Word[];
  text: string;
  box: Box;
  baseline: number;
  /** An entry of a list of contents or of labelled values, which no paragraph runs into. */
  alone?: boolean;
}

/** Phrases at one height, from left to right. */
export interface Row {
  phrases: Phrase[];
  box: Box;
  baseline: number;
  size: number;
}

/** In ems: a wider gap than this may separate two cells or columns. */
const PHRASE_GAP = 0.62;
const MONOSPACED_GAP = 1.1;
/** Beside larger type, that gap is measured in no more than this many times the smaller size. */
const MAX_EM = 1.3;
/** Words on one line overlap by this fraction of the smaller one's height, or by less if that is raised or lowered. */
const LINE_OVERLAP = { sameSize: 0.55, smaller: 0.3 };
/** Ratios of two sizes: under the first, one is a power or an index. Over the second, they are different texts. */
const SIZE_RATIO = { smaller: 0.85, most: 2.2 };
/** A footnote's mark has at most this many words, and its text is more than this many times as large. */
const NOTE_MARK = { words: 3, textSize: 1.15 };
/** No rule fits in a gap under this many ems. In a wider one, a rule may overlap the words by so many points. */
const RULE_ROOM = { gap: 0.1, overlap: 0.5 };
/** The phrases of a row overlap by this fraction of the shorter one's height. */
const ROW_OVERLAP = 0.6;
/** In ems: words that are nearer than this touch. Between right-to-left words, the gap is all that shows a space. */
const TOUCHING = { leftToRight: 0.03, rightToLeft: 0.13 };
/** In ems: the widest gap inside a letter-spaced word, and between two characters of Chinese or Japanese. */
const WIDEST_INNER_GAP = { glued: 0.6, unspaced: 0.8 };
/** A phrase is bold, italic or monospaced if more than this fraction of its letters are. */
const NEARLY_ALL = 0.85;

/** Joins words that stand a space apart, with no rule between them. */
export function phrasesOf(words: Word[], down: Rule[]): Phrase[] {
  const rules = new SpatialIndex(down);
  const index = new SpatialIndex<{ box: Box; words: Word[] }>();
  const chains: { box: Box; words: Word[] }[] = [];
  for (const word of words.toSorted((a, b) => a.box.left - b.box.left)) {
    const { left, top, bottom } = word.box;
    const near = word.turned ? [] : index.meeting({ left: left - 2 * word.size, top, right: left, bottom });
    const chain = maxBy(
      near.filter((chain) => continuesChain(chain, word, rules)),
      ({ box }) => overlapY(box, word.box),
    );
    if (chain) {
      chain.words.push(word);
      chain.box.right = Math.max(chain.box.right, word.box.right);
    }
    // A chain that began with a footnote's mark goes on at the height of its text.
    const outgrown = chain && word.size > NOTE_MARK.textSize * height(chain.box) &&
      chain.words.length <= NOTE_MARK.words;
    if (chain && !outgrown) continue;
    const next = { box: { ...word.box }, words: chain?.words.splice(0) ?? [word] };
    chains.push(next);
    if (!word.turned) index.add(next);
  }
  return chains.filter(({ words }) => words.length > 0).map(({ words }) => phraseOf(words));
}

function continuesChain(chain: { box: Box; words: Word[] }, word: Word, rules: SpatialIndex<Rule>): boolean {
  const last = chain.words.at(-1);
  if (!last) return false;
  const small = Math.min(height(chain.box), word.size), large = Math.max(height(chain.box), word.size);
  const gap = word.box.left - chain.box.right;
  const leastOverlap = small < SIZE_RATIO.smaller * large ? LINE_OVERLAP.smaller : LINE_OVERLAP.sameSize;
  if (overlapY(chain.box, word.box) < leastOverlap * small || gap < -large) return false;
  if (large > SIZE_RATIO.most * small && !word.glued) return false;
  if (gap > (last.mono && word.mono ? MONOSPACED_GAP : PHRASE_GAP) * Math.min(large, MAX_EM * small)) return false;
  const y = centreY(word.box);
  const between = {
    left: chain.box.right - RULE_ROOM.overlap,
    top: y,
    right: word.box.left + RULE_ROOM.overlap,
    bottom: y,
  };
  return word.glued || gap < RULE_ROOM.gap * small || rules.meeting(between).length === 0;
}

/** Words, given from left to right, as one phrase. */
export function phraseOf(words: Word[]): Phrase {
  const { size, font, color, bold, italic, mono } = styleOf(words);
  const main = words.find((word) => word.size === size)!;
  const around = boxAround(words);
  const box = main.turned ? around : textBox([around.left, around.right], main.baseline, size);
  const text = readWords(words).map(({ word, spaced }) => spaced ? ` ${word.text}` : word.text).join("");
  return { words, text, box, baseline: main.baseline, font, color, size, bold, italic, mono };
}

function styleOf(words: Word[]): Style {
  const [first] = words;
  if (words.every((word) => isSameStyle(word, first))) return first;
  const letters = (some: Word[]): number => sum(some, ({ text }) => text.length);
  const spelled = words.filter(({ text }) => /\p{L}/u.test(text));
  const judged = spelled.length > 0 ? spelled : words;
  const isMostly = (key: "bold" | "italic" | "mono"): boolean =>
    letters(judged.filter((word) => word[key])) > NEARLY_ALL * letters(judged);
  return {
    font: commonest(words, ({ font }) => font),
    size: commonest(words, ({ size }) => size),
    bold: isMostly("bold"),
    italic: isMostly("italic"),
    mono: isMostly("mono"),
    color: commonest(words, ({ color }) => color),
  };
}

/** A word in reading order, and whether a space comes before it. */
interface ReadWord {
  word: Word;
  spaced: boolean;
}

/** A line's words, given from left to right, as they are read. */
export function readWords(words: Word[]): ReadWord[] {
  if (words.some(isRightToLeft)) return readMixedLine(words);
  return words.map((word, index) => ({ word, spaced: index > 0 && isSpaced(words[index - 1], word) }));
}

const isRightToLeft = ({ text }: Word): boolean => RIGHT_TO_LEFT.test(text);

function gapBetween(left: Word, right: Word): number {
  return Math.max(right.box.left - left.box.right, left.box.left - right.box.right) / Math.max(left.size, right.size);
}

function isSpaced(left: Word, right: Word): boolean {
  if (left.field !== undefined || right.field !== undefined) return true;
  const gap = gapBetween(left, right);
  if (UNSPACED.test(right.text[0]) && UNSPACED.test(left.text.at(-1)!)) return gap >= WIDEST_INNER_GAP.unspaced;
  // OCR's words do not say whether they are glued, and are always whole.
  if (right.glued === undefined) return true;
  return right.glued ? gap >= WIDEST_INNER_GAP.glued : Math.abs(gap) >= TOUCHING.leftToRight;
}

/** A line with Arabic or Hebrew in it. Those words are spelled in their order already; the rest go letter by letter. */
function readMixedLine(words: Word[]): ReadWord[] {
  const pieces = words.flatMap((word, index): { text: string; word?: Word }[] => {
    const spaced = index > 0 && (word.glued === undefined || gapBetween(words[index - 1], word) > TOUCHING.rightToLeft);
    const texts = isRightToLeft(word) || word.field !== undefined ? [word.text] : [...word.text];
    return [...spaced ? [{ text: " " }] : [], ...texts.map((text) => ({ text, word }))];
  });
  const lettered = words.filter(({ text }) => /\p{L}/u.test(text));
  const isMostlyLeftwards = 2 * lettered.filter(isRightToLeft).length >= lettered.length;
  const ordered = withBracketsFacing(inLogicalOrder(pieces, isMostlyLeftwards));
  const groups = chunkBy(ordered, (piece, [first]) => piece.word === first.word);
  return groups.flatMap(([{ word }], index) => {
    if (!word) return [];
    const text = groups[index].map((piece) => piece.text).join("");
    return [{ word: text === word.text ? word : { ...word, text }, spaced: index > 1 && !groups[index - 1][0].word }];
  });
}

/** Groups phrases by height, from the top. */
export function rowsOf(phrases: Phrase[]): Row[] {
  const byHeight = phrases.toSorted((a, b) => centreY(a.box) - centreY(b.box));
  const level = (phrase: Phrase, [first]: Phrase[]): boolean =>
    overlapY(phrase.box, first.box) > ROW_OVERLAP * Math.min(height(phrase.box), height(first.box));
  return chunkBy(byHeight, level).map(rowOf);
}

/** Phrases at one height as a row. */
export function rowOf(phrases: Phrase[]): Row {
  return {
    phrases: phrases.toSorted((a, b) => centreX(a.box) - centreX(b.box)),
    box: boxAround(phrases),
    baseline: commonest(phrases, ({ baseline }) => baseline),
    size: commonest(phrases, ({ size }) => size),
  };
}

/** The words of several phrases as one, from left to right. */
export function joinPhrases(phrases: Phrase[]): Phrase {
  return phrases.length === 1 ? phrases[0] : phraseOf(phrases.flatMap(({ words }) => words));
}

// Puts plain fractions and square roots on one line.
import { type Box, boxAround, centreX, grow, overlapX, overlapY, width } from "#base/box.ts";
import { maxBy, partition } from "#base/lists.ts";
import { clusters, SpatialIndex } from "#base/spatial_index.ts";
import { vocabularyOf } from "../../../hyphens.ts";
import { runsText } from "../../../text.ts";
import { type Rule, textBox, type Word } from "../text/marks.ts";
import { type Phrase, phraseOf } from "../text/phrases.ts";
import { runsOfLines } from "../text/runs.ts";

const OPERATOR_AT_END = /[=≈≠≡≤≥∝<>+−×·÷*(-]$/;
const OPERATOR_AT_START = /^[=≈≠≡≤≥∝<>+−×·÷*)-]/;
/** Signs that take limits, and the pieces that tall brackets are built from. */
const LARGE_SIGN = /[∑∏∫∬∮⋃⋂\u239b-\u23b3\uf8e5-\uf8fe]|^(lim|max|min)$/;
/** The fonts in which TeX and equation editors keep such signs, often under the codes of ordinary letters. */
export const EXTENSION_FONT = /^(CMEX|[tp]xex|MTEX|MT ?Extra|Euclid ?Extra|LMMathExtension|MathExtension)/i;
/** The halves of a fraction such as 3/4 or x/2, which some editors set at full size inside a sentence. */
const SHORT_HALF = /^(\d{1,3}|\p{L})$/u;
/** A sum, a difference, a product or a root. A hyphen is no minus sign unless it is between spaces. */
const ARITHMETIC = /[\p{L}\d)] ?([+−×·]| - ) ?[\p{L}\d(]|√/u;

/** In ems above the baseline: a fraction's bar is level with the minus sign. */
const AXIS = { least: 0.12, most: 0.48 };
/** In ems: how far from a bar the baselines of its two parts lie, the sign beside it, and the line above. */
const REACH = { numerator: 1.1, denominator: 1.35, neighbour: 1.2, lineAbove: 0.8 };
/** In ems: a bar is about as wide as its wider part, unlike a table's rule. */
const MAX_BAR_SLACK = 1.5;
/**
 * In ems, for a fraction with nothing beside it: its bar is lower than an underline, fits its wider part and has both
 * parts centred. In a column of figures, another line of the same width would be within `clearance`.
 */
const LONE_BAR = { depth: 0.22, slack: 0.7, offCentre: 0.15, clearance: 1.2, widest: 30 };
/** In points: the parts of such a fraction are looked for this far above its bar. */
const LONE_REACH = 14;
/** In ems: the bar of a fraction inside a fraction is this near the outer one. */
const NESTED_REACH = 1.6;
/** Powers, limits and the parts of a fraction inside a sentence have less than this fraction of the text's size. */
export const SMALL = 0.85;
/** In ems: a wider gap between the parts makes them the cells of a table. */
const CELL_GAP = 0.75;

/** A fraction or a root that can be put on one line. */
export interface Linearized {
  bar: Rule;
  parts: Word[];
  /** That line, such as "(a + b)/2". */
  word: Word;
}

/** Whether a box is within the width of another, and meets it. */
export function liesIn(inner: Box, outer: Box): boolean {
  return inner.left >= outer.left && inner.right <= outer.right && overlapY(inner, outer) >= 0;
}

/** Whether a word is a sign that takes limits, or a piece of a tall bracket. */
export function isLarge({ text, font }: Word): boolean {
  return LARGE_SIGN.test(text) || EXTENSION_FONT.test(font);
}

/** The fractions whose numerator and denominator are each one plain line. */
export function fractionsOf(bars: Rule[], index: SpatialIndex<Word>): Linearized[] {
  return bars.flatMap((bar) => {
    const fraction = fractionAt(bar, index);
    if (!fraction) return [];
    const box = grow(boxAround([bar, ...fraction.parts]), 1);
    return bars.some((other) => other !== bar && liesIn(other.box, box)) ? [] : [fraction];
  });
}

/** The square roots whose bar covers one plain line. Without brackets, the root of a + b would read as "√a + b". */
export function rootsOf(bars: Rule[], words: Word[]): Linearized[] {
  const signs = words.filter(({ text, turned }) => text.endsWith("√") && !turned);
  if (signs.length === 0) return [];
  const [barIndex, index] = [new SpatialIndex(bars), new SpatialIndex(words)];
  return signs.flatMap((sign) => {
    const corner = grow({ ...sign.box, left: sign.box.right, bottom: sign.baseline }, sign.size / 4);
    const bar = barIndex.meeting(corner).find(({ box }) => box.left > corner.left);
    if (!bar) return [];
    const { top } = bar.box;
    const under = index.meeting({ ...bar.box, bottom: top + sign.size }).filter((word) =>
      word !== sign && word.baseline > top && word.baseline < top + REACH.denominator * word.size &&
      centreX(word.box) > bar.box.left && centreX(word.box) < bar.box.right
    );
    if (!isPlainHalf(under, bar.box, sign.size)) return [];
    const main = maxBy(under, ({ size }) => size)!;
    const box = textBox([sign.box.left, bar.box.right], main.baseline, main.size);
    return [{
      bar,
      parts: [sign, ...under],
      word: { ...main, text: sign.text + spelledHalf(under), box, glued: sign.glued },
    }];
  });
}

/** Words, with the parts of each fraction or root replaced by its one line. */
export function withLinearized(words: Word[], linearized: Linearized[]): Word[] {
  const replaced = new Set(linearized.flatMap(({ parts }) => parts));
  return [...words.filter((word) => !replaced.has(word)), ...linearized.map(({ word }) => word)];
}

/** The words on each side of a bar whose minus sign would be level with it. */
export function neighboursOf({ box }: Rule, index: SpatialIndex<Word>): Word[] {
  return index.meeting({ ...box, left: -Infinity, right: Infinity }).filter((word) => {
    const rise = (word.baseline - box.top) / word.size;
    const gap = -overlapX(word.box, box);
    return rise > AXIS.least && rise < AXIS.most && gap > -1 && gap < REACH.neighbour * word.size;
  });
}

/** Whether a word turns an operator towards a bar. */
export function isOperatorBeside({ box }: Rule, word: Word): boolean {
  return (word.box.left < box.left ? OPERATOR_AT_END : OPERATOR_AT_START).test(word.text);
}

function fractionAt(bar: Rule, index: SpatialIndex<Word>): Linearized | undefined {
  const neighbours = neighboursOf(bar, index);
  const beside = maxBy(neighbours, ({ size }) => size);
  if (!beside) return loneFractionAt(bar, index);
  const { size } = beside;
  const y = bar.box.top;
  const near = wordsAround(bar, size, index);
  const small = near.filter((word) => word.size < SMALL * size);
  // Inside a sentence, the parts are small, and the only other words within reach are those of the line above.
  const isInline = near.every((word) => small.includes(word) || word.baseline < y - REACH.lineAbove * size);
  const isInSentence = near.every(({ text }) => SHORT_HALF.test(text)) &&
    neighbours.some(({ text, box }) => /\p{L}{2}/u.test(text) && box.left > bar.box.left);
  const isInFormula = neighbours.some((word) => isOperatorBeside(bar, word));
  const choices = [isInFormula || isInSentence || partsOfLoneBar(bar, index) ? near : [], isInline ? small : []];
  for (const parts of choices) {
    const halves = halvesOf(parts, bar);
    if (!halves.every((half) => isPlainHalf(half, bar.box, size))) continue;
    if (width(bar.box) - width(boxAround(parts)) > MAX_BAR_SLACK * size) continue;
    const box = textBox([bar.box.left, bar.box.right], beside.baseline, size);
    // Without brackets, the x after 1/2 would read as part of the denominator.
    const isFactor = neighbours.some((word) =>
      word.box.left > box.left && /^([\p{L}]\P{L}|\p{L}$|\()/u.test(word.text)
    );
    const quotient = halves.map(spelledHalf).join("/");
    const text = isFactor ? `(${quotient})` : quotient;
    return { bar, parts, word: { ...beside, text, box, glued: undefined, link: undefined, struck: parts[0].struck } };
  }
}

function wordsAround({ box }: Rule, size: number, index: SpatialIndex<Word>): Word[] {
  return index.meeting(grow(box, -1, REACH.denominator * size)).filter(({ baseline }) =>
    baseline > box.top - REACH.numerator * size && baseline < box.top + REACH.denominator * size
  );
}

function halvesOf(parts: Word[], { box }: Rule): Word[][] {
  return partition(parts, ({ baseline }) => baseline < box.top);
}

function loneFractionAt(bar: Rule, index: SpatialIndex<Word>): Linearized | undefined {
  const parts = partsOfLoneBar(bar, index);
  if (!parts) return undefined;
  const main = maxBy(parts, ({ size }) => size)!;
  const halves = halvesOf(parts, bar);
  if (!halves.every((half) => isPlainHalf(half, bar.box, main.size))) return undefined;
  const baseline = bar.box.top + (AXIS.least + AXIS.most) / 2 * main.size;
  const box = textBox([bar.box.left, bar.box.right], baseline, main.size);
  const text = halves.map(spelledHalf).join("/");
  return { bar, parts, word: { ...main, text, box, baseline, glued: undefined, link: undefined } };
}

/**
 * The words over and under a bar, if they show it to be a fraction's without a sign beside it.
 * One of the page's `plain` fractions may be nested in a part, which is then taller.
 */
export function partsOfLoneBar(bar: Rule, index: SpatialIndex<Word>, plain: Linearized[] = []): Word[] | undefined {
  const over = index.meeting({ ...grow(bar.box, -1, 0), top: bar.box.top - LONE_REACH });
  const size = maxBy(over.filter(isOperand), ({ baseline }) => baseline)?.size;
  // Most of a page's rules end here, since they are far wider than any text beside them.
  if (!size || width(bar.box) > LONE_BAR.widest * size) return undefined;
  const nested = plain.filter((inner) => liesIn(inner.bar.box, grow(bar.box, 1, NESTED_REACH * size)));
  const inNested = nested.flatMap((
    { parts, word },
  ) => [...parts, ...index.meeting({ ...word.box, left: bar.box.left, right: bar.box.right })]);
  const parts = [...new Set([...wordsAround(bar, size, index), ...inNested])];
  const halves = halvesOf(parts, bar);
  const box = boxAround(parts);
  const isCentred = (half: Word[]): boolean =>
    half.length > 0 && Math.abs(centreX(boxAround(half)) - centreX(bar.box)) < LONE_BAR.offCentre * size;
  if (!halves.every(isCentred) || Math.abs(width(bar.box) - width(box)) > LONE_BAR.slack * size) return undefined;
  const [upper, lower] = halves.map((half) => maxBy(half, (word) => isOperand(word) ? word.size : 0)!);
  if (nested.length > 0) return parts;
  if (bar.box.top - upper.baseline < LONE_BAR.depth * upper.size) return undefined;
  if (halves.some((half) => ARITHMETIC.test(lineOf(half).text)) && !hasColumns(parts, size)) return parts;

  // With no arithmetic in it, this could also be a title over its subtitle, or a figure over a total.
  const wholeWidth = { ...box, left: -Infinity, right: Infinity };
  const isAlone = index.meeting(grow(wholeWidth, 0, -size / 4)).every((word) => parts.includes(word));
  const isStacked = [-1, 1].some((way) => {
    const y = (way < 0 ? box.top : box.bottom) + way * LONE_BAR.clearance * size / 2;
    const line = index.meeting({ ...grow(box, 2 * size), top: y, bottom: y });
    return line.length > 0 && liesIn(boxAround(line), grow(box, size, Infinity));
  });
  const isAlike = upper.size === lower.size && !upper.bold && !lower.bold;
  return isAlone && isAlike && !isStacked && !hasColumns(parts, size) ? parts : undefined;
}

/** Whether some words have a gap between them that is too wide for a formula, as the cells of a table's rows do. */
function hasColumns(words: Word[], size: number): boolean {
  return clusters(words, CELL_GAP * size).length > 1;
}

/** Signs are often stretched or shifted, so only letters and digits show the size and the baseline of a part. */
function isOperand({ text }: Word): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

function lineOf(words: Word[]): Phrase {
  return phraseOf(words.toSorted((a, b) => a.box.left - b.box.left));
}

/** Whether some words are one line, centred on a bar, with no sign that needs two dimensions itself. */
function isPlainHalf(words: Word[], bar: Box, size: number): boolean {
  const main = maxBy(words, (word) => word.size);
  if (!main || words.some((word) => isLarge(word) || /[√\ufffd]/.test(word.text))) return false;
  const box = boxAround(words);
  return width(box) < width(bar) + size / 2 && Math.abs(centreX(box) - centreX(bar)) < size / 2 &&
    words.every((word) => word.size < SMALL * main.size || Math.abs(word.baseline - main.baseline) < size / 4);
}

function spelledHalf(words: Word[]): string {
  const text = runsText(runsOfLines([lineOf(words)], vocabularyOf([])));
  return /^([\d.,]+|\p{L}\p{No}*)$/u.test(text) ? text : `(${text})`;
}

// Formulas that are set in two dimensions. A plain fraction is put on one line; any other is marked with its box.
import { type Box, boxAround, type Boxed, centreX, centreY, grow, overlapX, overlapY, width } from "#base/box.ts";
import { maxBy, partition } from "#base/lists.ts";
import { clusters, SpatialIndex } from "#base/spatial_index.ts";
import { vocabularyOf } from "../../../hyphens.ts";
import type { Formula } from "../../../model.ts";
import { runsText } from "../../../text.ts";
import { type Marks, type Rule, textBox, type Word } from "../text/marks.ts";
import { isFormula } from "../text/patterns.ts";
import { type Phrase, phraseOf, phrasesOf, rowsOf } from "../text/phrases.ts";
import { runsOfLines } from "../text/runs.ts";

const RELATION = /[=≈≠≡≤≥∝→⇒]/;
const OPERATOR_AT_END = /[=≈≠≡≤≥∝<>+−×·÷*(-]$/;
const OPERATOR_AT_START = /^[=≈≠≡≤≥∝<>+−×·÷*)-]/;
/** Signs that take limits, and the pieces that tall brackets are built from. */
const LARGE_SIGN = /[∑∏∫∬∮⋃⋂\u239b-\u23b3\uf8e5-\uf8fe]|^(lim|max|min)$/;
/** The fonts in which TeX and equation editors keep such signs, often under the codes of ordinary letters. */
const EXTENSION_FONT = /^(CMEX|[tp]xex|MTEX|MT ?Extra|Euclid ?Extra|LMMathExtension|MathExtension)/i;
/** A matrix or a list of cases stands in brackets that are stretched to at least this many ems. */
const BRACKET = /^[()[\]{}|]$/;
const TALL_BRACKET = 1.6;
/** The halves of a fraction such as 3/4 or x/2, which some editors set at full size inside a sentence. */
const SHORT_HALF = /^(\d{1,3}|\p{L})$/u;
/** A sum, a difference, a product or a root. A hyphen is no minus sign unless it is between spaces. */
const ARITHMETIC = /[\p{L}\d)] ?([+−×·]| - ) ?[\p{L}\d(]|√/u;
const MATH_FONT = /Math|^CM(MI|SY)|^MT(MI|SY)|Symbol|^STIX/i;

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
const LONE_BAR = { depth: 0.22, slack: 0.7, offCentre: 0.15, clearance: 1.2 };
/** In points: the parts of such a fraction are looked for this far above its bar. */
const LONE_REACH = 14;
/** Powers, limits and the parts of a fraction inside a sentence have less than this fraction of the text's size. */
const SMALL = 0.85;
/** In ems: the widest gap inside a formula, and how far above or below it a limit may stand. */
const MAX_GAP = { across: 1.5, limit: 0.9 };
/** A cluster with more phrases than this is a table or a diagram. */
const MAX_PARTS = 80;

interface Fraction {
  bar: Rule;
  parts: Word[];
  /** The fraction on one line, such as "(a + b)/2". */
  word: Word;
}

/** The displayed formulas that cannot be put in order, and the page without them and with its fractions on one line. */
export function findFormulas(marks: Marks): { formulas: (Formula & Boxed)[]; rest: Marks } {
  // The sizes and baselines that OCR gives are too rough.
  if (marks.scanned) return { formulas: [], rest: marks };
  const bars = marks.across.filter(({ faint }) => !faint);
  const index = new SpatialIndex(bars.length > 0 ? marks.words.filter(({ turned }) => !turned) : []);
  const fractions = fractionsOf(bars, index);
  const loose = bars.filter((bar) => !fractions.some((fraction) => fraction.bar === bar));
  const inFraction = new Set(fractions.flatMap(({ parts }) => parts));
  const words = [...marks.words.filter((word) => !inFraction.has(word)), ...fractions.map(({ word }) => word)];

  const stacks = loose.map((bar) => partsOfLoneBar(bar, index)).filter((parts) => parts !== undefined);
  const tangled = tangledClusters(words, stacks, { across: loose, down: marks.down });
  if (fractions.length + tangled.length === 0) return { formulas: [], rest: marks };
  const formulas = tangled.map((phrases): Formula & Boxed => {
    const printed = phrases.flatMap((phrase) => phrase.words)
      .flatMap((word) => fractions.find((fraction) => fraction.word === word)?.parts ?? word);
    const text = rowsOf(phrases).flatMap((row) => row.phrases).map((phrase) => phrase.text).join(" ");
    return { kind: "formula", text, box: grow(boxAround(printed), phrases[0].size / 2) };
  });
  const taken = new Set(tangled.flat().flatMap((phrase) => phrase.words));
  const isFree = ({ box }: Boxed): boolean => !formulas.some((formula) => liesIn(box, formula.box));
  const across = marks.across.filter((rule) => isFree(rule) && !fractions.some(({ bar }) => bar === rule));
  const shapes = marks.shapes.filter(isFree);
  return { formulas, rest: { ...marks, words: words.filter((word) => !taken.has(word)), across, shapes } };
}

function liesIn(inner: Box, outer: Box): boolean {
  return inner.left >= outer.left && inner.right <= outer.right && overlapY(inner, outer) >= 0;
}

function isLarge({ text, font }: Word): boolean {
  return LARGE_SIGN.test(text) || EXTENSION_FONT.test(font);
}

/** The fractions whose numerator and denominator are each one plain line. */
function fractionsOf(bars: Rule[], index: SpatialIndex<Word>): Fraction[] {
  return bars.flatMap((bar) => {
    const fraction = fractionAt(bar, index);
    if (!fraction) return [];
    const box = grow(boxAround([bar, ...fraction.parts]), 1);
    return bars.some((other) => other !== bar && liesIn(other.box, box)) ? [] : [fraction];
  });
}

/** The words on each side of a bar whose minus sign would be level with it. */
function neighboursOf({ box }: Rule, index: SpatialIndex<Word>): Word[] {
  return index.meeting({ ...box, left: -Infinity, right: Infinity }).filter((word) => {
    const rise = (word.baseline - box.top) / word.size;
    const gap = -overlapX(word.box, box);
    return rise > AXIS.least && rise < AXIS.most && gap > -1 && gap < REACH.neighbour * word.size;
  });
}

function isOperatorBeside({ box }: Rule, word: Word): boolean {
  return (word.box.left < box.left ? OPERATOR_AT_END : OPERATOR_AT_START).test(word.text);
}

function fractionAt(bar: Rule, index: SpatialIndex<Word>): Fraction | undefined {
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

function loneFractionAt(bar: Rule, index: SpatialIndex<Word>): Fraction | undefined {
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

/** The words over and under a bar, if they show it to be a fraction's without a sign beside it. */
function partsOfLoneBar(bar: Rule, index: SpatialIndex<Word>): Word[] | undefined {
  const over = index.meeting({ ...grow(bar.box, -1, 0), top: bar.box.top - LONE_REACH });
  const size = maxBy(over, ({ baseline }) => baseline)?.size;
  if (!size) return undefined;
  const parts = wordsAround(bar, size, index);
  const halves = halvesOf(parts, bar);
  const box = boxAround(parts);
  const isCentred = (half: Word[]): boolean =>
    half.length > 0 && Math.abs(centreX(boxAround(half)) - centreX(bar.box)) < LONE_BAR.offCentre * size;
  if (!halves.every(isCentred) || Math.abs(width(bar.box) - width(box)) > LONE_BAR.slack * size) return undefined;
  const [upper, lower] = halves.map((half) => maxBy(half, (word) => word.size)!);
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
  return clusters(words, MAX_GAP.across * size / 2).length > 1;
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

/** The groups of phrases around a relation sign or in a stacked fraction that stand clear of the text and are not one line. */
function tangledClusters(
  words: Word[],
  stacks: Word[][],
  { across: bars, down }: Pick<Marks, "across" | "down">,
): Phrase[][] {
  const stackOf = new Map(stacks.flatMap((parts) => parts.map((word) => [word, parts])));
  const isSeed = (word: Word): boolean =>
    RELATION.test(word.text) || /[∑∏∫]|^lim$/.test(word.text) || stackOf.has(word);
  if (!words.some(isSeed)) return [];
  const phrases = phrasesOf(words.filter(({ turned }) => !turned), down);
  const page = { phrases: new SpatialIndex(phrases), bars: new SpatialIndex(bars), walls: new SpatialIndex(down) };
  const seen = new Set<Phrase>();
  // A formula grows from its main line, and not from a limit such as "i = 1".
  const seeds = phrases.filter((phrase) => phrase.words.some(isSeed) && !isSentence(phrase)).sort((a, b) =>
    b.size - a.size
  );
  return seeds.flatMap((seed) => {
    if (seen.has(seed)) return [];
    const stack = seed.words.flatMap((word) => stackOf.get(word) ?? []);
    const halves = stack.flatMap((word) => page.phrases.meeting(word.box).filter(({ words }) => words.includes(word)));
    const cluster = clusterAround([seed, ...halves], page);
    const isNew = cluster.every((phrase) => !seen.has(phrase));
    for (const phrase of cluster) seen.add(phrase);
    const isDisplayed = cluster.length <= MAX_PARTS && !cluster.some(isSentence);
    return isNew && isDisplayed && (stack.length > 0 || isTangled(cluster, page.bars)) ? [cluster] : [];
  });
}

function isSentence({ text }: Phrase): boolean {
  return (text.match(/\p{L}{3,}/gu)?.length ?? 0) >= 4 && !isFormula(text);
}

type PageIndex = { phrases: SpatialIndex<Phrase> } & Record<"bars" | "walls", SpatialIndex<Rule>>;

/** The phrases that reach into each other's height side by side, and the limits and fractions among them. */
function clusterAround(seeds: Phrase[], { phrases, bars, walls }: PageIndex): Phrase[] {
  const em = seeds[0].size;
  const cluster = new Set(seeds);
  for (const member of cluster) {
    if (cluster.size > MAX_PARTS || isSentence(member)) break;
    const { box } = member;
    const isWalledOff = (other: Phrase): boolean => {
      const [left, right] = [Math.min(box.right, other.box.right), Math.max(box.left, other.box.left)];
      return left < right && walls.meeting({ left, right, top: centreY(box), bottom: centreY(box) }).length > 0;
    };
    const beside = phrases.meeting(grow(box, MAX_GAP.across * em, -em / 10)).filter((other) => !isWalledOff(other));
    const limits = member.words.filter(isLarge).flatMap((sign) => phrases.meeting(grow(sign.box, 0, 2 * em)))
      .concat(phrases.meeting(grow(box, em, MAX_GAP.limit * em)))
      .filter((other) => other.size < SMALL * em || other.words.every(isLarge));
    const overAndUnder = bars.meeting(grow(box, em, 0)).flatMap((bar) =>
      phrases.meeting(grow(bar.box, 0, em)).filter((other) => overlapX(other.box, bar.box) > width(other.box) - em)
    );
    // TeX hangs a large sign from its baseline, so the line that it is part of lies under its box.
    const flanking = member.words.filter(isLarge).flatMap(({ box }) =>
      phrases.meeting(grow({ ...box, bottom: box.bottom + em }, MAX_GAP.across * em, 0))
    );
    for (const other of beside) cluster.add(other);
    for (const other of [...limits, ...overAndUnder, ...flanking]) if (!isSentence(other)) cluster.add(other);
  }
  return [...cluster];
}

/** Whether a formula has a root, a fraction that is not plain, a sign with limits, or rows as a matrix does. */
function isTangled(cluster: Phrase[], bars: SpatialIndex<Rule>): boolean {
  const words = cluster.flatMap((phrase) => phrase.words);
  const box = boxAround(words);
  const em = maxBy(cluster, ({ text }) => Number(RELATION.test(text)))!.size;
  const index = new SpatialIndex(words);
  const hasBar = bars.meeting(grow(box, 0, em / 2)).filter((bar) => liesIn(bar.box, grow(box, em))).some((bar) =>
    neighboursOf(bar, index).some((word) => isOperatorBeside(bar, word)) &&
      words.some((word) => word.baseline < bar.box.top && overlapX(word.box, bar.box) > 0) ||
    words.some((word) => word.text.endsWith("√") && Math.abs(word.box.right - bar.box.left) < em / 2)
  );
  const rows = rowsOf(cluster);
  const hasLimits = words.some(isLarge) && rows.length > 1;
  const isMath = words.some(({ font, text }) => MATH_FONT.test(font) && /\p{L}/u.test(text));
  const fullRows = rowsOf(cluster.filter(({ size }) => size >= SMALL * em));
  const hasTallBracket = words.some(({ text, size }) => BRACKET.test(text) && size > TALL_BRACKET * em);
  const isMatrix = (isMath || hasTallBracket) && fullRows.length > 1;
  return hasBar || hasLimits || isMatrix || words.some(({ font }) => EXTENSION_FONT.test(font));
}

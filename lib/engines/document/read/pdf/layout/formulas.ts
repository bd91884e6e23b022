// Formulas that are set in two dimensions. A plain fraction is put on one line; any other is marked with its box.
import { boxAround, type Boxed, centreY, grow, overlapX, width } from "#base/box.ts";
import { maxBy } from "#base/lists.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import type { Formula } from "../../../model.ts";
import type { Marks, Rule, Word } from "../text/marks.ts";
import { isFormula } from "../text/patterns.ts";
import { type Phrase, phrasesOf, rowsOf } from "../text/phrases.ts";
import {
  EXTENSION_FONT,
  fractionsOf,
  isLarge,
  isOperatorBeside,
  liesIn,
  neighboursOf,
  partsOfLoneBar,
  rootsOf,
  SMALL,
  withLinearized,
} from "./fractions.ts";

const RELATION = /[=≈≠≡≤≥∝→⇒]/;
/** A matrix or a list of cases stands in brackets that are stretched to at least this many ems. */
const BRACKET = /^[()[\]{}|]$/;
const TALL_BRACKET = 1.6;
const MATH_FONT = /Math|^CM(MI|SY)|^MT(MI|SY)|Symbol|^STIX/i;

/** In ems: the widest gap inside a formula, and how far above or below it a limit may stand. */
const MAX_GAP = { across: 1.5, limit: 0.9 };
/** A cluster with more phrases than this is a table or a diagram. */
const MAX_PARTS = 80;

/** The displayed formulas that cannot be put in order, and the page without them and with its fractions on one line. */
export function findFormulas(marks: Marks): { formulas: (Formula & Boxed)[]; rest: Marks } {
  // The sizes and baselines that OCR gives are too rough.
  if (marks.scanned) return { formulas: [], rest: marks };
  const bars = marks.across.filter(({ faint }) => !faint);
  const index = new SpatialIndex(bars.length > 0 ? marks.words.filter(({ turned }) => !turned) : []);
  const fractions = fractionsOf(bars, index);
  const loose = bars.filter((bar) => !fractions.some((fraction) => fraction.bar === bar));
  const words = withLinearized(marks.words, fractions);

  const stacks = loose.map((bar) => partsOfLoneBar(bar, index, fractions)).filter((parts) => parts !== undefined);
  const tangled = tangledClusters(words, stacks, { across: loose, down: marks.down });
  const taken = new Set(tangled.flat().flatMap((phrase) => phrase.words));
  const running = words.filter((word) => !taken.has(word));
  const roots = rootsOf(loose, running);
  if (fractions.length + tangled.length + roots.length === 0) return { formulas: [], rest: marks };
  const formulas = tangled.map((phrases): Formula & Boxed => {
    const printed = phrases.flatMap((phrase) => phrase.words)
      .flatMap((word) => fractions.find((fraction) => fraction.word === word)?.parts ?? word);
    const text = rowsOf(phrases).flatMap((row) => row.phrases).map((phrase) => phrase.text).join(" ");
    return { kind: "formula", text, box: grow(boxAround(printed), phrases[0].size / 2) };
  });
  const used = new Set([...fractions, ...roots].map(({ bar }) => bar));
  const isFree = ({ box }: Boxed): boolean => !formulas.some((formula) => liesIn(box, formula.box));
  const across = marks.across.filter((rule) => isFree(rule) && !used.has(rule));
  const shapes = marks.shapes.filter(isFree);
  return { formulas, rest: { ...marks, words: withLinearized(running, roots), across, shapes } };
}

/** The groups of phrases, around a relation sign or a lone bar, that stand clear of the text and are not one line. */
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

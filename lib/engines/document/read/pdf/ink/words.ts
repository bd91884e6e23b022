import type { Box } from "#base/box.ts";
import { SpatialIndex } from "#base/spatial_index.ts";
import { median } from "#base/statistics.ts";
import { transform } from "#engines/pdf/geometry.ts";
import { inLogicalOrder } from "../text/bidi.ts";
import { textBox, type Word } from "../text/marks.ts";
import { RIGHT_TO_LEFT } from "../text/patterns.ts";
import type { Glyph, Paint } from "./record.ts";

/** A word, with what is needed to tell whether it can be seen. */
export interface InkWord extends Word {
  paint: Paint;
  /** The serials of its first and last glyphs. */
  serials: [number, number];
}

/** A glyph other than a space, and what came between it and the previous one. */
interface Step {
  glyph: Glyph;
  /** In ems. */
  gap: number;
  spaced: boolean;
}

/** In ems: a wider gap between two glyphs separates two words, even with no space in it. */
const WORD_GAP = 0.13;
/** In ems: a space separates two words unless it takes no room, as after some ligatures. */
const EMPTY_SPACE = { least: -0.15, most: 0.03 };
/** In ems: how far a glyph may lie off the baseline (as a power does), behind or ahead, and still be in the same run. */
const RUN_REACH = { aside: 0.65, behind: 1.1, ahead: 1.2 };
/** The cosine of the largest angle between two glyphs of one run. */
const SAME_DIRECTION = 0.98;
/** In ems: the gaps between the letters of a letter-spaced heading. It takes `fewest` such gaps to recognize one. */
const TRACKING = { least: 0.04, most: 0.5, fewest: 3 };
/** In ems: glyphs of one word differ by less in size and in baseline. */
const SAME_STYLE = { size: 0.05, baseline: 0.15 };
/** In ems: how far off the second copy of a word is painted, to make it look bold or shadowed. */
const OVERPRINT_REACH = 0.15;
/** A glyph is painted twice if the two are this near: along the line in its width, and aside in ems. */
const SAME_PLACE = { along: 0.2, aside: 0.1 };
/** An accent and its letter start within this fraction of the first one's width. */
const MAX_ACCENT_STEP = 0.5;
/** Text that rises or falls by less than this, about five degrees, is upright. */
const MAX_SLOPE = 0.09;
/** In ems: no real letter is wider. */
const MAX_ADVANCE = 4;
const ACCENTS: Record<string, string> = {
  "`": "\u0300",
  "´": "\u0301",
  "ˆ": "\u0302",
  "˜": "\u0303",
  "¯": "\u0304",
  "˘": "\u0306",
  "˙": "\u0307",
  "¨": "\u0308",
  "˚": "\u030a",
  "˝": "\u030b",
  "ˇ": "\u030c",
  "¸": "\u0327",
};

/** Joins glyphs into words, in the order in which they were painted. */
export function wordsOf(glyphs: Glyph[]): InkWord[] {
  const words: InkWord[] = [];
  for (let start = 0, end = 1; start < glyphs.length; start = end++) {
    while (end < glyphs.length && followsOn(glyphs[end - 1], glyphs[end])) end++;
    const steps = stepsOf(glyphs.slice(start, end));
    if (steps.length === 0) continue;
    const pieces = piecesOf(steps);
    for (const word of isUpright(glyphs[start]) ? pieces : [turnedLine(pieces, steps)]) words.push(word);
  }
  return words;
}

/** Drops the second copy of text that is painted twice to look bold or shadowed. */
export function withoutOverprints<Item extends InkWord>(words: Item[]): Item[] {
  const kept = new SpatialIndex<Item>();
  return words.filter((word) => {
    const x = word.box.left, y = word.baseline, reach = OVERPRINT_REACH * word.size;
    const first = kept.meeting({ left: x, top: y, right: x + reach, bottom: y }).find((other) =>
      other.text === word.text && Math.abs(other.box.left - x) < reach && Math.abs(other.baseline - y) < reach
    );
    if (!first) kept.add(word);
    else if (first.color === word.color && (word.paint.mode === "stroke" || first.box.left !== x)) first.bold = true;
    return !first;
  });
}

const isUpright = ({ dx, dy }: Glyph): boolean => dx > 0 && Math.abs(dy) < MAX_SLOPE;
const along = (from: Glyph, to: Glyph): number => (to.x - from.x) * from.dx + (to.y - from.y) * from.dy;
const aside = (from: Glyph, to: Glyph): number => (to.y - from.y) * from.dx - (to.x - from.x) * from.dy;

function followsOn(last: Glyph, next: Glyph): boolean {
  const em = Math.max(last.size, next.size, last.advance);
  const step = along(last, next);
  const isInLine = last.dx * next.dx + last.dy * next.dy > SAME_DIRECTION &&
    Math.abs(aside(last, next)) < RUN_REACH.aside * em;
  return isInLine && step > -RUN_REACH.behind * em && step < last.advance + RUN_REACH.ahead * em &&
    !isPaintedBefore(last, next, step);
}

/** On a right-to-left line, the parts of a date or a code may be painted from the right, though they read rightwards. */
function isPaintedBefore(last: Glyph, next: Glyph, step: number): boolean {
  return step < 0 && next.advance > 0 && step + next.advance < WORD_GAP * next.size &&
    Math.abs(aside(last, next)) < SAME_STYLE.baseline * next.size && !RIGHT_TO_LEFT.test(next.text);
}

function stepsOf(run: Glyph[]): Step[] {
  const steps: Step[] = [];
  let last: Step | undefined;
  let spaced = false;
  for (const glyph of run) {
    if (isSpace(glyph)) {
      spaced = true;
      continue;
    }
    const merged = last && !spaced && merge(last.glyph, glyph);
    if (merged) last!.glyph = merged;
    else steps.push(last = { glyph, gap: last ? gapBetween(last.glyph, glyph) : 0, spaced });
    spaced = false;
  }
  return steps;
}

function isSpace({ text }: Glyph): boolean {
  const code = text.charCodeAt(0);
  const isPrintableAscii = code > 0x20 && code < 0x7f;
  return !isPrintableAscii && /^\s+$/.test(text);
}

/** In ems. Right-to-left text may be painted leftwards. */
function gapBetween(last: Glyph, next: Glyph): number {
  const step = along(last, next);
  const gap = step < 0 && RIGHT_TO_LEFT.test(next.text) ? -step - next.advance : step - last.advance;
  return gap / Math.max(next.size, last.size, 1e-3);
}

/** Two glyphs as one, if the second is an overprint of the first, or if one is an accent set over the other. */
function merge(last: Glyph, next: Glyph): Glyph | undefined {
  const step = along(last, next);
  if (step > MAX_ACCENT_STEP * last.advance) return undefined;
  if (next.text === last.text) {
    const isOverprint = Math.abs(step) < SAME_PLACE.along * last.advance &&
      Math.abs(aside(last, next)) < SAME_PLACE.aside * last.size;
    return isOverprint ? last : undefined;
  }
  const [accent, letter] = last.text in ACCENTS ? [last, next] : [next, last];
  if (!(accent.text in ACCENTS) || !/^\p{L}$/u.test(letter.text)) return undefined;
  return { ...letter, text: (letter.text.replace("ı", "i") + ACCENTS[accent.text]).normalize() };
}

/** Cuts a run at each space, and wherever its style changes. */
function piecesOf(steps: Step[]): InkWord[] {
  const limit = WORD_GAP + letterSpacing(steps);
  const startsWord = ({ gap, spaced }: Step): boolean =>
    gap > limit || (spaced && (gap > EMPTY_SPACE.most || gap < EMPTY_SPACE.least));
  const pieces: InkWord[] = [];
  for (let start = 0, end = 1; start < steps.length; start = end++) {
    const glyphs = [steps[start].glyph];
    while (end < steps.length && !startsWord(steps[end]) && looksAlike(steps[end - 1].glyph, steps[end].glyph)) {
      glyphs.push(steps[end++].glyph);
    }
    const piece = wordOf(glyphs, start > 0 && !startsWord(steps[start]));
    if (piece.text) pieces.push(piece);
  }
  return pieces;
}

/** The extra space between all the letters of a letter-spaced line, which must not be read as word spaces. */
function letterSpacing(steps: Step[]): number {
  if (!steps.some(({ spaced, gap }) => !spaced && gap > TRACKING.least)) return 0;
  const inner = steps.filter(({ spaced, glyph }, index) => index > 0 && !spaced && /\p{L}/u.test(glyph.text));
  const usual = median(inner.map(({ gap }) => gap));
  const isTracked = inner.length >= TRACKING.fewest && usual > TRACKING.least && usual < TRACKING.most;
  return isTracked && steps.every(({ glyph }) => glyph.face === steps[0].glyph.face) ? usual : 0;
}

function looksAlike(a: Glyph, b: Glyph): boolean {
  const isSamePaint = a.paint === b.paint ||
    (a.paint.color === b.paint.color && a.paint.mode === b.paint.mode && a.paint.plain === b.paint.plain);
  return isSamePaint && a.face === b.face && a.struck === b.struck &&
    Math.abs(a.size - b.size) < SAME_STYLE.size * a.size && Math.abs(aside(a, b)) < SAME_STYLE.baseline * a.size;
}

function wordOf(glyphs: Glyph[], glued: boolean): InkWord {
  const first = glyphs[0], last = glyphs[glyphs.length - 1];
  const { face, paint } = first;
  let left = Infinity, right = -Infinity, painted = "";
  for (const { x, advance, text } of glyphs) {
    left = Math.min(left, x);
    right = Math.max(right, x + advance);
    painted += text;
  }
  // Bitmap fonts often give their size in other units, which shows in the width of their letters.
  const usualAdvance = (right - left) / glyphs.length;
  const size = usualAdvance > MAX_ADVANCE * first.size && isUpright(first) ? 2 * usualAdvance : first.size;
  return {
    text: RIGHT_TO_LEFT.test(painted) ? spelledRightToLeft(glyphs) : cleaned(painted),
    box: textBox([left, right], first.y, size),
    baseline: first.y,
    font: face.family,
    size: Math.round(size * 10) / 10,
    bold: face.bold,
    italic: face.italic,
    mono: face.mono,
    color: paint.color,
    glued,
    struck: first.struck,
    link: undefined,
    paint,
    serials: [first.serial, last.serial],
  };
}

/** The text of a right-to-left word. Letters that were painted rightwards are put back in their order. */
function spelledRightToLeft(glyphs: Glyph[]): string {
  const letters = glyphs.map(({ text }) => text);
  // Some writers give a whole cluster's text to one of its glyphs, and none to the others.
  const known = letters.some(({ length }) => length > 3)
    ? letters.filter((text) => cleaned(text) !== "\ufffd")
    : letters;
  if (glyphs.at(-1)!.x <= glyphs[0].x) return cleaned(known.join(""));
  const ordered = inLogicalOrder(known.map((text) => ({ text })), true);
  return cleaned(ordered.map(({ text }) => text).join(""));
}

function turnedLine(pieces: InkWord[], steps: Step[]): InkWord {
  const [first, last] = [steps[0].glyph, steps.at(-1)!.glyph];
  const length = along(first, last) + last.advance;
  const box: Box = transform(textBox([0, length], 0, first.size), [
    first.dx,
    first.dy,
    -first.dy,
    first.dx,
    first.x,
    first.y,
  ]);
  const text = pieces.map(({ text, glued }) => glued ? text : ` ${text}`).join("").trim();
  return {
    ...wordOf([first], false),
    text,
    box,
    baseline: box.bottom,
    turned: true,
    serials: [first.serial, last.serial],
  };
}

/** Spells out ligatures, turns a symbol font's private bullets into plain ones, and drops what has no shape. */
function cleaned(text: string): string {
  if (/^[ -~]*$/.test(text)) return text;
  return text.toWellFormed()
    .replace(/[\ufb00-\ufdff\ufe70-\ufefc]/g, (ligature) => ligature.normalize("NFKC"))
    .replace(/^[\uf06c-\uf0ff]$/, "•")
    .replace(/[\uf020-\uf03f]/g, (symbol) => String.fromCharCode(symbol.charCodeAt(0) - 0xf000))
    .replaceAll("\u00ad", "-")
    .replace(/\p{Cc}/gu, "\ufffd")
    .replace(/(?![\u200c\u200d])\p{Default_Ignorable_Code_Point}/gu, "")
    .trim();
}

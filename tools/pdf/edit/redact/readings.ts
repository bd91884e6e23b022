// The orders in which a reader may follow the glyphs of a page, or the words that OCR found on it.
import { chunkBy } from "#base/lists.ts";
import { median } from "#base/statistics.ts";
import { isScannedWord } from "../page/scanned_words.ts";
import { type Glyph, pointIn } from "../page/survey.ts";
import { BARRIER } from "./terms.ts";

/** Glyphs in one order. Each piece is the text of a glyph, after the gap that comes before it. */
export interface Reading<Piece extends Glyph> {
  glyphs: Piece[];
  pieces: string[];
  isRearranged: boolean;
}

/** A glyph on a page that is turned so that it stands upright. `drawn` is its place in the order of drawing. */
interface Upright<Piece> {
  glyph: Piece;
  drawn: number;
  left: number;
  right: number;
  baseline: number;
  size: number;
}

/** A stretch of one line with no wide gap in it, such as a line of a table's cell. */
interface Phrase<Piece> extends Omit<Upright<Piece>, "glyph" | "drawn"> {
  glyphs: Piece[];
  next?: Phrase<Piece>;
}

// Distances, in font sizes.
const WORD_GAP = 0.15;
const CELL_GAP = 0.8;
const SAME_LINE = 0.4;
const OTHER_LINE = 0.6;
/** The next line of a text that is double-spaced is no further down than this. */
const NEXT_LINE = 3.2;
const NARROWEST_COLUMN = 8;

/** Text at angles that differ by less, in radians, is read together. */
const SAME_DIRECTION = Math.PI / 12;
/** A phrase that two others lead into is followed this far for the second time. */
const MOST_REPEATED = 3;
/** A column may go on under a heading or a figure, so this many of its starts are tried. */
const MOST_HEADS = 3;
const MARGIN_MARK = /^(\d{1,4}[.:]?|[>|*#]+|\/\/)$/;

/**
 * The glyphs as they are drawn and as they stand, both also without the numbers in the margins, and down each column
 * or cell.
 */
export function readingsOf<Piece extends Glyph>(glyphs: Piece[]): Reading<Piece>[] {
  const gapBetween = (before: Piece | undefined, glyph: Piece): string =>
    before ? separator(before, glyph) || (isScannedWord(before) || isScannedWord(glyph) ? " " : "") : `\n${BARRIER}\n`;
  const directions = Map.groupBy(glyphs, (glyph) => Math.round(angleOf(glyph) / SAME_DIRECTION + 24) % 24);
  const sheets = [...directions.values()].map(linesOf);
  const standing = sheets.flat().map((line) => line.map(({ glyph }) => glyph));
  const drawn = chunkBy(glyphs, (glyph, line) => separator(line.at(-1)!, glyph) !== "\n");
  const trimmed = (lines: Piece[][]): Piece[] => lines.flatMap((line) => withoutMargins(line, gapBetween));
  const orders = [[glyphs], [standing.flat()], [trimmed(drawn)], [trimmed(standing)], sheets.flatMap(columnsOf)];
  const readings: Reading<Piece>[] = [];
  for (const [turn, passages] of orders.entries()) {
    const order = passages.flat();
    if (readings.some(({ glyphs }) => glyphs.length === order.length && glyphs.every((one, at) => one === order[at]))) {
      continue;
    }
    const pieces = passages.flatMap((passage) =>
      passage.map((glyph, at) => gapBetween(passage[at - 1], glyph) + glyph.text)
    );
    if (order.length > 0) pieces[0] = order[0].text;
    readings.push({ glyphs: order, pieces, isRearranged: turn > 1 });
  }
  return readings;
}

/** Cuts glyphs where they go on in another line or column. */
export function stretchesOf<Piece extends Glyph>(glyphs: Piece[]): Piece[][] {
  return chunkBy(glyphs, (glyph, run) => {
    const { ahead, aside } = offset(run.at(-1)!, glyph);
    return aside < OTHER_LINE && ahead > -0.9 && ahead < 2;
  });
}

/** What stands between two glyphs: nothing, a space, a tab for a wide gap, or a line's end. */
export function separator(before: Glyph, glyph: Glyph): string {
  const { ahead, aside } = offset(before, glyph);
  if (aside > OTHER_LINE) return "\n";
  if (ahead > CELL_GAP || ahead < -2) return "\t";
  return ahead > WORD_GAP ? " " : "";
}

/** How far a glyph starts past the end of the one before it, and how far off its line, in font sizes. */
function offset(before: Glyph, glyph: Glyph): { ahead: number; aside: number } {
  const end = pointIn(before, 1, 0);
  const x = glyph.origin[0] - end[0], y = glyph.origin[1] - end[1];
  const upX = before.up[0], upY = before.up[1];
  const square = upX ** 2 + upY ** 2 || 1;
  // A slanted font leans its glyphs, and not its line.
  const length = Math.hypot(before.along[0], before.along[1]);
  if (length === 0) return { ahead: (y * upX - x * upY) / square, aside: Math.abs(x * upX + y * upY) / square };
  const unit = length * Math.sqrt(square);
  return {
    ahead: (x * before.along[0] + y * before.along[1]) / unit,
    aside: Math.abs(y * before.along[0] - x * before.along[1]) / unit,
  };
}

function angleOf({ along, up }: Glyph): number {
  return along[0] || along[1] ? Math.atan2(along[1], along[0]) : Math.atan2(up[0], -up[1]);
}

/** Glyphs of about one direction, from top to bottom and from left to right. */
function linesOf<Piece extends Glyph>(glyphs: Piece[]): Upright<Piece>[][] {
  const angle = median(glyphs.map(angleOf));
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const upright = glyphs.map((glyph, drawn) => {
    const { origin: [x, y], along, up } = glyph;
    const left = x * cos + y * sin;
    const right = left + Math.hypot(along[0], along[1]);
    return { glyph, drawn, left, right, baseline: y * cos - x * sin, size: Math.hypot(up[0], up[1]) };
  }).sort((a, b) => a.baseline - b.baseline);
  return chunkBy(upright, ({ baseline }, [first]) => baseline - first.baseline < SAME_LINE * first.size)
    .map((line) => line.sort((a, b) => a.left - b.left));
}

/** A line without the number or quotation mark before it, nor a number that stands apart after it. */
function withoutMargins<Piece extends Glyph>(line: Piece[], gap: (before: Piece, glyph: Piece) => string): Piece[] {
  const words = chunkBy(line, (glyph, word) => !!word.at(-1)!.text.trim() && !gap(word.at(-1)!, glyph))
    .map((word) => word.filter(({ text }) => text.trim())).filter((word) => word.length > 0);
  if (words.length < 2) return isMarginMark(words[0] ?? []) ? [] : line;
  const [lastButOne, last] = words.slice(-2);
  const from = isMarginMark(words[0]) ? line.indexOf(words[1][0]) : 0;
  const endsInMark = isMarginMark(last) && gap(lastButOne.at(-1)!, last[0]) === "\t";
  return line.slice(from, endsInMark ? line.lastIndexOf(last[0]) : undefined);
}

function isMarginMark(word: Glyph[]): boolean {
  return MARGIN_MARK.test(word.map(({ text }) => text).join(""));
}

/** Passages in which each phrase is followed by the one that it would wrap into. */
function columnsOf<Piece extends Glyph>(lines: Upright<Piece>[][]): Piece[][] {
  const rows = lines.map(phrasesOf).filter((row) => row.length > 0);
  for (const [index, row] of rows.entries()) {
    for (const phrase of row) phrase.next = phraseBelow(phrase, rows, index + 1);
  }
  const read = new Set<Phrase<Piece>>();
  const passages: Piece[][] = [];
  for (const first of rows.flat()) {
    if (read.has(first)) continue;
    const passage: Phrase<Piece>[] = [];
    let repeated = 0;
    for (let phrase: Phrase<Piece> | undefined = first; phrase && repeated < MOST_REPEATED; phrase = phrase.next) {
      if (read.has(phrase)) repeated++;
      read.add(phrase);
      passage.push(phrase);
    }
    passages.push(passage.flatMap(({ glyphs }) => glyphs));
  }
  return [...passages, ...columnBreaks(rows.flat())];
}

/** The foot of each column of prose, followed by the heads of the column to its right. */
function columnBreaks<Piece>(phrases: Phrase<Piece>[]): Piece[][] {
  const continued = new Set(phrases.map(({ next }) => next));
  const heads = phrases.filter((phrase) => !continued.has(phrase));
  const feet = phrases.filter(({ next, left, right, size }) => !next && right - left > NARROWEST_COLUMN * size);
  return feet.flatMap((foot) => {
    const beside = heads.filter(({ left, baseline }) => left > foot.right && baseline < foot.baseline);
    return beside.sort((a, b) => a.left - b.left).slice(0, MOST_HEADS).map((head) => [...foot.glyphs, ...head.glyphs]);
  });
}

function phrasesOf<Piece extends Glyph>(line: Upright<Piece>[]): Phrase<Piece>[] {
  const inked = line.filter(({ glyph }) => glyph.text.trim());
  return chunkBy(inked, ({ left, drawn }, phrase) => {
    const before = phrase.at(-1)!;
    // Cells may nearly touch, but are seldom drawn one right after the other's first line.
    const isDrawnNext = Math.abs(drawn - before.drawn) <= 2;
    return left - before.right < (isDrawnNext ? CELL_GAP : WORD_GAP) * before.size;
  }).map((phrase) => {
    const [{ left, baseline, size }, last] = [phrase[0], phrase.at(-1)!];
    const glyphs = line.slice(line.indexOf(phrase[0]), line.indexOf(last) + 1).map(({ glyph }) => glyph);
    return { glyphs, left, right: last.right, baseline, size };
  });
}

/** The first phrase under this one or, as when it ends a justified line, the nearest that is down and to its left. */
function phraseBelow<Piece>(phrase: Phrase<Piece>, rows: Phrase<Piece>[][], from: number): Phrase<Piece> | undefined {
  let leftward: Phrase<Piece> | undefined;
  for (let index = from; index < rows.length; index++) {
    const drop = (rows[index][0].baseline - phrase.baseline) / phrase.size;
    if (drop > NEXT_LINE) break;
    if (drop < OTHER_LINE) continue;
    const under = rows[index].find(({ left, right }) => right > phrase.left && left < phrase.right);
    if (under) return under;
    leftward ??= rows[index].findLast(({ right }) => right <= phrase.left);
  }
  return leftward;
}

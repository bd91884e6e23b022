import bidiFactory, { type Bidi } from "bidi-js";
import { LineBreaker } from "linebreak";
import type { FontRun, Fonts } from "./fonts.ts";
import type { Inline, ParagraphBox, TextStyle } from "./boxes.ts";
import { RIGHT_TO_LEFT } from "../direction.ts";

/** Text of one style, font and direction, or a picture. An odd `level` runs from right to left. */
export interface Piece {
  inline: Inline;
  run: FontRun;
  size: number;
  width: number;
  level: number;
}

/** The text between two possible line breaks. `space` is the width of its trailing spaces. */
export interface Word {
  pieces: Piece[];
  width: number;
  space: number;
  endsLine: boolean;
}

// Its types describe an ES module, and its main file is CommonJS.
const bidi = (bidiFactory as unknown as () => Bidi)();
// These scripts put no space between words, so only a dictionary knows where a line may end.
const UNSPACED = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+/gu;
const PICTURE = "\ufffc";
const SHIFTED_SIZE = 0.72;

/** Cuts a paragraph into measured words. A picture has no width yet, since that depends on the room. */
export function wordsOf(paragraph: ParagraphBox, fonts: Fonts): { words: Word[]; rightToLeft: boolean } {
  const texts = paragraph.inlines.map((inline) => inline.picture ? PICTURE : inline.text.normalize());
  const whole = texts.join("");
  const mixed = paragraph.direction === "rtl" || RIGHT_TO_LEFT.test(whole);
  const order = mixed ? bidi.getEmbeddingLevels(whole, paragraph.direction) : undefined;
  const words: Word[] = [];
  let [at, index, inlineEnd] = [0, -1, 0];
  for (const end of breaksIn(whole)) {
    const pieces: Piece[] = [];
    while (at < end) {
      while (at >= inlineEnd) inlineEnd += texts[++index].length;
      const level = order?.levels[at] ?? 0;
      let stop = order ? at + 1 : Math.min(end, inlineEnd);
      while (
        order && stop < Math.min(end, inlineEnd) && (order.levels[stop] === level || isLowSurrogate(whole, stop))
      ) {
        stop++;
      }
      const inline = paragraph.inlines[index];
      for (const run of fonts.runs(inline.picture ? "" : whole.slice(at, stop), inline.style)) {
        pieces.push(pieceOf(inline, run, level));
      }
      at = stop;
    }
    words.push(wordOf(pieces, whole[end - 1] === "\n"));
  }
  return { words, rightToLeft: order?.paragraphs[0]?.level === 1 };
}

function isLowSurrogate(text: string, at: number): boolean {
  return (text.charCodeAt(at) & 0xfc00) === 0xdc00;
}

function breaksIn(text: string): number[] {
  const breaks: number[] = [];
  const breaker = new LineBreaker(text);
  for (let found = breaker.nextBreak(); found; found = breaker.nextBreak()) breaks.push(found.position);
  const unspaced = [...text.matchAll(UNSPACED)].flatMap((match) =>
    [...new Intl.Segmenter("th", { granularity: "word" }).segment(match[0])].slice(1)
      .map(({ index }) => match.index + index)
  );
  return unspaced.length > 0 ? [...new Set([...breaks, ...unspaced])].sort((a, b) => a - b) : breaks;
}

function pieceOf(inline: Inline, run: FontRun, level: number): Piece {
  const size = sizeOf(inline.style);
  return { inline, run, size, width: run.width * size, level };
}

function sizeOf({ size, shift }: TextStyle): number {
  return shift ? size * SHIFTED_SIZE : size;
}

function wordOf(pieces: Piece[], endsLine: boolean): Word {
  let space = 0;
  for (const { run, size, inline } of pieces.toReversed()) {
    const kept = run.text.trimEnd();
    space += run.face.measure(run.text.slice(kept.length)) * size;
    if (kept || inline.picture) break;
  }
  return { pieces, width: pieces.reduce((sum, { width }) => sum + width, 0), space, endsLine };
}

/** Splits a word that is too long for any line into single letters. */
export function* lettersOf({ pieces, endsLine }: Word, fonts: Fonts): Generator<Word> {
  for (const piece of pieces) {
    const { inline, run, level } = piece;
    if (inline.picture) yield wordOf([piece], false);
    for (const [letter] of run.text.matchAll(/[^]\p{M}*/gu)) {
      yield wordOf(fonts.runs(letter, inline.style).map((part) => pieceOf(inline, part, level)), false);
    }
  }
  if (endsLine) yield wordOf([], true);
}

/** The pieces of a line from left to right, with brackets mirrored in right-to-left text. */
export function inVisualOrder(pieces: Piece[]): Piece[] {
  const deepest = pieces.reduce((most, { level }) => Math.max(most, level), 0);
  if (deepest === 0) return pieces;
  const ordered = pieces.map((piece) => {
    if (piece.level % 2 === 0 || piece.run.clusters) return piece;
    const text = [...piece.run.text].map((letter) => bidi.getMirroredCharacter(letter) ?? letter).reverse().join("");
    return { ...piece, run: { ...piece.run, text } };
  });
  for (let level = deepest; level > 0; level--) {
    for (let start = 0, end = 0; start < ordered.length; start = ++end) {
      while (ordered[end]?.level >= level) end++;
      ordered.splice(start, end - start, ...ordered.slice(start, end).reverse());
    }
  }
  return ordered;
}

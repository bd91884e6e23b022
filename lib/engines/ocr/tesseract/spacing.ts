// The engine learnt its spaces from books. In type of fixed width it sees one beside every narrow character.
import { type Box, centreX, overlapX, unionOf, width } from "#base/box.ts";
import { chunkBy } from "#base/lists.ts";
import { median, quantile } from "#base/statistics.ts";
import type { Measured } from "./segment/metrics.ts";
import type { SheetWord } from "./read_row.ts";

const MIN_STEPS = 6;
const NARROW = /[.,:;!()[\]/'"-]/;

/** The words of a row. In type of fixed width they are joined where the ink has no space; in other type, split where it has one. */
export function withTrueSpaces(words: SheetWord[], phrases: Measured[]): SheetWord[] {
  const glyphs = glyphsOf(phrases);
  const pitch = pitchOf(glyphs);
  if (!pitch) return words.flatMap((word) => splitAtGaps(word, glyphs));
  return chunkBy(words, (word, run) => areOneWord([run.at(-1)!, word], glyphs, pitch)).map((run) => run.reduce(joined));
}

function areOneWord([left, right]: SheetWord[], glyphs: Box[], pitch: number): boolean {
  const first = glyphs.findIndex((glyph) => centreX(glyph) >= right.box.left);
  return first > 0 && NARROW.test(left.text.at(-1) + right.text[0]) && -overlapX(left.box, right.box) < pitch &&
    centreX(glyphs[first]) - centreX(glyphs[first - 1]) < 1.35 * pitch;
}

function joined(left: SheetWord, right: SheetWord): SheetWord {
  const confidence = Math.min(left.confidence, right.confidence);
  return { ...left, text: left.text + right.text, confidence, box: unionOf([left.box, right.box]) };
}

/** Only a word with a glyph for each character can be cut with certainty, and only in a script that has spaces. */
function splitAtGaps(word: SheetWord, glyphs: Box[]): SheetWord[] {
  const { text, box, phrase: { ascent } } = word;
  const own = glyphs.filter((glyph) => centreX(glyph) >= box.left && centreX(glyph) <= box.right);
  if (own.length !== text.length || /\p{Lo}/u.test(text)) return [word];
  const gaps = own.slice(1).map((glyph, index) => -overlapX(own[index], glyph));
  // A kerned pair, as in "Tür", has no gap at all, and says nothing of the usual one.
  const usual = Math.max(quantile(gaps, 0.25), 0.05 * ascent);
  const [before, after] = [glyphs[glyphs.indexOf(own[0]) - 1], glyphs[glyphs.indexOf(own.at(-1)!) + 1]];
  // With no space at one end, the word holds a glyph of its neighbour's, and the count is right only by chance.
  const margin = Math.min(
    before ? -overlapX(before, own[0]) : Infinity,
    after ? -overlapX(own.at(-1)!, after) : Infinity,
  );
  if (margin < Math.max(...gaps) / 2) return [word];
  const starts = gaps.flatMap((gap, index) => {
    const least = usual + (/[1Il.,:;'()]/.test(text.slice(index, index + 2)) ? 0.5 : 0.25) * ascent;
    return gap > least ? [index + 1] : [];
  });
  return [0, ...starts].map((start, index) => (
    { ...word, text: text.slice(start, starts[index]), box: unionOf(own.slice(start, starts[index])) }
  ));
}

/** The row's components from the left, with those that stand over each other made one. */
function glyphsOf(phrases: Measured[]): Box[] {
  const glyphs: Box[] = [];
  for (
    const component of phrases.flatMap(({ letters, marks }) => [...letters, ...marks]).sort((a, b) => a.left - b.left)
  ) {
    const last = glyphs.at(-1);
    if (last && component.left < last.right - 1) glyphs[glyphs.length - 1] = unionOf([last, component]);
    else glyphs.push(component);
  }
  return glyphs;
}

/** The width of a cell, if nearly every step from one glyph to the next is a whole number of them. */
function pitchOf(glyphs: Box[]): number | undefined {
  const steps = glyphs.slice(1).map((glyph, index) => centreX(glyph) - centreX(glyphs[index]));
  const pitch = quantile(steps, 0.4);
  const cells = steps.map((step) => step / pitch).filter((count) => count < 2.5);
  const whole = cells.filter((count) => Math.abs(count - Math.max(Math.round(count), 1)) < 0.2);
  // Digits have one width in most type, so a row of them proves nothing, unless a narrow glyph has a whole cell too.
  const narrow = glyphs.flatMap((glyph, index) =>
    width(glyph) < 0.4 * pitch && index > 0 && steps[index] ? [Math.min(steps[index - 1], steps[index])] : []
  );
  const isFixed = cells.length >= MIN_STEPS && whole.length >= 0.8 * cells.length && median(narrow) > 0.8 * pitch;
  return isFixed ? pitch : undefined;
}

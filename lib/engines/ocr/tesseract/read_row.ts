import { type Box, centreX, height, overlapX, unionOf } from "#base/box.ts";
import type { Pixels } from "#engines/image/pixels.ts";
import { baselineAt, type Measured } from "./segment/metrics.ts";
import { withoutLookalikes } from "./lookalikes.ts";
import { confidenceOf, lengthOf } from "../reading.ts";
import { withSigns } from "./signs.ts";
import { withTrueSpaces } from "./spacing.ts";
import { type Rendering, stripOf } from "./strip.ts";
import type { RawWord, Tesseract } from "./api.ts";

/** A word, and where it is on the sheet. */
export interface SheetWord {
  text: string;
  confidence: number;
  unsureShare?: number;
  box: Box;
  phrase: Measured;
}

interface Reader {
  ink: Pixels;
  engine: Tesseract;
}

/** Bold and a little soft, which suits faint and dotted print; and narrow, since time goes by the width. */
const FIRST_RENDERING: Rendering = { ascent: 20, stretch: 0.88, gamma: 0.65, blur: 1 };
/** Sharp and wide, which suits narrow type and letters that have run together. */
const SECOND_RENDERING: Rendering = { ascent: 21, stretch: 1.12, gamma: 0.85, blur: 0 };
const DOUBTFUL = 62;
const SHORT_WORD = 3;

/** Reads one row. Its doubtful words are drawn another way and read again, and the surer words are kept. */
export function readRow(phrases: Measured[], reader: Reader): SheetWord[] {
  const first = readOnce(phrases, reader);
  const doubted = phrases.flatMap((phrase) => doubtedParts(phrase, first));
  const second = doubted.length > 0 ? readOnce(doubted, reader, SECOND_RENDERING) : [];
  const groups = overlapping([...first, ...second]).map((group) => {
    const [old, fresh] = [first, second].map((reading) => reading.filter((word) => group.includes(word)));
    // A word is never given up for being doubtful, but only replaced by a reading of the same ink.
    const isWhole = lengthOf(fresh) >= 0.6 * lengthOf(old);
    return isWhole && confidenceOf(fresh) > (old.length > 0 ? confidenceOf(old) : DOUBTFUL) ? fresh : old;
  });
  const isRightToLeft = first.length > 1 && first[0].box.left > first.at(-1)!.box.left;
  return isRightToLeft
    ? groups.reverse().flat()
    : withTrueSpaces(withSigns(groups.flat().map(withoutLookalikes), phrases), phrases);
}

/** The stretches of a phrase that hold its doubtful words. A short word keeps its neighbours, which help to read it. */
function doubtedParts(phrase: Measured, row: SheetWord[]): Measured[] {
  const words = row.filter(({ box }) => overlapX(box, phrase.box) > 0).sort((a, b) => a.box.left - b.box.left);
  const isDoubted = words.map((_, index) =>
    words.some(({ text, confidence }, at) =>
      confidence < DOUBTFUL && Math.abs(at - index) <= (text.length < SHORT_WORD ? 1 : 0)
    )
  );
  return words.flatMap((_, index) => {
    if (!isDoubted[index] || isDoubted[index - 1]) return [];
    const [before, after] = [words[index - 1]?.box, words[isDoubted.indexOf(false, index)]?.box];
    const [start, end] = [before?.right ?? -Infinity, after?.left ?? Infinity];
    const isInside = (component: Box): boolean => centreX(component) > start && centreX(component) < end;
    const [letters, marks] = [phrase.letters.filter(isInside), phrase.marks.filter(isInside)];
    if (letters.length === 0) return [];
    const box = unionOf([...letters, ...marks]);
    return [{ ...phrase, box, letters, marks, base: baselineAt(phrase, box.left) }];
  });
}

/** Groups, from the left, of the words that cover the same ink. */
function overlapping(words: SheetWord[]): SheetWord[][] {
  const groups: SheetWord[][] = [];
  let end = -Infinity;
  for (const word of words.toSorted((a, b) => a.box.left - b.box.left)) {
    if (word.box.left >= end - 1) groups.push([]);
    groups.at(-1)!.push(word);
    end = Math.max(end, word.box.right);
  }
  return groups;
}

/** Reads some phrases once. */
export function readOnce(
  phrases: Measured[],
  { ink, engine }: Reader,
  rendering: Rendering = FIRST_RENDERING,
): SheetWord[] {
  const { pixels, onSheet } = stripOf(phrases, ink, rendering);
  const words = engine.read(pixels).map((word) => ({ ...word, left: onSheet(word.left), right: onSheet(word.right) }));
  const distance = ({ left, right }: RawWord, x: number): number => Math.max(left - x, x - right, 0);
  // The engine's bounds may miss a letter at either end, which then goes to the nearest word.
  const owners = Map.groupBy(phrases.flatMap(({ letters, marks }) => [...letters, ...marks]), (component) => {
    const x = centreX(component);
    const nearest = words.toSorted((a, b) => distance(a, x) - distance(b, x))[0];
    const reach = height(component) > phrases[0].ascent / 2 ? 2 * height(component) : 0;
    return nearest && distance(nearest, x) <= reach ? nearest : undefined;
  });
  return words.map((word) => {
    const { text, confidence, unsureShare, left, right } = word;
    const phrase = phrases.findLast(({ box }) => box.left <= (left + right) / 2) ?? phrases[0];
    const unseen = { ...phrase.box, left, right: Math.max(right, left + 1) };
    return { text, confidence, unsureShare, box: unionOf(owners.get(word) ?? [unseen]), phrase };
  });
}

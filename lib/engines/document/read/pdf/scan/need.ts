import { area, height, width } from "#base/box.ts";
import { fraction, sum } from "#base/statistics.ts";
import type { PageInk } from "../ink/read.ts";
import type { Marks, Word } from "../text/marks.ts";
import { isLetter, isStamp, unreadRegions } from "./unread.ts";

/**
 * Why a page's own text may be unusable: it is missing, it is clearly garbled, or it does not look like any language.
 */
export type Need = "scan" | "garbled" | "doubtful";

/** A page with fewer letters than this may have only a stamp or a heading as real text. */
const FEW_LETTERS = 100;
/** A page of text that was turned into outlines has at least this many small shapes, and 5 more for each letter. */
const OUTLINES = { fewest: 150, perLetter: 5 };
/** In points: a shape this thin holds no writing. A blank page often has some, such as the bevelled ends of a rule. */
const SLIVER = 2;
/** The fraction of a page that a scan covers: at least, and when the page's text is not only in its margins. */
const SCAN_AREA = { stamped: 0.25, whole: 0.7 };
/** A font with no map gives more than this fraction of unknown characters. */
const MAX_UNKNOWN = 0.3;
/** OCR replaces the few words of a cover or a drawing only if it finds this many times as much. */
const CLEAR_GAIN = 1.5;
/** OCR replaces doubtful text if it finds this fraction of its letters, and agrees on less than this of the words. */
const DOUBTFUL = { minFound: 0.3, maxAgreement: 0.5 };
/** Noise has this many long Latin words, as this fraction of all its words, of which this fraction are odd. */
const NOISE = { fewest: 10, long: 0.25, odd: 0.35 };

/** Whether OCR would add to a page's own text, or replace it. */
export function needsOcr({ marks, view }: PageInk): boolean {
  return ocrNeed(marks) !== undefined || unreadRegions(marks, view).length > 0;
}

/** Whether a page should be read from its pixels, and why. */
export function ocrNeed(marks: Marks): Need | undefined {
  const text = marks.words.map((word) => word.text).join("");
  if ((text.match(/[\ufffd\p{Co}]/gu)?.length ?? 0) > MAX_UNKNOWN * text.length) return "garbled";
  if (lacksText(marks, text.length)) return "scan";
  // Source code is no language either, but OCR would only make it worse.
  return looksLikeNoise(marks.words.filter(({ mono }) => marks.scanned || !mono)) ? "doubtful" : undefined;
}

/** Whether what OCR found should take the place of the page's own words. */
export function isBetter(scan: Marks, own: Marks, need: Need): boolean {
  const letters = ({ words }: Marks): number => sum(words, ({ text }) => text.length);
  if (need === "garbled") return true;
  // OCR turns a drawing's strokes into fragments, which must not outweigh the few real words on a cover.
  const worded = { ...scan, words: scan.words.filter(isWorded) };
  if (need === "scan") return letters(own) === 0 || letters(worded) > CLEAR_GAIN * letters(own);
  // Codes and abbreviations look like noise too, so the text is kept if OCR agrees with it.
  const spelled = new Set(own.words.map(({ text }) => text));
  return letters(scan) > DOUBTFUL.minFound * letters(own) &&
    fraction(scan.words, ({ text }) => spelled.has(text)) < DOUBTFUL.maxAgreement &&
    !looksLikeNoise(scan.words);
}

/** Whether something that OCR read is a word or an amount, and not a fragment of a drawing. */
export function isWorded({ text }: Word): boolean {
  return /\p{L}{3}|\p{Lo}|\d[.,]?\d\d/u.test(text);
}

function lacksText(marks: Marks, letters: number): boolean {
  const { words, shapes, box } = marks;
  if (letters === 0) return shapes.some((shape) => Math.min(width(shape.box), height(shape.box)) > SLIVER);
  const pictured = sum(shapes.filter(({ kind }) => kind === "picture"), (shape) => area(shape.box)) / area(box);
  // A scan is often stamped with a line of real text, such as a court's filing note or a page number.
  if (pictured > SCAN_AREA.stamped && words.every((word) => isStamp(word, marks))) return true;
  const outlines = shapes.filter(isLetter);
  return letters < FEW_LETTERS &&
    (pictured > SCAN_AREA.whole || outlines.length > OUTLINES.fewest + OUTLINES.perLetter * letters);
}

/** A font with a wrong map, or a bad OCR layer, gives Latin words with no vowels, or with signs and capitals inside. */
function looksLikeNoise(words: Word[]): boolean {
  const long = words.map(({ text }) => text.replace(/^[("'“‘[]+|[)"'”’\].,;:!?*]+$/g, ""))
    .filter((text) => text.length >= 4 && /^[!-\u024f]+$/.test(text) && /[^\d.,:/%$£+_=–-]{2}/.test(text));
  const isOdd = (text: string): boolean =>
    !/[aeiouy\u00c0-\u024f]/i.test(text) || /[b-df-hj-np-tv-xz]{6}|q[b-df-hj-np-tv-xz]/i.test(text) ||
    /\p{L}[^\p{L}'./&@_-]+\p{L}|\p{Ll}\p{Lu}{2}|[^\p{L}\d]{3}/u.test(text);
  return long.length >= NOISE.fewest && long.length > NOISE.long * words.length && fraction(long, isOdd) > NOISE.odd;
}

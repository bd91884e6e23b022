import { area, centreY, height, width } from "#base/box.ts";
import { fraction, sum } from "#base/statistics.ts";
import type { Marks, Word } from "../text/marks.ts";

/** Why a page's own text may not do: it is not there, it is plainly garbled, or it looks like no language. */
export type Need = "scan" | "garbled" | "doubtful";

const FEW_LETTERS = 100;
/** A page of text that was turned into outlines has at least this many small shapes. */
const OUTLINED_LETTERS = 150;

/** Whether a page should be read from its pixels, and why. */
export function ocrNeed(marks: Marks): Need | undefined {
  const text = marks.words.map((word) => word.text).join("");
  if ((text.match(/[\ufffd\p{Co}]/gu)?.length ?? 0) > 0.3 * text.length) return "garbled";
  if (lacksText(marks, text.length)) return "scan";
  // Source code is no language either, but OCR would only make it worse.
  return looksLikeNoise(marks.words.filter(({ mono }) => marks.scanned || !mono)) ? "doubtful" : undefined;
}

/** Whether what OCR found should take the place of the page's own words. */
export function isBetter(scan: Marks, own: Marks, need: Need): boolean {
  const letters = ({ words }: Marks): number => sum(words, ({ text }) => text.length);
  if (need === "garbled") return true;
  // The strokes of a drawing read as scraps, which must not outweigh a cover's few real words.
  const worded = { ...scan, words: scan.words.filter(({ text }) => /\p{L}{3}|\p{Lo}|\d[.,]?\d\d/u.test(text)) };
  if (need === "scan") return letters(own) === 0 || letters(worded) > 1.5 * letters(own);
  // Codes and abbreviations look like noise too, but the pixels bear them out.
  const spelled = new Set(own.words.map(({ text }) => text));
  return letters(scan) > 0.3 * letters(own) && fraction(scan.words, ({ text }) => spelled.has(text)) < 0.5 &&
    !looksLikeNoise(scan.words);
}

function lacksText({ words, shapes, box }: Marks, letters: number): boolean {
  if (letters === 0) return shapes.length > 0;
  const pictured = sum(shapes.filter(({ kind }) => kind === "picture"), (shape) => area(shape.box)) / area(box);
  // A scan is often stamped with a line of real text, such as a court's filing note or a page number.
  const isStamp = (word: Word): boolean => word.turned || Math.abs(centreY(word.box) / height(box) - 0.5) > 0.4;
  if (pictured > 0.25 && words.every(isStamp)) return true;
  const outlines = shapes.filter((shape) =>
    shape.kind === "drawing" && height(shape.box) > 2 && height(shape.box) < 30 && width(shape.box) < 30
  );
  return letters < FEW_LETTERS && (pictured > 0.7 || outlines.length > OUTLINED_LETTERS + 5 * letters);
}

/** A font with a wrong map, or a bad OCR layer, gives Latin words with no vowels, or with signs and capitals inside. */
function looksLikeNoise(words: Word[]): boolean {
  const long = words.map(({ text }) => text.replace(/^[("'“‘[]+|[)"'”’\].,;:!?*]+$/g, ""))
    .filter((text) => text.length >= 4 && /^[!-\u024f]+$/.test(text) && /[^\d.,:/%$£+_=–-]{2}/.test(text));
  const isOdd = (text: string): boolean =>
    !/[aeiouy\u00c0-\u024f]/i.test(text) || /[b-df-hj-np-tv-xz]{6}|q[b-df-hj-np-tv-xz]/i.test(text) ||
    /\p{L}[^\p{L}'./&@_-]+\p{L}|\p{Ll}\p{Lu}{2}|[^\p{L}\d]{3}/u.test(text);
  return long.length >= 10 && long.length > 0.25 * words.length && fraction(long, isOdd) > 0.35;
}

// Characters that the engine takes for one another, settled by their shape or their neighbours.
import { height, overlapX, width } from "#base/box.ts";
import { baselineAt } from "./segment/metrics.ts";
import type { SheetWord } from "./read_row.ts";

/** The word with its zeros, its first letter and its quotation marks corrected. */
export function withoutLookalikes(word: SheetWord): SheetWord {
  // A slashed zero reads as ©, but a real © is round.
  if (/^[©®]$/.test(word.text) && width(word.box) < 0.8 * height(word.box)) return { ...word, text: "0" };
  const text = word.text
    .replace(/^[©®](?=[.,]\d\d$|%$)|(?<=^[\d.,]+)[©®](?=[\d.,]*$)/g, "0")
    .replace(/(?<=\d)O+(?=\d\d)|(?<=^[A-Z]{0,2})O+(?=0\d{3})/g, (letters) => "0".repeat(letters.length))
    .replace(/^1(?=[a-z]+$)/, (one) => startsWithDot(word) ? "i" : one)
    // The engine curls quotation marks at random, which breaks code and searches.
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/^['"`]+(?=[\p{L}\p{N}][^'"`]*$)/u, (quote) => startsWithQuote(word) ? quote : "");
  return { ...word, text };
}

/** The engine sees a quotation mark in a speck, or in the corner of a capital. A real one hangs before the letters. */
function startsWithQuote({ box, phrase }: SheetWord): boolean {
  const { letters, marks, ascent } = phrase;
  const start = { ...box, left: box.left - 0.5 * ascent, right: box.left + 0.2 * ascent };
  return [...letters, ...marks].some((component) => {
    const rise = (baselineAt(phrase, component.left) - component.bottom) / ascent;
    return overlapX(start, component) > 0 && height(component) >= 0.2 * ascent && rise > 0.3 && rise < 0.9;
  });
}

function startsWithDot({ box, phrase: { marks, ascent } }: SheetWord): boolean {
  const start = { ...box, right: box.left + ascent / 2 };
  return marks.some((mark) => overlapX(start, mark) > 0 && mark.bottom < box.top + 0.3 * ascent);
}

// Characters that the engine takes for one another, settled by their shape or their neighbours.
import { baselineAt } from "./layout/metrics.ts";
import { gapBetween } from "./layout/phrases.ts";
import type { SheetWord } from "./read_row.ts";

/** The word with its zeros, its first letter and its quotation marks mended. */
export function withoutLookalikes(word: SheetWord): SheetWord {
  // A slashed zero reads as ©, but a real © is round.
  if (/^[©®]$/.test(word.text) && word.box.width < 0.8 * word.box.height) return { ...word, text: "0" };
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
  const start = { ...box, x: box.x - ascent / 2, width: 0.7 * ascent };
  return [...letters, ...marks].some((blot) => {
    const rise = (baselineAt(phrase, blot.x) - blot.y - blot.height) / ascent;
    return gapBetween(start, blot) < 0 && blot.height >= 0.2 * ascent && rise > 0.3 && rise < 0.9;
  });
}

function startsWithDot({ box, phrase: { marks, ascent } }: SheetWord): boolean {
  const start = { ...box, width: ascent / 2 };
  return marks.some((mark) => gapBetween(start, mark) < 0 && mark.y + mark.height < box.y + 0.3 * ascent);
}

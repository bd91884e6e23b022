// Decides whether the model's reading of a page is better supported than the embedded engine's.
// A model has no confidence of its own, and may caption, skip or invent, so all its support comes from that engine.
import { distance } from "fastest-levenshtein";
import { height, width } from "#base/box.ts";
import { sum } from "#base/statistics.ts";
import type { Reading, Word } from "#engines/ocr/reading.ts";
import { UNSURE } from "#engines/ocr/report.ts";

type Evidence = Pick<Reading, "unread"> & { lines: { words: Pick<Word, "text" | "confidence">[] }[] };

/** The fraction of a doubted word's characters that the model may change. */
const MAX_RESPELLED = 0.5;
/** The letters in a piece of a line that is as long as it is high: about 1 in Chinese, and 2 in Cyrillic. */
const LETTERS_PER_SQUARE = { least: 0.5, most: 4 };

/**
 * Whether the model's reading has every word of the embedded one, in order, and improves on it.
 * It may only respell words that the embedded engine doubts, and fill in lines that it could not read.
 */
export function isBetterSupported(byModel: string, { lines, unread }: Evidence): boolean {
  const seen = lines.flatMap(({ words }) => words);
  const added: string[] = [];
  let [matched, respelled] = [0, 0];
  for (const said of byModel.match(/\S+/g) ?? []) {
    const word = seen.at(matched);
    if (said === word?.text) matched++;
    else if (word && isRespelling(said, word)) [matched, respelled] = [matched + 1, respelled + 1];
    else added.push(said);
  }
  if (matched < seen.length) return false;
  return added.length > 0 ? fitsUnreadLines(added.join(" "), unread) : respelled > 0;
}

function isRespelling(said: string, { text, confidence }: Pick<Word, "text" | "confidence">): boolean {
  return confidence < UNSURE && distance(said, text) <= MAX_RESPELLED * text.length;
}

/** Another script explains why the lines were unread. Latin text in their place is as likely a caption or a guess. */
function fitsUnreadLines(text: string, unread: Reading["unread"]): boolean {
  const letters = text.match(/\p{L}/gu) ?? [];
  const latin = letters.filter((letter) => /\p{Script=Latin}/u.test(letter));
  const squares = sum(unread, (box) => Math.max(width(box) / height(box), height(box) / width(box)));
  const hasTheirLength = letters.length >= LETTERS_PER_SQUARE.least * squares &&
    letters.length <= LETTERS_PER_SQUARE.most * squares;
  return hasTheirLength && latin.length < letters.length / 2;
}

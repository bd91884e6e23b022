import { area, boxAround } from "#base/box.ts";
import { sum } from "#base/statistics.ts";
import { transform } from "#engines/pdf/geometry.ts";
import type { Marks } from "../text/marks.ts";
import type { PageBlock } from "../text/page.ts";
import { joinPhrases, phraseOf, rowsOf } from "../text/phrases.ts";
import { runsOfLines, vocabularyOf } from "../text/runs.ts";

const MAX_WORDS = 12_000;
/** Text that covers its part of the page this many times over is treated as a pile of overlapping words. */
const MAX_DEPTH = 3;
/** A pile of fewer words is still laid out quickly. */
const SMALL_PILE = 500;

/** Whether a page has so many words, or such a pile of them, that finding its structure would take minutes. */
export function isCrowded({ words }: Marks): boolean {
  return words.length > MAX_WORDS ||
    (words.length > SMALL_PILE && sum(words, ({ box }) => area(box)) > MAX_DEPTH * area(boxAround(words)));
}

/** A page's words as bare lines, from the top. */
export function plainLines({ words, toPage }: Marks): PageBlock[] {
  return rowsOf(words.map((word) => phraseOf([word]))).map(({ phrases, box, size }) => {
    const runs = runsOfLines([joinPhrases(phrases)], vocabularyOf([]));
    return { kind: "paragraph", box: transform(box, toPage), runs, style: { fontSize: size } };
  });
}

// Decides which lines are withheld as unread. An engine gives noise for a script that it does not know.
import { width } from "#base/box.ts";
import { chunkBy } from "#base/lists.ts";
import { sum } from "#base/statistics.ts";
import type { FoundLine } from "./engine.ts";
import { confidenceOf } from "./reading.ts";

/** With this part of its text illegible, a page is in a script that cannot be read. */
const FOREIGN_PAGE = 0.4;
/** On such a page, a line is kept if it has a real word and this confidence, and such lines are this part of the text. */
const [SURE, LEAST_KEPT] = [88, 0.1];
/** Elsewhere, a lone illegible line is more often worn print, of which a part is still of use. */
const LINES_IN_A_ROW = 2;

/** The lines of a page that must not be passed off as read. */
export function unreadLines(blocks: FoundLine[][]): Set<FoundLine> {
  const lines = blocks.flat().filter(({ words, isIllegible }) => isIllegible || words.length > 0);
  const shareOf = (some: FoundLine[]): number => sum(some, lengthOf) / (sum(lines, lengthOf) || 1);
  if (shareOf(lines.filter(({ isIllegible }) => isIllegible)) >= FOREIGN_PAGE) {
    const sure = lines.filter(isSure);
    return new Set(shareOf(sure) >= LEAST_KEPT ? lines.filter((line) => !sure.includes(line)) : lines);
  }
  const runs = chunkBy(lines, (line, run) => line.isIllegible && run[0].isIllegible);
  return new Set([
    ...runs.filter(({ length }) => length >= LINES_IN_A_ROW).flat(),
    ...lines.filter(({ words }) => words.length === 0),
  ]);
}

function lengthOf({ box, words, isIllegible }: FoundLine): number {
  return isIllegible ? width(box) : sum(words, ({ box }) => width(box));
}

function isSure({ words, isIllegible }: FoundLine): boolean {
  return !isIllegible && confidenceOf(words) >= SURE && words.some(({ text }) => /\p{L}{4}/u.test(text));
}

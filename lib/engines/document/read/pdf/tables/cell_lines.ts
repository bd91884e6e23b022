// Makes lines of cells from phrases, which follow the spacing of the text and not its meaning.
import { centreY } from "#base/box.ts";
import { chunkBy } from "#base/lists.ts";
import type { Rule, Word } from "../text/marks.ts";
import { isMarker, LEADER } from "../text/patterns.ts";
import { joinPhrases, type Phrase, phraseOf, phrasesOf, type Row, rowOf, rowsOf } from "../text/phrases.ts";
import { CURRENCY, isQuantity } from "./figures.ts";
import { withoutLeaders } from "./leaders.ts";

/** In ems: the widest gap between a list's marker and its item. */
const MARKER_GAP = 2.5;
/** In ems: the widest gap before a `%`, a `)` or a footnote's mark that a statement sets in a column of its own. */
const SUFFIX_GAP = 1.5;
/** A footnote's mark is smaller than this fraction of the size of its figure. */
const MARK_SIZE = 0.85;

const SUFFIX = /^(\)?\s?%\)?|\)|pts?\.?|bps|x)$/;
const FOOTNOTE_MARK = /^(\(\w{1,2}\)|\w{1,2}\b|[*†‡, ])+$/;
const LONGEST_FOOTNOTE_MARK = 12;

/** Phrases as the lines of a table: without leaders, and with each sign or bullet joined to what it belongs to. */
export function cellLines(phrases: Phrase[], down: Rule[]): Row[] {
  const plain = phrases.flatMap((phrase) =>
    LEADER.test(phrase.text) ? phrasesOf(withoutLeaders(phrase.words), down) : [phrase]
  );
  return rowsOf(plain).map((line) => {
    const parts = line.phrases.flatMap((phrase, index) => partedAtCurrency(phrase, line.phrases[index + 1]));
    const cells = chunkBy(parts, (phrase, cell) => {
      const left = cell.at(-1)!;
      return belongsTo(left, phrase) && !hasRuleBetween(left, phrase, down);
    });
    return cells.length === parts.length && parts.length === line.phrases.length ? line : rowOf(cells.map(joinPhrases));
  });
}

/** Cuts a phrase before each of these words. */
export function cutPhrase(phrase: Phrase, cuts: (word: Word, last: Word) => boolean): Phrase[] {
  const parts = chunkBy(phrase.words, (word, part) => word.glued === true || !cuts(word, part.at(-1)!));
  return parts.length > 1 ? parts.map(phraseOf) : [phrase];
}

/**
 * A statement sets a currency sign at the left of its column, where it is closer to the cell before than to its own
 * amount. A sign that follows its amount, as in "12,50 €", is left alone.
 */
function partedAtCurrency(phrase: Phrase, next: Phrase | undefined): Phrase[] {
  const { words } = phrase;
  if (words.length < 2 || !words.some(({ text }) => text === "$" || text === "£" || text === "¥")) return [phrase];
  const leadsOn = next !== undefined && isQuantity(next) && !/[$£¥]/.test(next.text);
  const isAllFigures = words.every(({ text }) => !/\p{L}/u.test(text));
  const endsAmount = /\d,\d\d \$$/.test(phrase.text);
  return cutPhrase(
    phrase,
    (word) => CURRENCY.test(word.text) && (word === words.at(-1) ? leadsOn && !endsAmount : isAllFigures),
  );
}

function belongsTo(left: Phrase, right: Phrase): boolean {
  const gap = (right.box.left - left.box.right) / left.size;
  if (CURRENCY.test(left.text)) return isQuantity(right);
  if (isMarker(left.text) && gap < MARKER_GAP && /^\P{N}*\p{L}{2}/u.test(right.text) && !isQuantity(right)) return true;
  if (gap >= SUFFIX_GAP) return false;
  const isMark = right.size < MARK_SIZE * left.size && right.baseline < left.baseline &&
    right.text.length <= LONGEST_FOOTNOTE_MARK && FOOTNOTE_MARK.test(right.text);
  return isMark || SUFFIX.test(right.text) && /[\d)—–-]$/.test(left.text);
}

function hasRuleBetween(left: Phrase, right: Phrase, down: Rule[]): boolean {
  const y = centreY(right.box);
  return down.some(({ box, faint }) =>
    !faint && box.left >= left.box.right - 1 && box.left <= right.box.left + 1 && box.top < y && box.bottom > y
  );
}

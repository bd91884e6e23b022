// Makes lines of cells from phrases, which follow the spacing of the text and not its meaning.
import { type Boxed, centreY } from "#base/box.ts";
import { chunkBy } from "#base/lists.ts";
import type { Rule, Word } from "../text/marks.ts";
import { isMarker, LEADER } from "../text/patterns.ts";
import { joinPhrases, type Phrase, phraseOf, phrasesOf, type Row, rowOf, rowsOf } from "../text/phrases.ts";
import { CURRENCY, isAmount, isQuantity } from "./figures.ts";
import { withoutLeaders } from "./leaders.ts";

/** In ems: the widest gap between a list's marker and its item. */
const MARKER_GAP = 2.5;
/** In ems: the widest gap before a `%`, a `)` or a footnote's mark that a statement sets in a column of its own. */
const SUFFIX_GAP = 1.5;
/** A footnote's mark is smaller than this fraction of the size of its figure. */
const MARK_SIZE = 0.85;
/** In points: the amounts of one column end about this close together, with or without a bracket. */
const END_TOLERANCE = 3;

const SUFFIX = /^(\)?\s?%\)?|\)|pts?\.?|bps|x)$/;
const FOOTNOTE_MARK = /^(\(\w{1,2}\)|\w{1,2}\b|[*†‡, ])+$/;
const LONGEST_FOOTNOTE_MARK = 12;
/** The only letters that an amount has after it: a note's, or "credit" and "debit". */
const AMOUNT_TAG = /^(\([a-z]\)|[CD][Rr])$/;

const isFigure = (phrase: Phrase): boolean => isQuantity(phrase) || isAmount(phrase);

/** Phrases as the lines of a table: without leaders, and with each sign or bullet joined to what it belongs to. */
export function cellLines(phrases: Phrase[], down: Rule[]): Row[] {
  const plain = phrases.flatMap((phrase) =>
    LEADER.test(phrase.text) ? phrasesOf(withoutLeaders(phrase.words), down) : [phrase]
  );
  const lines = rowsOf(plain);
  const endsLikeAmounts = amountEnds(lines);
  return lines.map((line) => {
    const parts = line.phrases.flatMap((phrase, index) =>
      index > 0 && startsWithAmount(phrase, endsLikeAmounts)
        ? cutPhrase(phrase, (word) => word === phrase.words[1])
        : partedAtCurrency(phrase, line).flatMap(partedAtSums)
    );
    const cells = chunkBy(parts, (phrase, cell) => {
      const left = cell.at(-1)!;
      const isItem = startsItem(left, phrase) && (left === parts[0] || !endsLikeAmounts(left));
      const isNoted = isNoteMark(left, phrase) && !endsLikeAmounts(phrase);
      return (isItem || isNoted || belongsTo(left, phrase)) && !hasRuleBetween(left, phrase, down);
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
function partedAtCurrency(phrase: Phrase, { phrases }: Row): Phrase[] {
  const { words } = phrase;
  if (words.length < 2 || !words.some(({ text }) => CURRENCY.test(text))) return [phrase];
  const next = phrases[phrases.indexOf(phrase) + 1];
  const signsLead = phrases.some((other) => CURRENCY.test(other.words[0].text)) || !/\d/.test(words.at(-2)!.text);
  if (!signsLead) return [phrase];
  const leadsOn = next !== undefined && isFigure(next) && !CURRENCY.test(next.words[0].text);
  const isAllFigures = words.every(({ text }) => !/\p{L}/u.test(text) || AMOUNT_TAG.test(text));
  return cutPhrase(phrase, (word) => CURRENCY.test(word.text) && (word === words.at(-1) ? leadsOn : isAllFigures));
}

/** The amounts of narrow columns may stand only a space apart, as in "$39 $(97,288)". A sign starts each. */
function partedAtSums(phrase: Phrase): Phrase[] {
  if (phrase.words.length < 2 || /\p{L}/u.test(phrase.text)) return [phrase];
  return cutPhrase(phrase, (word, before) => /^\(?\p{Sc}\(?\d/u.test(word.text) && /\d[)%]*$/.test(before.text));
}

/** Tests whether something ends where a column of amounts does. There, "(12)" and "—" are amounts and no markers. */
function amountEnds(lines: Row[]): (item: Boxed) => boolean {
  const amounts = lines.flatMap(({ phrases }) =>
    phrases.slice(1).filter((phrase, before) =>
      isQuantity(phrase) && (!isMarker(phrase.text) || CURRENCY.test(phrases[before].text))
    )
  );
  const ends = new Set(amounts.map(({ box }) => Math.round(box.right / END_TOLERANCE)));
  return ({ box }) => [-1, 0, 1].some((off) => ends.has(Math.round(box.right / END_TOLERANCE) + off));
}

/** An amount at the right of its column may stand only a space before the text of the next. */
function startsWithAmount({ words: [first, second] }: Phrase, endsLikeAmounts: (item: Boxed) => boolean): boolean {
  return second !== undefined && /^\p{Lu}\p{Ll}/u.test(second.text) &&
    /^(\([\d,.]+\)|—|\d+[,.][\d,.]*\d)$/.test(first.text) &&
    endsLikeAmounts(first);
}

function startsItem(left: Phrase, right: Phrase): boolean {
  return isMarker(left.text) && right.box.left - left.box.right < MARKER_GAP * left.size &&
    /^\P{N}*\p{L}{2}/u.test(right.text) && !isQuantity(right);
}

/** A footnote's mark, such as "(1)", may be set in full size after a label. */
function isNoteMark(left: Phrase, right: Phrase): boolean {
  return /^(\(\w\),? ?)+$/.test(right.text) && !isQuantity(left) && !/^\(\w\)/.test(left.text) &&
    right.box.left - left.box.right < SUFFIX_GAP * left.size;
}

function belongsTo(left: Phrase, right: Phrase): boolean {
  const gap = (right.box.left - left.box.right) / left.size;
  if (CURRENCY.test(left.text)) return isFigure(right);
  if (gap >= SUFFIX_GAP) return false;
  const isMark = right.size < MARK_SIZE * left.size && right.baseline <= left.baseline &&
    right.text.length <= LONGEST_FOOTNOTE_MARK && FOOTNOTE_MARK.test(right.text);
  return isMark || SUFFIX.test(right.text) && /[\d)—–-]$/.test(left.text);
}

function hasRuleBetween(left: Phrase, right: Phrase, down: Rule[]): boolean {
  const y = centreY(right.box);
  return down.some(({ box, faint }) =>
    !faint && box.left >= left.box.right - 1 && box.left <= right.box.left + 1 && box.top < y && box.bottom > y
  );
}

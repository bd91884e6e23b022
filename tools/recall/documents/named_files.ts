// Which documents a question names: by a company or a person, a year, or a kind of document.

import type { Collection } from "#engines/search/collection.ts";
import { isStopWord } from "#engines/search/query.ts";
import { fold, proseTerms } from "#engines/search/terms.ts";
import { type Card, cardsOf, termsOf, withCodes, WORD, yearsIn } from "./cards.ts";

/** What a question says of the files. */
export interface Naming {
  /** How well each file fits, for those that do, on a scale where the page with the best words has 1. */
  fits: Map<string, number>;
  /** The words of the question that say which file, and so nothing about which of its pages. */
  spent: Set<string>;
}

/** A word of the question, or neighbouring ones that a file's name may have joined. */
interface Clue {
  term: string;
  words: string[];
  /** Whether it is written as a name or a code is. */
  isProper: boolean;
}

const WEIGHTS = {
  /** "Acme", "10-K" or "Q2". */
  proper: { name: 2.2, letterhead: 1.8, cover: 1.2 },
  /** "lease" or "invoice", which may be there by chance. */
  plain: { name: 0.6, letterhead: 0.3, cover: 0.05 },
  year: 1,
  /** For a quarter's report, when the question asks about a year and no quarter. */
  otherPeriod: -0.2,
};
/** What covers keep of their worth once the question has a name that files have. */
const COVER_BESIDE_NAME = 0.2;
/** The worth of a document by how many years it is later than the one asked about, which it may still report on. */
const LATER_YEARS = [1, 0.45, 0.25];
/** The worth of a year that a question has besides its latest, and of the year before the one that it asks about. */
const EARLIER_YEAR = 0.3;
const JOINED_WORDS = [2, 3];
const QUARTERS = ["q1", "q2", "q3", "q4"];
/** Kinds of document that have a code for a name. */
const KINDS: [RegExp, string][] = [[/\bannual report\b/i, "10K"], [/\bquarterly report\b/i, "10Q"]];

/** Matches a question against each document's name, cover and year. */
export function filesNamedIn(question: string, collection: Collection): Naming {
  const cards = cardsOf(collection);
  const clues = cluesIn(question);
  const spent = new Set<string>();
  const hasName = clues.some((clue) => /^\D/.test(clue.term) && isSure(clue) && cards.some((card) => isIn(card, clue)));
  // A word counts once for a file, by the best clue that has it.
  const worths = new Map(cards.map((card) => [card, new Map<string, number>()]));
  for (const clue of clues) {
    const named = cards.filter((card) => isIn(card, clue));
    const covered = cards.filter(({ cover }) => cover.has(clue.term));
    const weights = clue.isProper ? WEIGHTS.proper : WEIGHTS.plain;
    const credit = (card: Card, worth: number): void => {
      const own = worths.get(card)!;
      for (const word of clue.words) own.set(word, Math.max(own.get(word) ?? 0, worth / clue.words.length));
    };
    const ofName = (isSure(clue) ? WEIGHTS.proper : WEIGHTS.plain).name * Math.sqrt(rarity(named, cards));
    for (const card of named) credit(card, ofName);
    const coverShare = rarity(covered, cards) * (hasName ? COVER_BESIDE_NAME : 1);
    const heads = ({ letterhead }: Card): boolean => letterhead.has(clue.term);
    for (const card of covered) credit(card, (heads(card) ? weights.letterhead : weights.cover) * coverShare);
    const saysWhose = clue.isProper && !hasName && /^\D+$/.test(clue.term) && covered.some(heads);
    if (isSure(clue) && named.length || saysWhose) { for (const word of clue.words) spent.add(word); }
  }

  const years = yearsIn(question);
  const asksQuarter = clues.some(({ term }) => QUARTERS.includes(term) || term === "quarter");
  const fits = cards.map((card): [string, number] => {
    const isOtherPeriod = years.length > 0 && !asksQuarter && QUARTERS.some((quarter) => card.name.has(quarter));
    const ofWords = worths.get(card)!.values().reduce((sum, worth) => sum + worth, 0);
    return [card.path, ofWords + WEIGHTS.year * yearFit(card, years) + (isOtherPeriod ? WEIGHTS.otherPeriod : 0)];
  });
  return { fits: new Map(fits.filter(([, fit]) => fit > 0)), spent };
}

/** Whether a clue is in a file's name. Capitals may be the start of a longer name, as "JPM" is. */
function isIn({ name }: Card, { term, words }: Clue): boolean {
  return name.has(term) || /^[A-Z]{3,}$/.test(words.join(" ")) && name.values().some((own) => own.startsWith(term));
}

/** Whether it is no accident if a file's name has a clue. Two words seldom join to make a third. */
function isSure({ isProper, words }: Clue): boolean {
  return isProper || words.length > 1;
}

function yearFit({ year }: Card, asked: number[]): number {
  if (year === undefined || asked.length === 0) return 0;
  const latest = Math.max(...asked);
  return LATER_YEARS[year - latest] ?? (asked.includes(year) || year === latest - 1 ? EARLIER_YEAR : 0);
}

/** From 1 for a term that one document has, down towards 0 for one that all have. */
function rarity(holders: Card[], all: Card[]): number {
  return Math.log(1 + all.length / holders.length) / Math.log(1 + all.length);
}

function cluesIn(question: string): Clue[] {
  const implied = KINDS.filter(([kind]) => kind.test(question)).map(([, code]) => code);
  const text = [withCodes(question), ...implied].join(" ");
  const words = [...text.matchAll(WORD)].map(({ 0: word, index }) => {
    const startsSentence = index === 0 || /[.?!:]\s+$/.test(text.slice(Math.max(index - 4, 0), index));
    const isProper = /\d|.\p{Lu}/u.test(word) || /^\p{Lu}/u.test(word) && !startsSentence;
    return { word, isProper, isStop: isStopWord(fold(word)) };
  });
  return words.flatMap(({ word, isProper, isStop }, start) => {
    if (isStop) return [];
    const runs = JOINED_WORDS.map((length) => words.slice(start, start + length))
      .filter((run) => run.length > 1 && !run.at(-1)!.isStop);
    const joined = runs.map((run) => {
      const words = run.map(({ word }) => word);
      return { term: proseTerms(words.join("")).trim(), words, isProper: run.at(-1)!.isProper };
    });
    return [...termsOf(word).map((term) => ({ term, words: [word], isProper })), ...joined];
  });
}

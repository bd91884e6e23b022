// Which documents a question names: by a company or a person, a year, or a kind of document.

import type { Collection } from "#engines/search/collection.ts";
import { isStopWord } from "#engines/search/query.ts";
import { fold, listOf, proseTerms } from "#engines/search/terms.ts";
import { foldersOf, nameOf } from "./format.ts";

/** What a question says of the files. */
export interface Naming {
  /** How well each file fits, for those that do. A name counts about as much as the best page's words. */
  fits: Map<string, number>;
  /** The words of the question that say which file, and so nothing about which of its pages. */
  spent: Set<string>;
}

/** What tells one document from the others. */
interface Card {
  path: string;
  /** The terms of its name and folders. */
  name: Set<string>;
  /** The terms of its title and first lines. */
  cover: Set<string>;
  /** The year in its name, else the one that its cover gives most. */
  year?: number;
}

/** A word of the question, or neighbouring ones that a file's name may have joined. */
interface Clue {
  term: string;
  words: string[];
  isProper: boolean;
}

const WEIGHTS = {
  /** "Acme", "10-K" or "Q2", in a file's name and on its cover. */
  proper: { name: 2, cover: 1.2 },
  /** "lease" or "invoice", which may be in a name by chance. */
  plain: { name: 0.5, cover: 0.1 },
  year: 0.9,
};
/** The worth of a document by how many years it is later than the one asked about, which it may still report on. */
const LATER_YEARS = [1, 0.45, 0.25];
/** The worth of a year that a question has besides its latest. */
const EARLIER_YEAR = 0.3;
const MAX_JOINED_WORDS = 3;
const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const YEAR = /(?<!\d)(?:19|20)\d\d(?!\d)|(?<=(?<![a-z])FY ?'?)\d\d(?!\d)/gi;
const ORDINALS = ["first", "second", "third", "fourth"];
/** Kinds of document that have a code for a name. */
const KINDS: [RegExp, string][] = [[/\bannual report\b/i, "10K"], [/\bquarterly report\b/i, "10Q"]];

const cached = new WeakMap<Collection, { revision: number; cards: Map<string, Card> }>();

/** Matches a question against each document's name and cover. */
export function filesNamedIn(question: string, collection: Collection): Naming {
  const cards = cardsOf(collection);
  const fits = new Map<string, number>();
  const spent = new Set<string>();
  const add = (path: string, worth: number): void => void fits.set(path, (fits.get(path) ?? 0) + worth);

  // A word counts once for a file, by the best clue that has it.
  const worths = new Map<Card, Map<string, number>>();
  for (const { term, words, isProper } of cluesIn(question)) {
    const weights = isProper ? WEIGHTS.proper : WEIGHTS.plain;
    const named = cards.filter(({ name }) => name.has(term));
    const holders = cards.filter(({ name, cover }) => name.has(term) || cover.has(term));
    if (isProper && named.length) { for (const word of words) spent.add(word); }
    for (const card of holders) {
      const worth = card.name.has(term)
        ? weights.name * rarity(named.length, cards.length)
        : weights.cover * rarity(holders.length, cards.length) * (named.length ? 0.5 : 1);
      const own = worths.get(card) ?? new Map<string, number>();
      for (const word of words) own.set(word, Math.max(own.get(word) ?? 0, worth / words.length));
      worths.set(card, own);
    }
  }
  for (const [{ path }, own] of worths) add(path, own.values().reduce((sum, worth) => sum + worth, 0));

  const years = yearsIn(question);
  const latest = Math.max(...years);
  for (const { path, year } of years.length ? cards : []) {
    const share = year && (LATER_YEARS[year - latest] ?? (years.includes(year) ? EARLIER_YEAR : 0));
    if (share) add(path, WEIGHTS.year * share);
  }
  return { fits, spent };
}

/** From 1 for a term that one document has, down to 0.5 in a large collection for one that a tenth of them have. */
function rarity(holders: number, total: number): number {
  return Math.log(1 + total / holders) / Math.log(1 + total);
}

function cluesIn(question: string): Clue[] {
  const implied = KINDS.filter(([kind]) => kind.test(question)).map(([, code]) => code);
  const text = [withQuarterCodes(question), ...implied].join(" ");
  const words = [...text.matchAll(WORD)].map(({ 0: word, index }) => {
    const startsSentence = /(^|[.?!:]\s)\s*$/.test(text.slice(Math.max(index - 4, 0), index));
    return { word, isProper: /\d|.\p{Lu}/u.test(word) || /^\p{Lu}/u.test(word) && !startsSentence };
  });
  return words.flatMap(({ word, isProper }, start) => {
    const single = isStopWord(fold(word)) ? [] : termsOf(word).map((term) => ({ term, words: [word], isProper }));
    const joined = Array.from({ length: MAX_JOINED_WORDS - 1 }, (_, more) => words.slice(start, start + more + 2))
      .map((run) => run.map(({ word }) => word))
      .filter((run) => run.length > 1 && !isStopWord(fold(run[0])) && !isStopWord(fold(run.at(-1)!)))
      // Two words that join to make a word of a name are no accident.
      .map((run) => ({ term: proseTerms(run.join("")).trim(), words: run, isProper: true }));
    return [...single, ...joined];
  });
}

/** The terms of a name or a cover, less its years. "BestBuy_2024Q2_10-Q" gives bestbuy, best, buy, q2 and 10q. */
function termsOf(text: string): string[] {
  const plain = withQuarterCodes(text).replace(YEAR, " ").replace(/\bFY\b/gi, " ")
    .replace(/(?<![a-z\d])(\d{1,2})-([a-z])(?![a-z\d])/gi, "$1$2");
  const apart = plain.replace(/(?<=\p{Ll}{2})(?=\p{Lu})|(?<=\p{L}{3})(?=\d)/gu, " ");
  return listOf(proseTerms(apart === plain ? plain : `${plain} ${apart}`)).filter((term) =>
    !/^(\d\d?|[a-z])$/.test(term)
  );
}

function withQuarterCodes(text: string): string {
  const quarter = /\b(first|second|third|fourth)[- ](?:fiscal )?quarter\b/gi;
  return text.replace(quarter, (_, ordinal) => `Q${ORDINALS.indexOf(ordinal.toLowerCase()) + 1}`);
}

function yearsIn(text: string): number[] {
  return (text.match(YEAR) ?? []).map((year) => Number(year.length === 2 ? `20${year}` : year));
}

function cardsOf(collection: Collection): Card[] {
  const { revision, database, folders } = collection;
  const known = cached.get(collection);
  if (known?.revision === revision) return [...known.cards.values()];
  const sql = "SELECT path, text FROM documents JOIN texts USING (id) WHERE file NOT NULL AND file = path";
  const cards = new Map(
    database.all<{ path: string; text: string }>(sql).map(({ path, text }) => {
      const key = `${path}\n${text}`;
      return [key, known?.cards.get(key) ?? cardOf(path, text, folders)];
    }),
  );
  cached.set(collection, { revision, cards });
  return [...cards.values()];
}

function cardOf(path: string, summary: string, roots: string[]): Card {
  const name = [nameOf(path), ...foldersOf(path, roots).reverse()].join(" ");
  // A form's cover cites old laws by their years.
  const onCover = yearsIn(summary.replace(/\bact of \d{4}/gi, ""));
  const words = summary.match(WORD) ?? [];
  const pairs = words.slice(1).map((word, index) => words[index] + word).filter((pair) =>
    /^\p{Lu}.*\p{Lu}/u.test(pair)
  );
  return {
    path,
    name: new Set(termsOf(name)),
    cover: new Set(termsOf([summary, ...pairs].join(" "))),
    year: yearsIn(name)[0] ?? onCover[0],
  };
}

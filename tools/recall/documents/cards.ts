// What tells one document from the others: its name, its cover and its year.

import type { Collection } from "#engines/search/collection.ts";
import { listOf, proseTerms } from "#engines/search/terms.ts";
import { foldersOf, nameOf } from "./format.ts";

/** One document, as a question may name it. */
export interface Card {
  path: string;
  /** The terms of its name and folders, and their usual short forms. */
  name: Set<string>;
  /** The terms of its title and first lines. */
  cover: Set<string>;
  /** The terms of the cover's headings and of its very start, which say whose the document is. */
  letterhead: Set<string>;
  /** The year in its name, else the first on its cover. */
  year?: number;
}

/** Matches the words of a text. */
export const WORD = /[\p{L}\p{N}\p{M}]+/gu;

const YEAR = /(?<!\d)(?:19|20)\d\d(?!\d)|(?<=(?<![a-z])FY ?'?)\d\d(?!\d)/gi;
const ORDINALS = ["first", "second", "third", "fourth"];
const LETTERHEAD_WORDS = 12;

const cached = new WeakMap<Collection, { revision: number; cards: Map<string, Card> }>();

/** The cards of the documents that have some text in the index. */
export function cardsOf(collection: Collection): Card[] {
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

/** The terms of a name or a cover, less its years. "BlueHeron_2024Q2_10-Q" gives blueheron, blue, heron, q2 and 10q. */
export function termsOf(text: string): string[] {
  const plain = withCodes(text).replace(YEAR, " ").replace(/\bFY\b/gi, " ");
  const apart = plain.replace(/(?<=\p{Ll}{2})(?=\p{Lu})|(?<=\p{L}{3})(?=\d)/gu, " ");
  const terms = listOf(proseTerms(apart === plain ? plain : `${plain} ${apart}`));
  return terms.filter((term) => !/^(\d\d?|[a-z])$/.test(term));
}

/** A text with one spelling for each code: Q2 for "second quarter", 10K for "10-K" and PnG for "P&G". */
export function withCodes(text: string): string {
  const quarter = /\b(first|second|third|fourth)[- ](?:fiscal )?quarter\b/gi;
  return text.replace(quarter, (_, ordinal) => `Q${ORDINALS.indexOf(ordinal.toLowerCase()) + 1}`)
    .replace(/(?<![a-z\d])(\d{1,2})-([a-z])(?![a-z\d])/gi, "$1$2").replace(/\b([A-Z])&([A-Z])\b/g, "$1n$2");
}

/** The years in a text, such as 2022 for "FY22". */
export function yearsIn(text: string): number[] {
  return (text.match(YEAR) ?? []).map((year) => Number(year.length === 2 ? `20${year}` : year));
}

function cardOf(path: string, summary: string, roots: string[]): Card {
  const name = [nameOf(path), ...foldersOf(path, roots).reverse()].join(" ");
  const words: string[] = summary.match(WORD) ?? [];
  const pairs = words.slice(1).map((word, index) => [words[index], word])
    .filter((pair) => pair.every((word) => /^\p{Lu}/u.test(word)));
  const headings = summary.match(/^#{1,2} .*/gm) ?? [];
  return {
    path,
    name: new Set(termsOf([name, ...shortForms(nameOf(path), pairs)].join(" "))),
    cover: new Set(termsOf([summary, ...pairs.map((pair) => pair.join(""))].join(" "))),
    letterhead: new Set(termsOf([...words.slice(0, LETTERHEAD_WORDS), ...headings].join(" "))),
    // A form's cover cites old laws by their years.
    year: yearsIn(name)[0] ?? yearsIn(summary.replace(/\bact\s+of\s+\d{4}/gi, ""))[0],
  };
}

/**
 * How people shorten the two words that start a name: "Blue Heron" gives BnH and BlHe. The pairs of words on the cover
 * show where to split a name that joins them, and then its first word is a short form too.
 */
function shortForms(name: string, pairs: string[][]): string[] {
  const leading = /^\p{L}+(?:[-_ &]+\p{L}+)?/u.exec(name)?.[0].toLowerCase().match(WORD) ?? [];
  const split = pairs.map((pair) => pair.map((word) => word.toLowerCase())).find((pair) =>
    pair.join("") === leading[0]
  );
  const [first, second] = split ?? leading;
  if (!first || !second) return [];
  return [`${first[0]}n${second[0]}`, first.slice(0, 2) + second.slice(0, 2), first];
}

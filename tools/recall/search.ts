import { shorten } from "#base/format.ts";
import { type Candidate, type Condition, conditionsOf, Keywords } from "#engines/search/keywords.ts";
import { type Found, type Near, searchByMeaning } from "#engines/search/meaning.ts";
import { withoutParts } from "#engines/search/parts.ts";
import { bestLine, linesOf } from "#engines/search/places.ts";
import { hasPhrase, parseQuery, type Query } from "#engines/search/query.ts";
import { listOf, proseTerms } from "#engines/search/terms.ts";
import { isAside } from "./format.ts";
import { Identifier, identifiersIn } from "./identifiers.ts";
import { shownContent } from "./note/content.ts";
import { nameKey } from "./note/links.ts";
import type { Listed, Notes } from "./notes.ts";
import { holds, QueryKeywords } from "./query_keywords.ts";
import { scoreNotes } from "./ranking.ts";
import { asWritten, spellingsOf } from "./spellings.ts";

/** A note that answers a query. */
export interface Hit {
  note: Listed;
  score: number;
  terms: Candidate;
}

/** The place in a note that best answers a query. */
export interface Excerpt {
  line: number;
  snippet: string;
  /** The words of the query that the note holds. */
  matched: string[];
  /** For each word that the note only has in another spelling, that spelling. */
  spelled?: Record<string, string>;
}

const MEANING_WEIGHT = 0.8;
const NAMED_BONUS = 1;
/** For a query that is all identifier. It outweighs the best that words and meaning can give together. */
const IDENTIFIER_BONUS = 2;
/** About 500 words. A long question often comes to its point last. */
const MAX_TERMS = 256;
const MAX_IDENTIFIERS = 8;
/** What a completed or corrected word is worth, beside the word as typed. */
const GUESS_SHARE = 0.5;
/** How many more notes are looked at when a template's words have filled the list. */
const WIDER = 10;
const ASIDE_SHARE = 0.4;
const SNIPPET_CHARS = 210;
const WORDS = /[\p{L}\p{N}\p{M}+#]+/gu;

/** One search of the notes. */
export class Search {
  readonly query: Query;
  #keywords: QueryKeywords;
  #identifiers: Identifier[];
  #weights: Map<string, number>;
  #near = new Map<number, Near>();
  #closenessOf: Found["closenessOf"];

  /** With `respell`, other spellings of a word match too. The caller must then show an excerpt's `spelled`. */
  constructor(private notes: Notes, typed: string, { respell = false } = {}) {
    // A web address is indexed by its identifiers, so it cannot be found as a phrase.
    this.query = parseQuery(typed.replace(/(?<!-)"((?:https?:\/\/|www\.)[^\s"]+)"/g, "$1"), proseTerms, MAX_TERMS);
    const { text, phrases } = this.query;
    const identifiers = identifiersIn(text).slice(0, MAX_IDENTIFIERS);
    this.#identifiers = identifiers.map((identifier) => new Identifier(identifier));
    const spellings = respell
      ? spellingsOf(this.query, [...phrases, ...identifiers], new Keywords(notes.collection))
      : [];
    this.#keywords = new QueryKeywords(notes, spellings, phrases.length === 0);
    this.#weights = new Map([...this.query.terms.keys()].map((term) => [term, this.#keywords.rarity(term)]));
  }

  /** Has the ranking take in what the notes mean, if that is turned on. */
  async addMeaning(filters: Condition[]): Promise<{ notice?: string }> {
    const { collection, context } = this.notes;
    const conditions = [...filters, ...conditionsOf(this.query, collection)];
    const { near, closenessOf, notice } = await searchByMeaning(
      collection,
      { text: this.query.text, conditions },
      context,
    );
    this.#closenessOf = closenessOf;
    this.#near = new Map(
      near.filter(({ closeness }) => closeness > 0).reverse().map((passage) => [passage.id, passage]),
    );
    return { notice };
  }

  /** The best notes, best first. `others` are ids to rank among them. */
  best(filters: Condition[], most: number, others: number[] = []): Hit[] {
    const { notes, query } = this;
    const named = notes.labelled("name", nameKey(query.text)).slice(0, most)
      .filter((note) => this.allows(note, filters)).map(({ id }) => id);
    const among = (count: number): { hits: Hit[]; isCrowded: boolean } => {
      const matching = this.matching([...filters, ...withoutParts(notes.collection)], count);
      const all = this.rank([...named, ...others, ...matching, ...this.#near.keys()], named);
      // A note that has the words only from its template scores nothing.
      const hits = all.filter(({ score, note }) => score > 0 || others.includes(note.id));
      return { hits, isCrowded: matching.length >= count && hits.length < all.length };
    };
    const { hits, isCrowded } = among(most);
    return isCrowded ? among(most * WIDER).hits : hits;
  }

  /** The ids of the notes or parts of documents that have most of the query's words. */
  matching(filters: Condition[], most: number): number[] {
    const conditions = [...filters, ...conditionsOf(this.query, this.notes.collection)];
    const identified = this.#keywords.best(this.#identifiers.flatMap(({ forms }) => forms), conditions, most);
    // A word that a long question repeats is its topic, so it counts each time.
    return [...new Set([...identified, ...this.#keywords.best(this.query.sequence, conditions, most)])];
  }

  /** The ids of those that mean much the same as the query. */
  get near(): number[] {
    return [...this.#near.keys()];
  }

  /** How close in meaning each of some ids is, from 0 to 1, given their keyword scores. */
  closeness(scores: Map<number, number>): Map<number, number> {
    return this.#closenessOf?.(scores) ?? new Map();
  }

  /** Scores the notes with these ids, best first. `named` are those whose name is the query. */
  rank(ids: number[], named: number[] = []): Hit[] {
    const { notes, query } = this;
    const candidates = this.#keywords.load(ids).filter(({ path }) => this.#hasPhrases(path));
    const scores = scoreNotes(query, candidates, this.#keywords);
    const best = Math.max(...scores.values()) || 1;
    const closeness = this.closeness(scores);
    return candidates.map((candidate) => {
      const note = notes.get(candidate.id);
      const meaning = MEANING_WEIGHT * (closeness.get(note.id) ?? 0);
      const fit = scores.get(note.id)! / best * this.#certainty(candidate) + meaning +
        (named.includes(note.id) ? NAMED_BONUS : 0) +
        IDENTIFIER_BONUS * this.#shareOf(this.#identifiersIn(candidate).map(({ text }) => text));
      const score = fit * (isAside(note) ? ASIDE_SHARE : 1);
      return { note, score, terms: candidate };
    }).sort(byScore);
  }

  /** The notes that are about the query, and do not just share a word with it. */
  about(filters: Condition[], most: number): Hit[] {
    const hits = this.best(filters, most).filter(({ note }) => !isAside(note));
    const coverages = hits.map(({ terms }) => this.#coverage(terms));
    const fullest = Math.max(...coverages);
    return hits.filter((_, index) => coverages[index] >= fullest * 0.7);
  }

  /** Whether a note passes the filters and the query's exclusions. */
  allows({ id }: Listed, filters: Condition[]): boolean {
    const exclusions = conditionsOf({ ...this.query, phrases: [] }, this.notes.collection);
    return this.notes.where([["id = ?", id], ...filters, ...exclusions]).length > 0;
  }

  excerpt(note: Listed): Excerpt {
    const [candidate] = this.#keywords.load([note.id]);
    const text = this.notes.collection.textOf(note.path);
    const lines = this.#keywords.ownLines(note.id, shownContent(text));
    const identifiers = this.#identifiersIn(candidate);
    const identified =
      text.split("\n").findIndex((line, index) => lines[index] && identifiers.some((one) => one.isIn(line))) + 1;
    const found = linesOf(candidate, this.#weights.keys());
    const phrased = lines.findIndex((text) => this.query.phrases.some((phrase) => hasPhrase(text, phrase))) + 1;
    const line = phrased || identified ||
      (bestLine(found, this.#weights) ?? this.#near.get(note.id)?.start ?? openingLine(note, lines));
    const words = [...new Set(this.query.text.match(WORDS))];
    const matched = words.filter((word) => this.#termsIn(word).some((term) => holds(candidate, term)));
    const spellings = this.#keywords.spellingsIn(note.id)
      .map((
        spelling,
      ) => [spelling.typed, asWritten(spelling, `${note.title}\n${text}\n${note.path}`) ?? spelling.written]);
    return {
      line,
      snippet: this.snippet(textFrom(lines, line, note), spellings.map(([, written]) => written)),
      matched: matched.length ? matched : identifiers.map(({ text }) => text),
      spelled: spellings.length ? Object.fromEntries(spellings) : undefined,
    };
  }

  /** The stretch of a text that holds most of the query, or else the first of some other `spellings` of its words. */
  snippet(text: string, spellings: string[] = []): string {
    if (text.length <= SNIPPET_CHARS) return text;
    const hits = [...text.matchAll(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,4}|[\p{L}\p{N}\p{M}+#]+/gu)]
      .flatMap(({ 0: word, index }) => this.#termsIn(word).map((term) => ({ term, index })));
    const worths = hits.map(({ index: start }, first) => {
      const shown = hits.slice(first, first + 30).filter(({ index }) => index < start + SNIPPET_CHARS * 0.7);
      return [...new Set(shown.map(({ term }) => term))].reduce((sum, term) => sum + this.#weights.get(term)!, 0);
    });
    const fullest = hits[worths.reduce((best, worth, index) => worth > worths[best] ? index : best, 0)];
    const focus = fullest?.index ?? Math.max(0, ...spellings.map((written) => text.indexOf(written)));
    const from = Math.max(focus - SNIPPET_CHARS / 4, 0);
    const boundary = /[.!?。] ?(?=\P{Ll})/u.exec(text.slice(from, focus + 1)) ?? / /.exec(text.slice(from, focus));
    const start = from === 0 ? 0 : boundary ? from + boundary.index + boundary[0].length : focus;
    return (start ? "…" : "") + shorten(text.slice(start), SNIPPET_CHARS);
  }

  #termsIn(word: string): string[] {
    return listOf(proseTerms(word)).filter((term) => this.#weights.has(term));
  }

  /** The query's identifiers that a note has. The index knows their parts, and only the text their punctuation. */
  #identifiersIn(candidate: Candidate): Identifier[] {
    const likely = this.#identifiers.filter(({ forms }) => forms.some((form) => holds(candidate, form)));
    const text = likely.length ? `${candidate.path}\n${this.notes.collection.textOf(candidate.path)}` : "";
    return likely.filter((identifier) => identifier.isIn(text));
  }

  /** 1 for a note that has its words as typed, and less as more of their weight rests on guesses. */
  #certainty(candidate: Candidate): number {
    const guesses = this.#keywords.spellingsIn(candidate.id).filter(({ isGuess }) => isGuess).map(({ asked }) => asked);
    if (guesses.length === 0) return 1;
    const guessed = this.#weightOf((term) => guesses.includes(term));
    return 1 - (1 - GUESS_SHARE) * guessed / this.#weightOf((term) => holds(candidate, term));
  }

  /** The share of the query's terms that some of its words make, from 0 to 1. */
  #shareOf(words: string[]): number {
    if (words.length === 0) return 0;
    const terms = new Set(words.flatMap((word) => listOf(proseTerms(word))));
    return Math.min(terms.size / this.query.terms.size, 1);
  }

  /** The share of the query's weight that a note's words hold, from 0 to 1. */
  #coverage(candidate: Candidate): number {
    return this.#weightOf((term) => holds(candidate, term)) / (this.#weightOf(() => true) || 1);
  }

  #weightOf(counts: (term: string) => boolean): number {
    return [...this.#weights].reduce((total, [term, weight]) => counts(term) ? total + weight : total, 0);
  }

  /** The index holds stems, so only the text can say whether a phrase is exact. */
  #hasPhrases(path: string): boolean {
    return this.query.phrases.every((phrase) => hasPhrase(`${path}\n${this.notes.collection.textOf(path)}`, phrase));
  }
}

/** The start of a note's text, for when no word of a query points at a place. */
export function openingOf(note: Listed, notes: Notes): Omit<Excerpt, "matched"> {
  const lines = shownContent(notes.collection.textOf(note.path));
  const line = openingLine(note, lines);
  return { line, snippet: shorten(textFrom(lines, line, note), SNIPPET_CHARS) };
}

function openingLine({ headLines }: Listed, lines: string[]): number {
  return lines.findIndex((text, index) => index >= headLines && /^(?!#|\W*https?:\S+$).+\p{L}/u.test(text)) + 1 || 1;
}

/** A line, and as many after it as fill a snippet. */
function textFrom(lines: string[], line: number, { headLines }: Listed): string {
  let text = lines[line - 1] ?? "";
  // The rest of the front matter says less than the text does.
  for (const next of lines.slice(Math.max(line, headLines), Math.max(line, headLines) + 8)) {
    if (text.length > SNIPPET_CHARS * 0.6 || text.length > 60 && /^#+ /.test(next)) break;
    text += ` ${next.slice(0, SNIPPET_CHARS)}`;
  }
  return text.replace(/\s+/g, " ").trim();
}

function byScore(a: Hit, b: Hit): number {
  return b.score - a.score || (a.note.path < b.note.path ? -1 : 1);
}

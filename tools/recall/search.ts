import { shorten } from "#base/format.ts";
import { type Candidate, type Condition, conditionsOf, Keywords, timesIn } from "#engines/search/keywords.ts";
import { type Found, type Near, searchByMeaning } from "#engines/search/meaning.ts";
import { withoutParts } from "#engines/search/parts.ts";
import { bestLine, linesOf } from "#engines/search/places.ts";
import { hasPhrase, parseQuery, type Query } from "#engines/search/query.ts";
import { listOf, proseTerms } from "#engines/search/terms.ts";
import { isAside } from "./format.ts";
import { nameKey } from "./note/links.ts";
import type { Listed, Notes } from "./notes.ts";
import { scoreNotes } from "./ranking.ts";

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
}

const MEANING_WEIGHT = 0.8;
const NAMED_BONUS = 1;
const ASIDE_SHARE = 0.4;
const SNIPPET_CHARS = 210;
const WORDS = /[\p{L}\p{N}\p{M}+#]+/gu;

/** One search of the notes. */
export class Search {
  readonly query: Query;
  #keywords: Keywords;
  #weights: Map<string, number>;
  #near = new Map<number, Near>();
  #closenessOf: Found["closenessOf"];

  constructor(private notes: Notes, typed: string) {
    this.query = parseQuery(typed, proseTerms);
    this.#keywords = new Keywords(notes.collection);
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
    const matching = this.matching([...filters, ...withoutParts(notes.collection)], most);
    return this.rank([...named, ...others, ...matching, ...this.#near.keys()], named);
  }

  /** The ids of the notes or parts of documents that have most of the query's words. */
  matching(filters: Condition[], most: number): number[] {
    const conditions = [...filters, ...conditionsOf(this.query, this.notes.collection)];
    return this.#keywords.best(this.query.terms.keys(), conditions, most);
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
      const fit = scores.get(note.id)! / best + meaning + (named.includes(note.id) ? NAMED_BONUS : 0);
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
    const lines = this.notes.collection.textOf(note.path).split("\n");
    const found = linesOf(candidate, this.#weights.keys());
    const phrased = lines.findIndex((text) => this.query.phrases.some((phrase) => hasPhrase(text, phrase))) + 1;
    const line = phrased ||
      (bestLine(found, this.#weights) ?? this.#near.get(note.id)?.start ?? openingLine(note, lines));
    const words = [...new Set(this.query.text.match(WORDS))];
    const matched = words.filter((word) => this.#termsIn(word).some((term) => holds(candidate, term)));
    return { line, snippet: this.snippet(textFrom(lines, line, note)), matched };
  }

  /** The stretch of a text that holds most of the query. */
  snippet(text: string): string {
    if (text.length <= SNIPPET_CHARS) return text;
    const hits = [...text.matchAll(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,4}|[\p{L}\p{N}\p{M}+#]+/gu)]
      .flatMap(({ 0: word, index }) => this.#termsIn(word).map((term) => ({ term, index })));
    const worths = hits.map(({ index: start }, first) => {
      const shown = hits.slice(first, first + 30).filter(({ index }) => index < start + SNIPPET_CHARS * 0.7);
      return [...new Set(shown.map(({ term }) => term))].reduce((sum, term) => sum + this.#weights.get(term)!, 0);
    });
    const focus = hits[worths.reduce((best, worth, index) => worth > worths[best] ? index : best, 0)]?.index ?? 0;
    const from = Math.max(focus - SNIPPET_CHARS / 4, 0);
    const boundary = /[.!?。] ?(?=\P{Ll})/u.exec(text.slice(from, focus + 1)) ?? / /.exec(text.slice(from, focus));
    const start = from === 0 ? 0 : boundary ? from + boundary.index + boundary[0].length : focus;
    return (start ? "…" : "") + shorten(text.slice(start), SNIPPET_CHARS);
  }

  #termsIn(word: string): string[] {
    return listOf(proseTerms(word)).filter((term) => this.#weights.has(term));
  }

  /** The share of the query's weight that a note's words hold, from 0 to 1. */
  #coverage(candidate: Candidate): number {
    const sum = (terms: [string, number][]): number => terms.reduce((total, [, weight]) => total + weight, 0);
    return sum([...this.#weights].filter(([term]) => holds(candidate, term))) / (sum([...this.#weights]) || 1);
  }

  /** The index holds stems, so only the text can say whether a phrase is exact. */
  #hasPhrases(path: string): boolean {
    return this.query.phrases.every((phrase) => hasPhrase(`${path}\n${this.notes.collection.textOf(path)}`, phrase));
  }
}

/** The start of a note's text, for when no word of a query points at a place. */
export function openingOf(note: Listed, notes: Notes): Omit<Excerpt, "matched"> {
  const lines = notes.collection.textOf(note.path).split("\n");
  const line = openingLine(note, lines);
  return { line, snippet: shorten(textFrom(lines, line, note), SNIPPET_CHARS) };
}

function openingLine({ headLines }: Listed, lines: string[]): number {
  return lines.findIndex((text, index) => index >= headLines && /^[^#].*\p{L}/u.test(text)) + 1 || 1;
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

function holds({ title, keys, body }: Candidate, term: string): boolean {
  return [title, keys, body].some((terms) => timesIn(terms, `${term} `) > 0);
}

function byScore(a: Hit, b: Hit): number {
  return b.score - a.score || (a.note.path < b.note.path ? -1 : 1);
}

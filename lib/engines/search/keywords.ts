import type { Collection } from "./collection.ts";
import type { Query } from "./query.ts";

/** A condition in SQL on the table `documents`, and its values. */
export type Condition = [sql: string, ...values: (string | number)[]];

/** A file that may answer a query, with its texts as terms. */
export interface Candidate {
  id: number;
  path: string;
  title: string;
  keys: string;
  body: string;
}

// FTS5 scores about a million matches a second. The terms that pass this count only when the best are scored again.
const MAX_MATCHES = 90_000;
const MAX_COUNTED = 20_000;
const K1 = 1.3;
const MAX_CANDIDATE_CHARS = 24_000_000;

// The common terms are the slowest to count, and come up in search after search.
const counted = new WeakMap<Collection, { revision: number; counts: Map<string, number> }>();

/** The conditions that a query's phrases and exclusions set. */
export function conditionsOf({ phrases, exclusions }: Query, { format }: Collection): Condition[] {
  const having = (operator: string) => (words: string): Condition => [
    `id ${operator} (SELECT rowid FROM terms WHERE terms MATCH ?)`,
    `"${format.analyze(words)}"`,
  ];
  return [...phrases.map(having("IN")), ...exclusions.map(having("NOT IN"))];
}

/** Several conditions as one. */
export function allOf(conditions: Condition[]): Condition {
  return [conditions.map(([sql]) => `(${sql})`).join(" AND ") || "1", ...conditions.flatMap(([, ...values]) => values)];
}

/** The condition that a file lies under a folder. */
export function under(folder: string): Condition {
  // "0" is the character after "/".
  return ["path > ? AND path < ?", `${folder}/`, `${folder}0`];
}

/** One search's view of the keyword index. */
export class Keywords {
  readonly size: number;
  readonly usualLength: number;
  #counts: Map<string, number>;

  constructor(private collection: Collection) {
    const { revision } = collection;
    const known = counted.get(collection);
    this.#counts = known?.revision === revision && known.counts.size < MAX_COUNTED ? known.counts : new Map();
    counted.set(collection, { revision, counts: this.#counts });
    this.size = collection.size;
    this.usualLength = collection.database.value<number>("SELECT length FROM state")! / this.size || 1;
  }

  /** How many files hold a term. */
  count(term: string): number {
    const match = this.#anyOf([term]);
    if (!this.#counts.has(match)) {
      this.#counts.set(match, this.collection.database.value("SELECT count(*) FROM terms(?)", match)!);
    }
    return this.#counts.get(match)!;
  }

  /** The terms in the index that start with some letters, the commonest first. */
  startingWith(letters: string): string[] {
    // "{" is the character after "z".
    const sql = "SELECT term FROM vocabulary WHERE term >= ? AND term < ? ORDER BY doc DESC, term";
    return this.collection.database.column<string>(sql, letters, `${letters}{`);
  }

  /** Those of some terms that are in the index, the commonest first. */
  among(terms: string[]): string[] {
    const sql = "SELECT term FROM json_each(?) CROSS JOIN vocabulary ON term = value ORDER BY doc DESC, term";
    return this.collection.database.column<string>(sql, JSON.stringify([...new Set(terms)]));
  }

  /** The terms, or runs of terms, that count as this one. */
  protected formsOf(term: string): string[] {
    return [term];
  }

  #anyOf(terms: string[]): string {
    return terms.flatMap((term) => this.formsOf(term)).map((form) => `"${form}"`).join(" OR ");
  }

  /** How much a term tells: its inverse document frequency, which stays above 0 in the smallest collection. */
  rarity(term: string): number {
    const count = this.count(term);
    return Math.log(1 + (Math.max(this.size - count, 0) + 0.5) / (count + 0.5));
  }

  /** The ids of the files that hold any of the terms, best first. AND finds nothing for most whole questions. */
  best(terms: Iterable<string>, conditions: Condition[], most: number): number[] {
    const present = [...terms].filter((term) => this.count(term) > 0).sort((a, b) => this.count(a) - this.count(b));
    let matches = 0;
    const affordable = present.filter((term, index) => (matches += this.count(term)) <= MAX_MATCHES || index === 0);
    const [where, ...values] = allOf(conditions);
    const among = conditions.length ? `WHERE +rowid IN (SELECT id FROM documents WHERE ${where})` : "";
    const sql = `SELECT rowid FROM terms(?) ${among} ORDER BY bm25(terms, 4, 2, 1) LIMIT ?`;
    const find = (chosen: string[]): number[] =>
      this.collection.database.column<number>(sql, this.#anyOf(chosen), ...values, most);
    const found = present.length ? find(affordable) : [];
    return found.length < most && affordable.length < present.length ? find(present) : found;
  }

  /** The files with these ids. Very long ones cut the list short. */
  load(ids: Iterable<number>): Candidate[] {
    const sql = "SELECT id, path, title, keys, body FROM documents JOIN terms ON terms.rowid = id WHERE id = ?";
    let room = MAX_CANDIDATE_CHARS;
    return [...new Set(ids)].flatMap((id) => {
      const rows = room > 0 ? this.collection.database.all<Candidate>(sql, id) : [];
      room -= rows[0]?.body.length ?? 0;
      return rows;
    });
  }
}

/** Where a term stands in an analyzer's output. */
export function offsetsOf(term: string, terms: string): number[] {
  const offsets = [];
  const wanted = `${term} `;
  // A search that starts with a space would stop at every word.
  for (let at = terms.indexOf(wanted); at >= 0; at = terms.indexOf(wanted, at + wanted.length)) {
    if (terms[at - 1] === " ") offsets.push(at);
  }
  return offsets;
}

/** How often a term stands in an analyzer's output. `spelled` is the term and its space, made once for many texts. */
export function timesIn(terms: string, spelled: string): number {
  let times = 0;
  for (let at = terms.indexOf(spelled); at >= 0; at = terms.indexOf(spelled, at + spelled.length)) {
    if (terms[at - 1] === " ") times++;
  }
  return times;
}

/** BM25's worth of a term that occurs `count` times in a text `relativeLength` times as long as usual. */
export function saturate(count: number, relativeLength = 1): number {
  return count * (K1 + 1) / (count + K1 * (0.25 + 0.75 * relativeLength));
}

import { relative } from "node:path";
import { shorten } from "#base/format.ts";
import { maxBy } from "#base/lists.ts";
import type { Collection } from "#engines/search/collection.ts";
import { allOf, type Candidate, type Condition, conditionsOf, Keywords, under } from "#engines/search/keywords.ts";
import type { Found, Near } from "#engines/search/meaning.ts";
import { bestLine, linesOf } from "#engines/search/places.ts";
import { hasPhrase } from "#engines/search/query.ts";
import { labelOf } from "#engines/syntax/model.ts";
import type { Chunk } from "./chunks.ts";
import { type Facts, symbolKey } from "./format.ts";
import { globFilter } from "./glob.ts";
import { parseQuestion, type Question } from "./question.ts";
import { scoreChunks, weightsOf } from "./ranking.ts";
import { allTermsOf, type Sources } from "./sources.ts";
import { standingOf } from "./standing.ts";

/** A chunk that answers a question. */
export interface Hit {
  id: number;
  path: string;
  chunk: Chunk;
  score: number;
}

/** A hit as it is shown. The snippet is the lines from `snippet_line` on, which may be less than the whole range. */
export interface Result {
  path: string;
  start_line: number;
  end_line: number;
  symbol?: string;
  snippet_line: number;
  snippet: string;
}

/** A candidate with the score of each of its chunks. `short` is its path from the folder searched. */
type ScoredFile = Candidate & Facts & { short: string; scores: number[] };

/** What the scores of one search are measured against. */
interface Scale {
  /** The keyword score that counts as 1. */
  top: number;
  near: Near[];
  /** The closeness of each file, which stands in for that of its passages while they are not embedded. */
  estimates?: Map<number, number>;
}

const CANDIDATES = 100;
const FILES_IN_A_ROUND = 12;
const MEANING_WEIGHT = 0.3;
// Ten places in one file tell less than a place in each of ten.
const FURTHER_CHUNK_SHARES = [1, 0.45, 0.34];
const SNIPPET_LINES = 12;
const SNIPPET_LINE_CHARS = 160;

/** One search of the code under a folder. */
export class Search {
  readonly question: Question;
  readonly conditions: Condition[];
  #keywords: Keywords;
  private collection: Collection;

  constructor(
    private sources: Sources,
    private folder: string,
    { query, glob }: { query: string; glob?: string },
  ) {
    const collection = this.collection = sources.collection;
    this.question = parseQuestion(query);
    this.#keywords = new Keywords(collection);
    const place = folder === collection.folders[0] ? [] : [under(folder)];
    this.conditions = [...glob ? [this.#matching(glob)] : place, ...conditionsOf(this.question, collection)];
  }

  /** The best chunks, best first: more than `wanted` if there are more. */
  best({ near, closenessOf }: Found, wanted: number): Hit[] {
    const { question, collection } = this;
    const ids = [
      ...this.#defining(),
      ...this.#keywords.best(question.terms.keys(), this.conditions, CANDIDATES),
      ...near.map(({ id }) => id),
    ];
    const files = this.#keywords.load(ids).map((candidate) => {
      const facts: Facts = JSON.parse(collection.database.value("SELECT json FROM facts WHERE id = ?", candidate.id)!);
      return this.#scored({ ...candidate, ...facts, short: relative(this.folder, candidate.path) });
    });
    const best = new Map(files.map(({ id, scores }) => [id, maxBy(scores, Number) ?? 0]));
    const scale = { top: Math.max(1, ...best.values()), near, estimates: closenessOf?.(best) };
    const ranked = files.map((file) => ({ file, score: this.#hitsIn(file, scale)[0]?.score }))
      .filter(({ score }) => score !== undefined).sort((a, b) =>
        b.score - a.score || (a.file.path < b.file.path ? -1 : 1)
      );
    // Only the files that may be shown are parsed, in rounds of a fixed size so that every page has the same order.
    const hits: Hit[] = [];
    for (let first = 0; first < ranked.length && hits.length <= wanted; first += FILES_IN_A_ROUND) {
      const round = ranked.slice(first, first + FILES_IN_A_ROUND).flatMap(({ file }) =>
        this.#hitsIn(this.#cutBySyntax(file), scale)
      );
      hits.push(...round.sort((a, b) => b.score - a.score));
    }
    return hits;
  }

  /** How many files hold the query's symbol, or else any of its words. */
  get matchingFiles(): number {
    const { isSymbol, symbols, terms } = this.question;
    const [where, ...values] = allOf(this.conditions);
    const match = isSymbol ? allTermsOf(symbols.slice(-1)) : [...terms.keys()].map((term) => `"${term}"`).join(" OR ");
    const among = this.conditions.length ? `WHERE +rowid IN (SELECT id FROM documents WHERE ${where})` : "";
    return match ? this.collection.database.value(`SELECT count(*) FROM terms(?) ${among}`, match, ...values)! : 0;
  }

  show({ id, path, chunk: { start, end, defines } }: Hit): Result {
    const weights = weightsOf(this.question, this.#keywords);
    const found = this.#keywords.load([id]).flatMap((file) => [...linesOf(file, weights.keys())]);
    const inside = new Map(found.map(([term, lines]) => [term, lines.filter((line) => line >= start && line <= end)]));
    const asked = defines.find(({ name }) =>
      this.question.symbols.some((symbol) => symbolKey(symbol) === symbolKey(name))
    );
    const focus = asked?.line ?? bestLine(inside, weights) ?? start;
    const opening = [start, defines[0]?.line].find((line) => line <= focus && focus < line + SNIPPET_LINES - 2);
    const first = opening ?? Math.max(Math.min(focus - 3, end + 1 - SNIPPET_LINES), start);
    const lines = this.sources.linesOf(path).slice(first - 1, Math.min(first - 1 + SNIPPET_LINES, end));
    const symbols = this.sources.symbolsOf(path);
    const holder = symbols.findLast(({ name, line, lead, end, kind }) =>
      asked ? name === asked.name && line === focus : lead <= focus && focus <= end && kind !== "field"
    );
    return {
      path,
      start_line: start,
      end_line: end,
      symbol: holder && labelOf(symbols, holder),
      snippet_line: first,
      snippet: lines.map((line) => shorten(line.trimEnd(), SNIPPET_LINE_CHARS)).join("\n"),
    };
  }

  #scored(file: Omit<ScoredFile, "scores">): ScoredFile {
    return { ...file, scores: scoreChunks(file, this.question, this.#keywords) };
  }

  #cutBySyntax(file: ScoredFile): ScoredFile {
    const chunks = this.sources.chunksOf(file.path);
    return chunks ? this.#scored({ ...file, chunks }) : file;
  }

  /** A file's best chunks, best first. */
  #hitsIn(
    { id, path, short, isGenerated, chunks, scores }: ScoredFile,
    { top, near, estimates }: Scale,
  ): Hit[] {
    const standing = standingOf(short, isGenerated, this.question.plain);
    const least = scores.reduce((a, b) => Math.min(a, b), Infinity);
    const passages = near.filter((passage) => passage.id === id);
    const usual = passages.length ? 0 : estimates?.get(id) ?? 0;
    const hits = chunks.map((chunk, index) => {
      const middle = (chunk.start + chunk.end) / 2;
      const closeness = passages.find(({ start, end }) => start <= middle && middle <= end)?.closeness ?? usual;
      return { id, path, chunk, score: standing * (scores[index] / top + MEANING_WEIGHT * closeness) };
    });
    return this.#withPhrases(hits, path).sort((a, b) => b.score - a.score).slice(0, FURTHER_CHUNK_SHARES.length)
      .filter(({ score }, rank) => rank === 0 || score > standing * least / top * 1.2)
      .map((hit, rank) => ({ ...hit, score: hit.score * FURTHER_CHUNK_SHARES[rank] }));
  }

  /** The files that define a symbol, which may be far from the top by words if it is much used. */
  #defining(): number[] {
    const [where, ...values] = allOf(this.conditions);
    const sql =
      `SELECT id FROM labels JOIN documents USING (id) WHERE kind = 'defines' AND value = ? AND ${where} LIMIT ?`;
    return this.question.symbols.slice(-4).reverse()
      .flatMap((symbol) => this.collection.database.column<number>(sql, symbolKey(symbol), ...values, CANDIDATES / 2));
  }

  #withPhrases(hits: Hit[], path: string): Hit[] {
    const { phrases } = this.question;
    const lines = phrases.length ? this.sources.linesOf(path) : [];
    return hits.filter(({ chunk }) =>
      phrases.every((phrase) => hasPhrase(lines.slice(chunk.start - 1, chunk.end).join("\n"), phrase))
    );
  }

  #matching(glob: string): Condition {
    const fits = globFilter(glob, this.folder, this.sources);
    const rows = this.collection.database.all<{ id: number; path: string }>("SELECT id, path FROM documents");
    return [
      "id IN (SELECT value FROM json_each(?))",
      JSON.stringify(rows.filter(({ path }) => fits(path)).map(({ id }) => id)),
    ];
  }
}

import { relative } from "node:path";
import picomatch from "picomatch";
import { ToolError } from "#base/errors.ts";
import { shorten } from "#base/format.ts";
import type { Collection } from "#engines/search/collection.ts";
import { allOf, type Condition, conditionsOf, Keywords, under } from "#engines/search/keywords.ts";
import type { Near } from "#engines/search/meaning.ts";
import { bestLine, linesOf } from "#engines/search/places.ts";
import { hasPhrase } from "#engines/search/query.ts";
import type { Chunk } from "./chunks.ts";
import { type Facts, symbolKey } from "./format.ts";
import { parseQuestion, type Question } from "./question.ts";
import { scoreChunks, weightsOf } from "./ranking.ts";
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

const CANDIDATES = 100;
const MEANING_WEIGHT = 0.3;
// Ten places in one file tell less than a place in each of ten.
const FURTHER_CHUNK_SHARES = [1, 0.6, 0.45];
const SNIPPET_LINES = 12;
const SNIPPET_LINE_CHARS = 160;

/** One search of the code under a folder. */
export class Search {
  readonly question: Question;
  readonly conditions: Condition[];
  #keywords: Keywords;

  constructor(
    private collection: Collection,
    private folder: string,
    { query, glob }: { query: string; glob?: string },
  ) {
    this.question = parseQuestion(query);
    this.#keywords = new Keywords(collection);
    const place = folder === collection.folders[0] ? [] : [under(folder)];
    this.conditions = [...glob ? [this.#matching(glob)] : place, ...conditionsOf(this.question, collection)];
  }

  /** The best chunks, best first. */
  best(near: Near[]): Hit[] {
    const { question, collection } = this;
    const ids = [
      ...this.#defining(),
      ...this.#keywords.best(question.terms.keys(), this.conditions, CANDIDATES),
      ...near.map(({ id }) => id),
    ];
    const files = this.#keywords.load(ids).map((candidate) => {
      const facts: Facts = JSON.parse(collection.database.value("SELECT json FROM facts WHERE id = ?", candidate.id)!);
      const file = { ...candidate, ...facts, short: relative(this.folder, candidate.path) };
      return { ...file, scores: scoreChunks(file, question, this.#keywords) };
    });
    const top = Math.max(1, ...files.map(({ scores }) => scores.reduce((a, b) => Math.max(a, b), 0)));
    const passages = Map.groupBy(near, ({ id }) => id);
    return files.flatMap(({ id, path, short, isGenerated, chunks, scores }) => {
      const standing = standingOf(short, isGenerated, question.plain);
      const least = scores.reduce((a, b) => Math.min(a, b), Infinity);
      const hits = chunks.map((chunk, index) => {
        const closeness = passages.get(id)?.find(({ start, end }) =>
          start <= chunk.start && chunk.end <= end
        )?.closeness ?? 0;
        return { id, path, chunk, score: standing * (scores[index] / top + MEANING_WEIGHT * closeness) };
      });
      return this.#withPhrases(hits, path).sort((a, b) => b.score - a.score).slice(0, FURTHER_CHUNK_SHARES.length)
        .filter(({ score }, rank) => rank === 0 || score > standing * least / top * 1.2)
        .map((hit, rank) => ({ ...hit, score: hit.score * FURTHER_CHUNK_SHARES[rank] }));
    }).sort((a, b) => b.score - a.score || (a.path < b.path ? -1 : 1));
  }

  show({ id, path, chunk: { start, end, defines, within } }: Hit): Result {
    const weights = weightsOf(this.question, this.#keywords);
    const found = this.#keywords.load([id]).flatMap((file) => [...linesOf(file, weights.keys())]);
    const inside = new Map(found.map(([term, lines]) => [term, lines.filter((line) => line >= start && line <= end)]));
    const asked = defines.find(({ name }) =>
      this.question.symbols.some((symbol) => symbolKey(symbol) === symbolKey(name))
    );
    const focus = asked?.line ?? bestLine(inside, weights) ?? start;
    const opening = [start, defines[0]?.line].find((line) => line <= focus && focus < line + SNIPPET_LINES - 2);
    const first = opening ?? Math.max(Math.min(focus - 3, end + 1 - SNIPPET_LINES), start);
    const lines = this.collection.textOf(path).split("\n").slice(first - 1, Math.min(first - 1 + SNIPPET_LINES, end));
    return {
      path,
      start_line: start,
      end_line: end,
      symbol: [...within, (asked ?? defines[0])?.name].filter(Boolean).join(".") || undefined,
      snippet_line: first,
      snippet: lines.map((line) => shorten(line.trimEnd(), SNIPPET_LINE_CHARS)).join("\n"),
    };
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
    const lines = phrases.length ? this.collection.textOf(path).split("\n") : [];
    return hits.filter(({ chunk }) =>
      phrases.every((phrase) => hasPhrase(lines.slice(chunk.start - 1, chunk.end).join("\n"), phrase))
    );
  }

  /** As in `.gitignore`, a glob with no slash fits a name at any depth, and a folder brings all that it holds. */
  #matching(glob: string): Condition {
    const patterns = glob.trim().split(/\s*,\s*(?![^{]*\})/).filter(Boolean);
    const matcher = (chosen: string[]): (path: string) => boolean => {
      const bare = chosen.map((pattern) => pattern.replace(/^!?(\.?\/)?|\/$/g, "")).filter(Boolean);
      const deep = bare.map((pattern) => pattern.includes("/") ? pattern : `**/${pattern}`);
      return picomatch(deep.flatMap((pattern) => [pattern, `${pattern}/**`]), { dot: true, nocase: true });
    };
    const { wanted = ["**"], unwanted = [] } = Object.groupBy(
      patterns,
      (pattern) => pattern[0] === "!" ? "unwanted" : "wanted",
    );
    const [isWanted, isUnwanted] = [matcher(wanted), matcher(unwanted)];
    const [where, ...values] = under(this.folder);
    const sql = `SELECT id, path FROM documents WHERE ${where}`;
    const ids = this.collection.database.all<{ id: number; path: string }>(sql, ...values).flatMap(({ id, path }) => {
      const short = path.slice(this.folder.length + 1);
      return isWanted(short) && !isUnwanted(short) ? id : [];
    });
    if (ids.length) return ["id IN (SELECT value FROM json_each(?))", JSON.stringify(ids)];
    const remedy = this.collection.notice ?? `Write it like "*.ts" or "src/**/*.go"`;
    throw new ToolError("not_found", `No file in ${this.folder} fits the glob "${glob}"`, remedy);
  }
}

import { pageOf } from "#sdk";
import { type Level, LEVELS } from "../fields.ts";
import type { Connection } from "../store/connection.ts";
import { anyWordOf, COMMON, hasContentWord } from "../store/words.ts";
import { splitTrace } from "./errors.ts";
import { findDuplicate, type Pattern, patternOf } from "./records.ts";

/** The filters for a list of patterns. */
export interface PatternFilter {
  query?: string;
  package?: string;
  severity?: Level;
  limit: number;
  offset?: number;
}

/** A page of patterns, and how many there are in all. */
export interface PatternPage {
  patterns: Pattern[];
  total: number;
  next_offset?: number;
}

const WANTED = "severity >= ?1 AND (?2 IS NULL OR package IS NULL OR package = ?2)";
const MAX_MATCHES = 1_000;
// A match that scores below this fraction of the best score shares only an incidental word with the query.
const MIN_SCORE_FRACTION = 0.25;
// Nearly every error has these words, so they do not help to tell mistakes apart.
const IN_ANY_ERROR = new RegExp(
  `\\b(?:${
    [
      "errors?|err|exception|uncaught|unhandled|traceback|most recent call last|fail(?:s|ed|ure)?|fatal|warning|occurred",
      "found|find|exists?|such|missing|invalid|unknown|unexpected|expected|unable|cannot|wrong|please|try|again",
      "(?:ca|could|did|does|do|is|was|wo)n['’]t|can|could|did|does|do|has|have|had|been|were|will|must|should",
      "but|if|while|after|before|into|its|you|your|we|my|there|some|any",
    ].join("|")
  })\\b`,
  "gi",
);

/** The patterns most similar to a query. Without a query, the most severe and most frequent come first. */
export function findPatterns(store: Connection, filter: PatternFilter): PatternPage {
  const { query, limit, offset = 0 } = filter;
  const wanted = [LEVELS.indexOf(filter.severity ?? "low"), filter.package || null];
  const withIds = (ids: number[], total: number): PatternPage => ({
    patterns: ids.map((id) => patternOf(store, id)),
    total,
    ...offset + limit < total && { next_offset: offset + limit },
  });
  if (query?.trim()) {
    const { items, total } = pageOf(matchesOf(store, query, wanted), filter);
    return withIds(items, total);
  }
  const order = "severity DESC, times_seen DESC, last_seen DESC, id";
  return withIds(
    store.column(
      `SELECT id FROM patterns WHERE ${WANTED} ORDER BY ${order} LIMIT ?3 OFFSET ?4`,
      ...wanted,
      limit,
      offset,
    ),
    // With no condition, SQLite counts an index and reads no row.
    wanted.some(Boolean)
      ? store.value<number>(`SELECT count(*) FROM patterns WHERE ${WANTED}`, ...wanted)!
      : store.value<number>("SELECT count(*) FROM patterns")!,
  );
}

function matchesOf(store: Connection, query: string, wanted: (string | number | null)[]): number[] {
  const { message } = splitTrace(query);
  const significant = message.replace(IN_ANY_ERROR, " ");
  const matches = anyWordOf(
    store,
    "pattern_words",
    hasContentWord(significant) ? significant : [message, query].find((text) => /[\p{L}\p{N}]/u.test(text)) ?? "",
  );
  const narrowed = wanted.some(Boolean) ? `AND +rowid IN (SELECT id FROM patterns WHERE ${WANTED})` : "";
  let ranked: { id: number; score: number }[] = [];
  for (const match of matches) {
    ranked = store.all(
      `SELECT rowid AS id, -bm25(pattern_words, 4, 1) AS score FROM pattern_words
      WHERE pattern_words MATCH ?3 ${narrowed} ORDER BY score DESC LIMIT ${MAX_MATCHES}`,
      ...wanted,
      match,
    );
    if (ranked.length >= COMMON) break;
  }
  const same = findDuplicate(store, { mistake: query })?.id ?? null;
  return [
    ...new Set([
      ...store.column<number>(`SELECT id FROM patterns WHERE id = ?3 AND ${WANTED}`, ...wanted, same),
      ...ranked.filter(({ score }) => score >= ranked[0].score * MIN_SCORE_FRACTION).map(({ id }) => id),
    ]),
  ];
}

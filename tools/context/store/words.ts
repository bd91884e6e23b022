import type { Connection } from "./connection.ts";

/** The full-text tables. Their terms are part of the stored format, so they come from SQLite's own stemmer. */
export type WordTable = "task_words" | "pattern_words";

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]+/gu;
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
const CAMEL_CASE_BOUNDARY = /(?<=\p{Ll})(?=\p{Lu})/u;
// Of a long log, the start and the end say what went wrong.
const WORDS_AT_EACH_END = 100;
const MAX_TERMS = 24;
/** A word is common when this many records have it. */
export const COMMON = 300;
const STOP_WORD = /^(an?|and|are|as|at|be|by|for|from|in|is|it|no|not|of|on|or|that|the|this|to|was|when|with)$/i;

/** Makes a record findable by its words, and by the parts of its camelCase names. */
export function indexWords(
  store: Connection,
  table: WordTable,
  { id, title, rest }: { id: number; title: string; rest: (string | null)[] },
): void {
  const [first, second] = [title, rest.join("\n")].map((text) => {
    const camelCaseWords = text.match(WORD)?.filter((word) => CAMEL_CASE_BOUNDARY.test(word)) ?? [];
    const parts = camelCaseWords.flatMap((word) => word.split(CAMEL_CASE_BOUNDARY));
    return [text.replace(UNSPACED, (run) => ` ${[...run].join(" ")} `), ...parts].join(" ");
  });
  store.run(`REPLACE INTO ${table} (rowid, title, rest) VALUES (CAST(? AS INTEGER), ?, ?)`, id, first, second);
}

/** An FTS5 query for the records that have every word of a text, or a word that starts with it. */
export function everyWordOf(text: string): string {
  return wordsOf(text).slice(0, MAX_TERMS).map((word) => `("${word}" OR "${word}"*)`).join(" AND ");
}

/**
 * FTS5 queries for the records that have any of a text's rarest words, from the narrowest to the widest. Scoring every
 * record that has a common word is slow, so the caller stops at the first query that finds `COMMON` records.
 */
export function anyWordOf(store: Connection, table: WordTable, text: string): string[] {
  const sql = `SELECT count(*) FROM (SELECT 1 FROM ${table} WHERE ${table} MATCH ? LIMIT ${COMMON})`;
  const counted = (word: string): { phrase: string; count: number } => (
    { phrase: `"${word}"`, count: store.column<number>(sql, `"${word}"`)[0] }
  );
  const words = wordsOf(text);
  const terms = [...new Set([...words.slice(0, WORDS_AT_EACH_END), ...words.slice(-WORDS_AT_EACH_END)])]
    .flatMap((word) => {
      const whole = counted(word);
      return whole.count === 0 && CAMEL_CASE_BOUNDARY.test(word)
        ? wordsOf(word.split(CAMEL_CASE_BOUNDARY).join(" ")).map(counted)
        : whole;
    })
    .filter(({ count }) => count > 0).sort((a, b) => a.count - b.count).slice(0, MAX_TERMS);
  if (terms.length === 0) return [];
  const joined = (some: typeof terms, by: string): string => `(${some.map(({ phrase }) => phrase).join(` ${by} `)})`;
  const [any, every] = [joined(terms, "OR"), joined(terms, "AND")];
  const rare = terms.filter(({ count }) => count < COMMON);
  if (rare.length === 0) return [...new Set([`title: ${every}`, every, any])];
  // Beside rare words, the common ones only add to a record's score.
  return [rare.length < terms.length ? `${joined(rare, "OR")} AND ${any}` : any];
}

/** Whether a text has a word that is not a stop word. */
export function hasContentWord(text: string): boolean {
  return wordsOf(text).some((word) => !STOP_WORD.test(word));
}

/** A text's words. Scripts without spaces give pairs of characters. Stop words are kept only if there are no others. */
function wordsOf(text: string): string[] {
  const pairs = (text.match(UNSPACED) ?? []).flatMap(([...run]) =>
    run.length === 1 ? run : run.slice(1).map((character, index) => `${run[index]} ${character}`)
  );
  const words = [...new Set([...text.replace(UNSPACED, " ").match(WORD) ?? [], ...pairs])];
  const significant = words.filter((word) => !STOP_WORD.test(word));
  return significant.length ? significant : words;
}

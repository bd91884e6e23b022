import { ToolError } from "#base/errors.ts";
import { unmasked } from "#base/secrets/write_back.ts";
import { type Level, LEVELS } from "../fields.ts";
import type { Connection } from "../store/connection.ts";
import { indexWords } from "../store/words.ts";
import { fingerprintOf, splitTrace } from "./errors.ts";

/** A mistake and its correction, as it is stored and exported. With no package, it holds for the whole project. */
export interface StoredPattern {
  id: number;
  uid: string;
  mistake: string;
  correction: string;
  severity: Level;
  package: string | null;
  auto_fix: string | null;
  times_seen: number;
  first_seen: string;
  last_seen: string;
  earlier_corrections: string[];
}

/** A pattern as tools give it. */
export type Pattern = Omit<StoredPattern, "uid">;

type Row = Omit<StoredPattern, "severity" | "earlier_corrections"> & { severity: number; earlier_corrections: string };

const COLUMNS =
  "id, uid, mistake, correction, severity, package, auto_fix, times_seen, first_seen, last_seen, earlier_corrections";

/** The pattern that has this id. */
export function storedPattern(store: Connection, id: number): StoredPattern {
  const row = store.get<Row>(`SELECT ${COLUMNS} FROM patterns WHERE id = ?`, id);
  if (!row) throw new ToolError("not_found", `There is no pattern #${id}`, "Find its id with find_patterns");
  return { ...row, severity: LEVELS[row.severity], earlier_corrections: JSON.parse(row.earlier_corrections) };
}

/** The pattern that has this id, as tools give it. */
export function patternOf(store: Connection, id: number): Pattern {
  const { uid: _uid, ...pattern } = storedPattern(store, id);
  return pattern;
}

/** The stored pattern that has the same uid, or describes the same mistake. */
export function findDuplicate(
  store: Connection,
  { uid, mistake }: { uid?: string; mistake: string },
): StoredPattern | undefined {
  const [id] = store.column<number>(
    "SELECT id FROM patterns WHERE uid = ? OR fingerprint = ?",
    uid ?? null,
    fingerprintOf(mistake),
  );
  return id === undefined ? undefined : storedPattern(store, id);
}

/** Merges two records of one mistake. The later correction becomes the current one, and the others are kept. */
export function combined(
  older: Omit<Pattern, "id">,
  newer: Omit<Pattern, "id">,
): Omit<Pattern, "id" | "mistake" | "times_seen"> {
  const corrections = new Set([...older.earlier_corrections, ...newer.earlier_corrections, older.correction]);
  const correction = unmasked(newer.correction, older.correction);
  corrections.delete(correction);
  return {
    correction,
    earlier_corrections: [...corrections],
    severity: newer.severity,
    // A mistake that was made in two packages applies to the whole project.
    package: older.package?.toLowerCase() === newer.package?.toLowerCase() ? older.package : null,
    auto_fix: unmasked(newer.auto_fix, older.auto_fix),
    first_seen: [older.first_seen, newer.first_seen].sort()[0],
    last_seen: newer.last_seen,
  };
}

/** Writes a pattern, and returns its id, which is new if it had none. */
export function savePattern(store: Connection, pattern: Omit<StoredPattern, "id"> & { id?: number }): number {
  const { uid, mistake, correction, severity, auto_fix, times_seen, first_seen, last_seen } = pattern;
  const [id] = store.column<number>(
    `REPLACE INTO patterns (${COLUMNS}, fingerprint) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
    ...[pattern.id ?? null, uid, mistake, correction, LEVELS.indexOf(severity), pattern.package, auto_fix, times_seen],
    ...[first_seen, last_seen, JSON.stringify(pattern.earlier_corrections), fingerprintOf(mistake)],
  );
  const { message, frames } = splitTrace(mistake);
  indexWords(store, "pattern_words", { id, title: message, rest: [frames, correction, auto_fix, pattern.package] });
  return id;
}

/** Removes a pattern, and returns it. */
export function removePattern(store: Connection, id: number): Pattern {
  const pattern = patternOf(store, id);
  store.run("DELETE FROM patterns WHERE id = ?", id);
  store.run("DELETE FROM pattern_words WHERE rowid = ?", id);
  return pattern;
}

/** What was found on one topic. `ok` is false when someone should act now. */
export interface Finding {
  ok: boolean;
  summary: string;
  rows: Record<string, unknown>[];
}

/** The most rows that a topic lists. */
export const SHOWN = 20;

/** The prefix for the count of a list that may have been cut. */
export function atLeast(rows: unknown[]): string {
  return rows.length >= SHOWN ? "at least " : "";
}

/** SQL for the start of a statement's text, on one line and without the password of an ALTER ROLE. */
export function queryText(column: string, length = 200): string {
  const safe = `regexp_replace(${column}, '(\\mpassword\\s+)E?''.*', '\\1…', 'i')`;
  return `left(regexp_replace(${safe}, '\\s+', ' ', 'g'), ${length})`;
}

/** SQL for the whole seconds since a time. */
export function secondsSince(time: string): string {
  return `greatest(round(extract(epoch FROM clock_timestamp() - ${time})), 0)`;
}

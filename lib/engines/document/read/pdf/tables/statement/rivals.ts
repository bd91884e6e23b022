// Chooses between two readings of the same text: as a statement, and by the rules that are drawn around it.
import { boxAround, centreY, height, holds, overlapY } from "#base/box.ts";
import { fraction } from "#base/statistics.ts";
import type { Marks } from "../../text/marks.ts";
import type { Phrase } from "../../text/phrases.ts";
import { type Candidate, hasCurrency, shareText } from "../candidate.ts";

/** A reading that has this fraction of another's cells has them all, but for a stray heading or note. */
const NEARLY_ALL = 0.85;
/** Rules show that a table goes on where its amounts stop, if the statements in it have less than this of its cells. */
const FRAGMENT = 0.6;
/** Accounts of this many rows and columns are no fragment of a table of words. */
const FULL_ACCOUNTS = { rows: 6, columns: 3 };
/** A grid has a rule between this fraction of its columns. Accounts have one only between groups, such as years. */
const RULED_COLUMNS = 0.5;

/** Whether a statement needs no comparison with the rules around it: it has headings and money, and is no grid. */
export function isBeyondDoubt(statement: Candidate, { down }: Marks): boolean {
  const { box, rows, columns, headerRows } = statement;
  if (headerRows === 0 || rows.length < FULL_ACCOUNTS.rows || columns < FULL_ACCOUNTS.columns) return false;
  const columnRules = down.filter(({ box: rule, faint }) =>
    !faint && rule.left > box.left && rule.left < box.right && overlapY(rule, box) > NEARLY_ALL * height(box)
  );
  return columnRules.length < RULED_COLUMNS * (columns - 1) && hasCurrency(statement);
}

/** The tables to keep, of which no two overlap. */
export function withBestReadings(statements: Candidate[], ruled: Candidate[], phrases: Phrase[]): Candidate[] {
  const overlap = (a: Candidate, b: Candidate): boolean => shareText(a, b, phrases);
  const kept = statements.filter((statement) => {
    // Tables side by side may have been read as one statement. Those one over another are its fragments.
    const body = boxAround(statement.rows.slice(statement.headerRows).flat());
    const rivals = ruled.filter((table) => overlap(table, statement)).filter((table) =>
      overlapY(table.box, body) > NEARLY_ALL * height(body) || coverage(table, statements) < FRAGMENT
    );
    const isWhole = coverage(statement, rivals, statement.headerRows) >= NEARLY_ALL;
    return !isWhole || !rivals.some((table) => knowsMore(table, statement, statements));
  });
  return [...kept, ...ruled.filter((table) => !kept.some((statement) => overlap(table, statement)))];
}

/** Whether a table's rules show what a statement in it misses: each cell's borders, more cells, or a header. */
function knowsMore(table: Candidate, statement: Candidate, statements: Candidate[]): boolean {
  if (coverage(table, statements) < (table.drawn === "columns" ? NEARLY_ALL : FRAGMENT)) return true;
  // The thin spacer cells of a striped statement pass for rules, but only a real grid goes on through the header.
  const headings = statement.rows[statement.headerRows - 1] ?? [];
  if (!headings.every(({ text, textBox }) => !text || centreY(textBox) > table.box.top)) return false;
  if (table.drawn === "cells") return true;
  if (!statement.impliedSpans && table.columns >= statement.columns && coverage(statement, [table]) === 1) return true;
  const isFirst = !statements.some((other) => coverage(other, [table]) > 0 && other.box.top < statement.box.top);
  return statement.headerRows === 0 && table.headerRows > 0 && isFirst;
}

/** The fraction of a table's cells, from a row on, that lie in other tables. Lone cells may be titles or prose. */
function coverage(table: Candidate, others: Candidate[], fromRow = 0): number {
  const cells = table.rows.slice(fromRow).map((row) => row.filter(({ text }) => text)).filter(({ length }) =>
    length > 1
  ).flat();
  return fraction(cells, ({ textBox }) => others.some(({ box }) => holds(box, textBox)));
}

// Chooses between two readings of the same text: as a statement, and by the rules that are drawn around it.
import { area, boxAround, height, holds, intersection, overlapY } from "#base/box.ts";
import { fraction } from "#base/statistics.ts";
import { type Candidate, filledCells } from "../candidate.ts";

/** A reading that has this fraction of another's cells has them all, but for a stray heading or note. */
const NEARLY_ALL = 0.85;
/** Rules show that a table goes on where its amounts stop, if the statements in it have less than this of its cells. */
const FRAGMENT = 0.6;

/** The tables to keep, of which no two overlap. */
export function withBestReadings(statements: Candidate[], ruled: Candidate[]): Candidate[] {
  const kept = statements.filter((statement) => {
    // Tables side by side may have been read as one statement. Those one over another are its fragments.
    const body = boxAround(statement.rows.slice(statement.headerRows).flat());
    const rivals = ruled.filter((table) =>
      overlap(table, statement) &&
      (overlapY(table.box, body) > NEARLY_ALL * height(body) || coverage(table, statements) < FRAGMENT)
    );
    const isWhole = coverage(statement, rivals, statement.headerRows) >= NEARLY_ALL;
    return !isWhole || !rivals.some((table) => knowsMore(table, statement, statements));
  });
  return [...kept, ...ruled.filter((table) => !kept.some((statement) => overlap(table, statement)))];
}

/** Whether a table's rules show what a statement in it misses: each cell's borders, more cells, or a header. */
function knowsMore(table: Candidate, statement: Candidate, statements: Candidate[]): boolean {
  // The thin spacer cells of a striped statement pass for rules, but only a real grid goes on through the header.
  const headings = statement.rows[statement.headerRows - 1] ?? [];
  const hasHeadings = headings.every(({ text, textBox }) => !text || overlapY(table.box, textBox) > 0);
  if (table.drawn === "cells" && hasHeadings) return true;
  if (
    !statement.impliedSpans && hasHeadings && table.columns >= statement.columns && coverage(statement, [table]) === 1
  ) return true;
  if (coverage(table, statements) < (table.drawn === "columns" ? NEARLY_ALL : FRAGMENT)) return true;
  const startsHigher = table.rows[0].some(({ textBox, text }) => text && !holds(statement.box, textBox));
  const isFirst = !statements.some((other) => overlap(other, table) && other.box.top < statement.box.top);
  return statement.headerRows === 0 && table.headerRows > 0 && isFirst && (startsHigher || table.rows.length > 2);
}

/** The fraction of a table's cells, from a row on, that lie in other tables. */
function coverage(table: Candidate, others: Candidate[], fromRow = 0): number {
  const cells = filledCells(table).filter(({ row }) => row >= fromRow);
  return fraction(cells, ({ textBox }) => others.some(({ box }) => holds(box, textBox)));
}

function overlap(a: Candidate, b: Candidate): boolean {
  return area(intersection(a.box, b.box)) > 0 && (coverage(a, [b]) > 0 || coverage(b, [a]) > 0);
}

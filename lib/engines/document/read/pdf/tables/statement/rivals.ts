// Chooses between two readings of the same text: as a statement, and by the rules that are drawn around it.
import { fractionInside, holds } from "#base/box.ts";
import type { Candidate } from "../candidate.ts";

export function withBestReadings(statements: Candidate[], ruled: Candidate[]): Candidate[] {
  const meets = (a: Candidate, b: Candidate): boolean =>
    fractionInside(a.box, b.box) > 0.1 || fractionInside(b.box, a.box) > 0.1;
  const outranks = (table: Candidate, statement: Candidate): boolean => {
    const body = statement.rows.slice(statement.headerRows).flat().filter(({ text }) => text);
    const isWhole = body.every(({ box }) => holds(table.box, box));
    return isWhole && (table.isGrid || statement.headerRows === 0 && table.box.top < statement.box.top - 8);
  };
  const kept = statements.filter((statement) => !ruled.some((table) => outranks(table, statement)));
  return [...kept, ...ruled.filter((table) => !kept.some((statement) => meets(table, statement)))];
}

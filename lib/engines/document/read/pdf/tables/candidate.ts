import { type Box, boxAround, type Boxed, holds, touches } from "#base/box.ts";
import type { Cell, Run, Table } from "../../../model.ts";
import { runsText } from "../../../text.ts";
import { joinPhrases, type Phrase, rowsOf } from "../text/phrases.ts";
import { runsOfLines, type Vocabulary } from "../text/runs.ts";
import { isQuantity } from "./figures.ts";

/** What a cell says. */
export interface Content {
  runs: Run[];
  text: string;
  /** Where the text is, which may be a small part of its cell. */
  textBox: Box;
}

/** A cell of a candidate. `row` and `column` are the first that it takes, from 0. */
export interface CandidateCell extends Content {
  box: Box;
  row: number;
  column: number;
  rowspan: number;
  colspan: number;
}

/** A grid of text that may prove to be a table. A row lists only the cells that start in it, empty ones included. */
export interface Candidate {
  box: Box;
  rows: CandidateCell[][];
  columns: number;
  /** 0 if its first row is data. */
  headerRows: number;
  /** What drawn rules, and not mere shades, part: its columns, or its rows as well. */
  drawn?: "columns" | "cells";
  impliedSpans?: boolean;
  /** It is the boxes of a form, whose rows share no columns. */
  isForm?: boolean;
}

/** The phrases in a cell as flowing text. */
export function contentOf(phrases: Phrase[], vocabulary: Vocabulary): Content {
  const lines = phrases.length > 1 ? rowsOf(phrases).map((line) => joinPhrases(line.phrases)) : phrases;
  const spaced = runsOfLines(lines, vocabulary);
  // Accounts hang the bracket of a negative amount in a column of its own.
  const runs = /\( \d|\d \)/.test(runsText(spaced)) && isQuantity({ text: runsText(spaced) })
    ? spaced.map((run) => ({ ...run, text: run.text.replace("( ", "(").replace(" )", ")") }))
    : spaced;
  return { runs, text: runsText(runs), textBox: boxAround(phrases) };
}

/** A candidate that has been accepted, as a table of the document. */
export function toTable(table: Candidate): Table & Boxed {
  const { box, rows, headerRows } = table;
  // In accounts, a heading over several columns is only a short way to write it over each.
  const impliedSpans = table.impliedSpans || hasCurrency(table);
  return {
    kind: "table",
    box,
    headerRows,
    rows: rows.map((row) => row.map(toCell)),
    ...impliedSpans && { impliedSpans },
  };
}

function toCell({ runs, box, rowspan, colspan }: CandidateCell): Cell {
  return {
    box,
    blocks: runs.length > 0 ? [{ kind: "paragraph", runs }] : [],
    ...rowspan > 1 && { rowspan },
    ...colspan > 1 && { colspan },
  };
}

/** The cells that have text. */
export function filledCells({ rows }: Candidate): CandidateCell[] {
  return rows.flat().filter(({ text }) => text);
}

/** The fraction of a table's grid in which a cell with text starts. */
export function filledFraction(table: Candidate): number {
  return filledCells(table).length / (table.rows.length * table.columns);
}

/** The texts of the cells that start in a column. */
export function columnTexts(table: Candidate, column: number): string[] {
  return filledCells(table).filter((cell) => cell.column === column).map(({ text }) => text);
}

/** Whether a table has amounts of money. */
export function hasCurrency(table: Candidate): boolean {
  return filledCells(table).some(({ text }) => /\p{Sc}/u.test(text));
}

/** Whether one of these phrases lies in both tables. */
export function shareText(a: Candidate, b: Candidate, phrases: Phrase[]): boolean {
  return touches(a.box, b.box) && phrases.some(({ box }) => holds(a.box, box) && holds(b.box, box));
}

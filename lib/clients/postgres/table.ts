import { plural } from "#base/format.ts";
import type { View } from "#sdk/tool.ts";

/** Rows under their column names, which may repeat. */
export interface Table {
  columns: string[];
  rows: unknown[][];
}

// A longer value overhangs its column, so that it does not pad every other row with spaces.
const MAX_PADDED_WIDTH = 40;
const AMBIGUOUS = /^(NULL|".*")$|^\s|\s$|[\p{Cc}\u2028\u2029]/su;
const UNCLEAR_IN_BOX = /│/;
const UNCLEAR_IN_LINE = /^$|\|/;
const NUMBER = /^-?\d+(\.\d+)?$/;
const WIDE = /[\p{Emoji_Presentation}\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60]/gu;

/** A table as text. A value that could be misread, such as "NULL" or one with a line break, is a JSON string. */
export function drawTable(table: Table, { isCompact }: View): string {
  return isCompact ? plainTable(table) : boxedTable(table);
}

/** A line of column names, and a line for each row. */
function plainTable({ columns, rows }: Table): string {
  return [columns, ...rows].map((row) => row.map((value) => cellText(value, UNCLEAR_IN_LINE)).join(" | ")).join("\n");
}

function boxedTable({ columns, rows }: Table): string {
  const [head, ...body] = [columns, ...rows].map((row) => row.map((value) => cellText(value, UNCLEAR_IN_BOX)));
  const widths = head.map((name, at) =>
    body.map((row) => widthOf(row[at])).reduce(
      (widest, width) => width > MAX_PADDED_WIDTH ? widest : Math.max(widest, width),
      widthOf(name),
    )
  );
  const numeric = head.map((_, at) => body.every((row) => row[at] === "NULL" || NUMBER.test(row[at])));
  const line = (cells: string[]): string => {
    const padded = cells.map((cell, at) => {
      const gap = " ".repeat(Math.max(widths[at] - widthOf(cell), 0));
      return numeric[at] && cells !== head ? gap + cell : cell + gap;
    });
    return `│ ${padded.join(" │ ")} │`;
  };
  const rule = ([left, middle, right]: string): string =>
    left + widths.map((width) => "─".repeat(width + 2)).join(middle) + right;
  return [rule("┌┬┐"), line(head), rule("├┼┤"), ...body.map(line), rule("└┴┘")].join("\n");
}

/** A count of rows, and their table. */
export function renderRows(
  table: Table & { truncated?: boolean; row_security?: string },
  view: View,
  offset = 0,
): string {
  const rows = countedRows(table, view, offset);
  if (!table.row_security) return rows;
  return `[Row security on ${table.row_security} may hide rows from this login, in counts and sums too. ` +
    `pg_schema shows the policies; a role with BYPASSRLS sees every row]\n${rows}`;
}

function countedRows(table: Table & { truncated?: boolean }, view: View, offset: number): string {
  const count = table.rows.length;
  if (count === 0) return `No rows${offset ? ` past the first ${offset}` : ""} (${table.columns.join(", ")})`;
  const summary = offset || table.truncated ? `Rows ${offset + 1} to ${offset + count}` : plural(count, "row");
  return `${summary}${table.truncated ? ", and there are more" : ""}\n${drawTable(table, view)}`;
}

function cellText(value: unknown, unclear: RegExp): string {
  if (value === null || value === undefined) return "NULL";
  const text = String(value);
  return AMBIGUOUS.test(text) || unclear.test(text) ? JSON.stringify(text) : text;
}

/** The columns that a text takes in a terminal; for one that overhangs anyway, just its length. */
function widthOf(text: string): number {
  if (text.length > MAX_PADDED_WIDTH * 4 || /^[ -~]*$/.test(text)) return text.length;
  return [...text.replace(/[\p{Mn}\p{Cf}]/gu, "").replace(WIDE, "  ")].length;
}

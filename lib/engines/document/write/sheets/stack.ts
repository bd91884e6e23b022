// Puts the rows of many tables under one header, as for the invoices of a folder.
import { ToolError } from "#base/errors.ts";
import type { Bookmark } from "#engines/pdf/outline.ts";
import { amountOf } from "../numbers.ts";
import type { Sheet, SheetCell } from "./sheet.ts";

/** Tables with more distinct headings than this have too little in common to be stacked. */
const MAX_HEADINGS = 200;

/** One sheet with a column for each heading. Each row starts with its table's page, and the bookmark over that. */
export function stacked(sheets: Sheet[], outline: Bookmark[]): Sheet {
  const bookmarks = outline.filter(({ page }) => page).sort((a, b) => a.page! - b.page!);
  const headings = [...bookmarks.length > 0 ? ["Bookmark"] : [], "Page"];
  const columnsByKey = new Map<string, number>();
  const body = sheets.flatMap((sheet) => {
    const headerRows = hasHeader(sheet) ? sheet.headerRows : 0;
    const own = headingsOf(sheet.rows.slice(0, headerRows), sheet.columns);
    const columns = keysOf(own).map((key, index) => {
      if (!columnsByKey.has(key)) columnsByKey.set(key, headings.push(own[index]) - 1);
      return columnsByKey.get(key)!;
    });
    const title = bookmarks.findLast(({ page }) => page! <= sheet.page)?.title ?? "";
    const page = { text: String(sheet.page), amount: amountOf(String(sheet.page), ".") };
    const origin = [...bookmarks.length > 0 ? [{ text: title }] : [], page].map(single);
    return sheet.rows.slice(headerRows).map((row) =>
      [...origin, ...row.map((cell) => single(cell, columns[cell.column]))].sort((a, b) => a.column - b.column)
    );
  });
  if (columnsByKey.size > MAX_HEADINGS) {
    const happened = `The tables have ${columnsByKey.size} different headings, past the limit of ${MAX_HEADINGS}`;
    throw new ToolError("too_large", happened, `Choose "pages" whose tables are alike, or leave out "stack"`);
  }
  const header = headings.map((text, column) => single({ text }, column));
  return { name: "Tables", page: sheets[0].page, rows: [header, ...body], columns: headings.length, headerRows: 1 };
}

/** A table's first row is its header, unless it has a decimal number. A year can be a heading, but a price cannot. */
function hasHeader({ rows, headerRows }: Sheet): boolean {
  return !rows.slice(0, headerRows).flat().some(({ amount }) => amount?.digits.includes("."));
}

/** Each column's heading, with those that span it. */
function headingsOf(header: SheetCell[][], columns: number): string[] {
  return Array.from({ length: columns }, (_, index) => {
    const above = header.flat().filter(({ column, colspan }) => column <= index && index < column + colspan);
    return above.map(({ text }) => text).join(" ").trim() || `Column ${index + 1}`;
  });
}

/**
 * The keys that headings are matched by, ignoring case, spaces and full stops. A repeated heading is a separate column.
 */
function keysOf(headings: string[]): string[] {
  const plain = headings.map((heading) => heading.toLowerCase().replace(/[\s.:]/g, ""));
  return plain.map((key, index) => `${key} ${plain.slice(0, index).filter((other) => other === key).length}`);
}

function single(cell: Pick<SheetCell, "text" | "amount" | "bold">, column: number): SheetCell {
  return { ...cell, column, rowspan: 1, colspan: 1 };
}

import { ToolError } from "#base/errors.ts";

/** The largest Markdown, HTML, text or CSV file. */
export const MAX_TEXT_BYTES = 8 * 1024 * 1024;
/** The largest Office file. */
export const MAX_OFFICE_BYTES = 200 * 1024 * 1024;
/** The deepest nesting of elements, in HTML and in Office files. */
export const MAX_DEPTH = 200;
/** The most cells in the tables of one document, empty ones included. */
export const MAX_CELLS = 250_000;
/** The most columns in one table. */
export const MAX_COLUMNS = 200;

/** The error for a source past `MAX_DEPTH`. */
export function nestedTooDeeply(name: string): ToolError {
  return new ToolError("too_large", `${name} is nested more than ${MAX_DEPTH} deep`, "Flatten it, or close its tags");
}

/** Refuses a table that is too large to lay out. */
export function requireTableSize(name: string, rows: number, columns: number): void {
  if (columns > MAX_COLUMNS) {
    const happened = `${name} has a table of ${columns} columns, past the limit of ${MAX_COLUMNS}`;
    throw new ToolError("too_large", happened, "Keep the columns that are to be printed");
  }
  if (rows * columns > MAX_CELLS) {
    throw new ToolError("too_large", `${name} has a table of more than ${MAX_CELLS} cells`, "Split it by rows");
  }
}

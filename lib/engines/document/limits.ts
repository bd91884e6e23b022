import { ToolError } from "#base/errors.ts";

const MB = 1024 * 1024;

/** The largest Markdown or HTML file, and the largest text or CSV file that is printed. */
export const MAX_TEXT_BYTES = 8 * MB;
/** The largest file of any other format. */
export const MAX_DOCUMENT_BYTES = 200 * MB;
/** The most that the entries of a zip may unpack to, in all. */
export const MAX_UNPACKED_BYTES = 512 * MB;
/** The largest XML part that is parsed whole. */
export const MAX_XML_BYTES = 24 * MB;
/** The largest XML part that is parsed item by item: a sheet, or a workbook's strings. */
export const MAX_XML_LIST_BYTES = 200 * MB;
/** The most elements that are parsed from one file, apart from the rows of sheets. */
export const MAX_ELEMENTS = 1_500_000;
/** The deepest nesting of elements, in HTML and XML. */
export const MAX_DEPTH = 200;
/** The most cells in one table of a document, or in one that is printed, empty ones included. */
export const MAX_CELLS = 250_000;
/** The most columns in such a table. */
export const MAX_COLUMNS = 200;
/** The most cells that are read from the sheets of one file. Each takes about 200 bytes of memory. */
export const MAX_SHEET_CELLS = 2_000_000;

/** The error for a source that is nested deeper than `MAX_DEPTH`. */
export function nestedTooDeeply(name: string): ToolError {
  return new ToolError("too_large", `${name} is nested more than ${MAX_DEPTH} deep`, "Flatten it, or close its tags");
}

/** Refuses a table that is too large to lay out. */
export function requireTableSize(name: string, rows: number, columns: number): void {
  if (columns > MAX_COLUMNS) {
    const happened = `${name} has a table of ${columns} columns, past the limit of ${MAX_COLUMNS}`;
    throw new ToolError("too_large", happened, "Keep only the columns that you need");
  }
  if (rows * columns > MAX_CELLS) {
    throw new ToolError("too_large", `${name} has a table of more than ${MAX_CELLS} cells`, "Split it by rows");
  }
}

import { ToolError } from "../../../../../lib/errors.ts";
import type { Cell, Table } from "../../../../../lib/engines/document/read/pdf/text/blocks.ts";
import { outlineOf } from "../../../../../lib/engines/pdf/outline.ts";
import { flowOf } from "../flow.ts";
import type { Job } from "../job.ts";
import { type Amount, amountOf, decimalMarkOf } from "./numbers.ts";
import { stacked } from "./stack.ts";

/** A cell, with its number if it holds one. */
export interface SheetCell extends Omit<Cell, "box" | "row"> {
  amount?: Amount;
}

/** A table whose numbers have been read, with the page on which it starts. */
export interface Sheet extends Pick<Table, "columns" | "headerRows"> {
  name: string;
  page: number;
  rows: SheetCell[][];
}

/** The tables on the pages, as a sheet each or all in one, and how many they are. There is at least one. */
export async function sheetsOf(job: Job): Promise<{ sheets: Sheet[]; tables: number }> {
  const flow = flowOf(await job.read());
  const tables = flow.filter((block) => block.kind === "table");
  if (tables.length === 0) {
    throw new ToolError("invalid_input", `No table was found in ${job.pdf.path}`, "Export it as docx, md or txt");
  }
  const textsOf = ({ rows }: Table): string[] => rows.flat().map(({ text }) => text);
  // "1,234" may be either a thousand or one, so the table's other numbers decide, and then the document's.
  const usual = decimalMarkOf(tables.flatMap(textsOf));
  let guessed: string | undefined;
  const sheets = tables.map((table, index): Sheet => {
    const mark = decimalMarkOf(textsOf(table)) ?? usual;
    const codes = new Set(table.rows.flat().filter(({ text }) => /^0\d+$/.test(text)).map(({ column }) => column));
    const rows = table.rows.map((row) =>
      row.map((cell) => {
        // Where some codes of a column start with a zero, the others are codes too.
        const amount = codes.has(cell.column) && /^\d+$/.test(cell.text) ? undefined : amountOf(cell.text, mark ?? ".");
        if (!mark && amount && amount.digits !== amountOf(cell.text, ",")?.digits) {
          guessed ??= `"${cell.text}" on page ${table.page} was read as ${amount.digits}`;
        }
        return { ...cell, amount };
      })
    );
    return { ...table, name: `Table ${index + 1} (page ${table.page})`, rows };
  });
  if (guessed) job.warnings.push(`Nothing shows whether a point or a comma marks decimals, so ${guessed}.`);
  return { sheets: job.request.stack ? [stacked(sheets, outlineOf(job.pdf.document))] : sheets, tables: tables.length };
}

import type { Document } from "../../model.ts";
import { gridOf } from "../../table_grid.ts";
import { allBlocks } from "../../text.ts";
import { flowOf, isBold } from "../flow.ts";
import { amountOf, decimalMarkOf } from "../numbers.ts";
import { plainCell } from "../text.ts";
import { writable } from "../xml.ts";
import type { Sheet } from "./sheet.ts";

/** A sheet for each table and each chart's numbers in a document, and a warning if a number had to be guessed. */
export function sheetsOf(document: Document): { sheets: Sheet[]; warnings: string[] } {
  const tables = tablesOf(document);
  const textsOf = ({ rows }: Sheet): string[] => rows.flat().map(({ text }) => text);
  // "1,234" may be either a thousand or one, so the table's other numbers decide, and then the document's.
  const usual = decimalMarkOf(tables.flatMap(textsOf));
  let guessed: string | undefined;
  const sheets = tables.map((table): Sheet => {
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
    return { ...table, rows };
  });
  const warnings = guessed ? [`Nothing shows whether a point or a comma marks decimals, so ${guessed}.`] : [];
  return { sheets, warnings };
}

function tablesOf({ sections }: Document): Sheet[] {
  const found = flowOf(writable(sections)).flatMap((placed) =>
    allBlocks([placed]).filter((block) => block.kind === "table").map((table) => ({ table, page: placed.section }))
  );
  const kind = sections[0]?.kind;
  return found.map(({ table, page }, index) => {
    const { rows, columns } = gridOf(table);
    return {
      name: `Table ${index + 1}${kind === "flow" ? "" : ` (${kind} ${page})`}`,
      page,
      rows: rows.map((row) => row.map((cell) => ({ ...cell, text: plainCell(cell), bold: isBold(cell) }))),
      columns,
      headerRows: table.headerRows,
    };
  });
}

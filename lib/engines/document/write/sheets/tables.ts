import type { Document } from "../../model.ts";
import { gridOf } from "../../table_grid.ts";
import { allBlocks, blocksText } from "../../text.ts";
import { flowOf, isBold } from "../flow.ts";
import { type Amount, amountOf, type DecimalMark, isNumeric } from "../numbers.ts";
import { plainCell } from "../text.ts";
import { unmerged } from "../unmerged.ts";
import { writable } from "../xml.ts";
import { customaryMark, markOfNumbers, quantitiesIn } from "./decimal_mark.ts";
import type { Sheet } from "./sheet.ts";

/** In a first column or under such a heading, this is an item, a version, a date or a time, and has no decimals. */
const TWO_NUMBERS = /^\d{1,2}\.\d{1,2}$/;
const LABEL_HEADING =
  /^(pos(ition)?|n[or]|§|section|abschnitt|kapitel|versi[oó]ne?|release|date|datum|fecha|uhrzeit|beginn|ende)\.?$/i;
/** A column is one of dates, whatever its heading, if it has this many and nothing else of their shape. */
const DAY_AND_MONTH = /^(0?[1-9]|[12]\d|3[01])\.(0[1-9]|1[0-2])$/;
const FEWEST_DATES = 3;

/** A sheet for each table and each chart's numbers in a document, and a warning if a number had to stay text. */
export function sheetsOf(document: Document): { sheets: Sheet[]; warnings: string[] } {
  const tables = tablesOf(document);
  const blocks = document.sections.flatMap((section) => section.blocks);
  const prose = blocksText(blocks.filter(({ kind }) => kind !== "table"));
  // "1,234" may be 1234 or 1.234. The table's other numbers decide, then the document's, then its currency and
  // language.
  const usual = markOfNumbers([...tables.flatMap(numbersOf), ...quantitiesIn(prose)]) ??
    customaryMark(blocksText(blocks));
  let undecided: string | undefined;
  const sheets = tables.map((table): Sheet => {
    const mark = markOfNumbers(numbersOf(table)) ?? usual;
    const codes = new Set(table.rows.flat().filter(({ text }) => /^0\d+$/.test(text)).map(({ column }) => column));
    const numeric = new Set(
      table.rows.slice(table.headerRows).flat().filter(({ text }) => isNumeric(text)).map(({ column }) => column),
    );
    const rows = table.rows.map((row, index) =>
      row.map((cell) => {
        // Where some codes of a column start with a zero, the others are codes too.
        if (codes.has(cell.column) && /^\d+$/.test(cell.text)) return cell;
        const readings = readingsOf(cell.text, mark, index >= table.headerRows && numeric.has(cell.column));
        if (readings.length > 1) undecided ??= `"${cell.text}" on page ${table.page}`;
        return { ...cell, amount: readings.length === 1 ? readings[0] : undefined };
      })
    );
    return { ...table, rows };
  });
  const warning = `Nothing shows whether a point or a comma marks decimals, so numbers like ${undecided} stay text.`;
  return { sheets, warnings: undecided ? [warning] : [] };
}

function numbersOf({ rows }: Sheet): string[] {
  const columns = Map.groupBy(rows.flat(), ({ column }) => column);
  return [...columns].flatMap(([column, cells]) => {
    const texts = cells.map(({ text }) => text);
    const pointed = texts.filter((text) => TWO_NUMBERS.test(text));
    const isDates = pointed.length >= FEWEST_DATES && pointed.every((text) => DAY_AND_MONTH.test(text));
    const isLabels = column === 0 || isDates || LABEL_HEADING.test(texts[0]);
    return isLabels ? texts.filter((text) => !TWO_NUMBERS.test(text)) : texts;
  });
}

/** The different numbers that a text may be: with this mark, or with either if none is known. */
function readingsOf(text: string, mark: DecimalMark | undefined, isAmongAmounts: boolean): Amount[] {
  const amounts = (mark ? [mark] : [".", ","] as const).flatMap((each) => amountOf(text, each, isAmongAmounts) ?? []);
  return amounts.filter(({ digits }, index) => index === 0 || digits !== amounts[0].digits);
}

function tablesOf({ sections }: Document): Sheet[] {
  const found = flowOf(writable(sections)).flatMap((placed) =>
    allBlocks([placed]).filter((block) => block.kind === "table").map((table) => ({ table, page: placed.section }))
  );
  const kind = sections[0]?.kind;
  return found.map(({ table: printed, page }, index) => {
    // A filter, a pivot table and a script that reads the file all need one row of headings.
    const table = printed.impliedSpans && printed.headerRows > 1 && unmerged(printed) || printed;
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

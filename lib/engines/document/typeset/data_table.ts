import { allSides, BODY_TEXT, type Cell, plainParagraph, type Table, type TextStyle } from "./boxes.ts";

/** The margin of a page that holds a table. */
export const TABLE_MARGIN = 42;
/** The text of a table's header. */
export const HEADER_TEXT: TextStyle = { ...BODY_TEXT, size: 9, bold: true, color: "#14304f" };

const TEXT = { ...BODY_TEXT, size: 9 };
const FRAME = { padding: [3, 5, 3, 5], borders: allSides({ width: 0.5, color: "#c5ced8" }) } satisfies Cell["frame"];
const NUMBER = /^[-+−(]?\p{Sc}? ?-?\d[\d.,'\s]*[%\p{Sc})]?-?$/u;

/** Rows of plain values as a table, with its numbers to the right. */
export function dataTable(records: string[][], columns: number): Table {
  const numeric = Array.from({ length: columns }, (_, column) => {
    const values = records.slice(1).map((row) => row[column]).filter(Boolean);
    return values.filter((value) => NUMBER.test(value)).length > 0.8 * values.length;
  });
  const headerRows = records[0]?.some((value) => value && !NUMBER.test(value)) ? 1 : 0;
  const frames = ["#e9eef4", undefined, "#f8f9fb"].map((background) => ({ ...FRAME, background }));
  const rows = records.map((row, index) =>
    numeric.map((isNumeric, column): Cell => {
      const [isHeader, align] = [index < headerRows, isNumeric ? "right" as const : undefined];
      return {
        frame: frames[isHeader ? 0 : 2 - index % 2],
        children: [plainParagraph(row[column] ?? "", isHeader ? HEADER_TEXT : TEXT, { align })],
      };
    })
  );
  return { kind: "table", rows, headerRows, frame: columns > 3 ? { width: { share: 1 } } : undefined };
}

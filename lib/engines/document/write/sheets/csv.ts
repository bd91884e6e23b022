import { stringify } from "csv-stringify/sync";
import type { Sheet } from "./sheet.ts";

/** Text that a spreadsheet would run as a formula. A dash alone only marks an empty cell. */
const FORMULA = /^\s*([=@]|[-+].*[\p{L}\p{N}])/su;

/** A sheet as a CSV file. */
export function writeCsv(sheet: Sheet): string {
  const records = recordsOf(sheet);
  // Excel takes a file with no byte order mark to be in the machine's old encoding.
  return stringify(records, { bom: /\P{ASCII}/u.test(records.join()), quoted_match: /^0\d/ });
}

function recordsOf({ rows, columns }: Sheet): string[][] {
  return rows.map((cells) => {
    const record = Array<string>(columns).fill("");
    for (const { column, text, amount } of cells) {
      record[column] = amount ? amount.digits + (amount.isPercent ? "%" : "") : FORMULA.test(text) ? `'${text}` : text;
    }
    return record;
  });
}

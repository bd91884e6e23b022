import { stringify } from "csv-stringify/sync";
import type { Job, Written } from "../job.ts";
import { type Sheet, sheetsOf } from "./tables.ts";

/** What a spreadsheet would run. A dash alone is an empty cell's mark. */
const FORMULA = /^\s*([=@]|[-+].*[\p{L}\p{N}])/su;

/** Writes each sheet as a CSV file. */
export async function writeCsv(job: Job): Promise<Written> {
  const { sheets, tables } = await sheetsOf(job);
  const outputs = [];
  for (const [index, sheet] of sheets.entries()) {
    const records = recordsOf(sheet);
    // Excel takes a file with no byte order mark to be in the machine's old encoding.
    const text = stringify(records, { bom: /\P{ASCII}/u.test(records.join()), quoted_match: /^0\d/ });
    outputs.push(await job.context.publish(text, sheets.length > 1 ? index + 1 : undefined));
  }
  return { outputs, tables };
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

import { CsvError, parse } from "csv-parse/sync";
import { ToolError } from "#base/errors.ts";
import type { Draft, TextSource } from "../../../../tools/pdf/convert/create/draft.ts";
import { A4, landscape } from "../paper.ts";
import { measureBlocks } from "../typeset/blocks.ts";
import { allSides, type Block, BODY_TEXT, plainParagraph, type Section } from "../typeset/boxes.ts";
import { dataTable, HEADER_TEXT, TABLE_MARGIN } from "../typeset/data_table.ts";
import { MAX_CELLS, requireTableSize } from "./parsing/limits.ts";

const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLED_ROWS = 50;

/** Reads CSV as a table whose header stands on each page. Values are printed as they are written. */
export function readCsv(source: TextSource, draft: Draft): Section[] {
  const records = recordsOf(source);
  const columns = records.reduce((most, row) => Math.max(most, row.findLastIndex(Boolean) + 1), 0);
  requireTableSize(source.name, records.length, columns);
  const isTitle = (row: string[]): boolean => columns > 1 && row.findLastIndex(Boolean) === 0;
  const start = Math.max(records.findIndex((row) => !isTitle(row)), 0);
  const titles = records.slice(0, start).map(([title], index) =>
    plainParagraph(title, index ? BODY_TEXT : { ...HEADER_TEXT, size: 14 }, { frame: { margin: [0, 0, 8, 0] } })
  );
  const blocks: Block[] = [...titles, dataTable(records.slice(start), columns)];
  const isWide = measureBlocks(blocks.slice(-1), draft.fonts).most > 1.25 * (A4.width - 2 * TABLE_MARGIN) &&
    columns > 4;
  return [{ size: draft.paper ?? (isWide ? landscape(A4) : A4), margin: allSides(TABLE_MARGIN), blocks }];
}

function recordsOf({ name, text }: TextSource): string[][] {
  const [declaration = "", declared] = /^sep=(.)\n/i.exec(text) ?? [];
  const read = (delimiter: string, to: number): string[][] =>
    parse(text.slice(declaration.length), {
      delimiter,
      to,
      relax_column_count: true,
      relax_quotes: true,
      skip_records_with_empty_values: true,
    }).map((row: string[]) => row.map((value) => value.trim().replaceAll("\t", " ")));
  // The right delimiter cuts the most rows into the same number of fields.
  const agreement = (delimiter: string): number => {
    try {
      const counts = read(delimiter, SAMPLED_ROWS).map(({ length }) => length).filter((count) => count > 1);
      return Math.max(0, ...counts.map((count) => counts.filter((other) => other === count).length));
    } catch {
      return 0.5;
    }
  };
  const scores = DELIMITERS.map(agreement);
  try {
    return read(declared ?? DELIMITERS[scores.indexOf(Math.max(...scores))], MAX_CELLS + 1);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new ToolError("invalid_input", `${name} is not valid CSV (${error.message})`, "Close the quote that is open");
  }
}

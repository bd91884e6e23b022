import { Buffer } from "node:buffer";
import { CsvError, parse } from "csv-parse/sync";
import { ToolError } from "#base/errors.ts";
import { maxBy } from "#base/lists.ts";
import { fraction } from "#base/statistics.ts";
import { MAX_DOCUMENT_BYTES, requireTableSize } from "../limits.ts";
import type { Block, Document } from "../model.ts";
import { isNumeric } from "../text.ts";
import type { ReadOptions, Source } from "./parsing/reader.ts";
import { sourceText } from "./parsing/source_text.ts";
import { SheetBudget, SheetBuilder } from "./sheets/builder.ts";

const DELIMITERS = ["\t", ";", ",", "|"];
/** No text contains this character, so each line stays one field. */
const NO_DELIMITER = "\0";
const SAMPLED_ROWS = 50;
/** Rows with one field are treated as notes in a table only if they are less than this fraction of all rows. */
const MOST_LONE_FIELDS = 1 / 3;
const LENIENT = { relax_column_count: true, relax_quotes: true, record_delimiter: "\n" };
/** Thrown to make the parser stop. */
const ENOUGH = new Error("Enough rows have been read");

/** Reads CSV or TSV as a sheet with one table, under any titles. Values are kept as they are written. */
export function readCsv(source: Source, options: ReadOptions): Document {
  const text = sourceText(source, options.encoding, MAX_DOCUMENT_BYTES);
  const [declaration = "", declared] = /^sep=(.)\n/i.exec(text) ?? [];
  const data = Buffer.from(text.slice(declaration.length));
  const budget = new SheetBudget(source.name, options);
  const sheet = new SheetBuilder(source.name, budget, { isOneTable: true });
  let [row, filledRows] = [0, 0];
  const addRecord = (record: string[]): undefined => {
    const cells = record.map((value, index) => {
      const text = value.trim().replaceAll("\t", " ");
      return { column: index + 1, text, isNumber: isNumeric(text) };
    }).filter(({ text }) => text);
    if (options.forPrint && cells.length > 0) requireTableSize(source.name, ++filledRows, cells.at(-1)!.column);
    if (!sheet.add(++row, cells)) throw ENOUGH;
  };
  try {
    parse(data, { ...LENIENT, delimiter: declared ?? delimiterOf(data), on_record: addRecord });
  } catch (error) {
    if (error instanceof CsvError) {
      const happened = `${source.name} is not valid CSV (${error.message})`;
      throw new ToolError("invalid_input", happened, "Close the quote that is open");
    }
    if (error !== ENOUGH) throw error;
  }
  const blocks = withHeading(sheet.finish());
  const { hasMore, warning } = budget;
  return { sections: [{ kind: "sheet", number: 1, blocks, hidden: [] }], warnings: warning ? [warning] : [], hasMore };
}

function withHeading([first, ...rest]: Block[]): Block[] {
  if (!first) return [];
  return [
    first.kind === "paragraph" && rest.length > 0 ? { kind: "heading", level: 2, runs: first.runs } : first,
    ...rest,
  ];
}

/** The delimiter that cuts the most rows into the same number of fields. */
function delimiterOf(data: Buffer): string {
  const candidates = DELIMITERS.map((delimiter) => ({ delimiter, score: agreement(data, delimiter) }));
  const { delimiter, score } = maxBy(candidates, ({ score }) => score)!;
  return score > 0 ? delimiter : NO_DELIMITER;
}

function agreement(data: Buffer, delimiter: string): number {
  let records: string[][];
  try {
    records = parse(data, { ...LENIENT, delimiter, to: SAMPLED_ROWS, skip_records_with_empty_values: true });
  } catch {
    // An unclosed quote is reported when the file is read, unless the file parses with another delimiter.
    return 0.5;
  }
  if (isOneColumn(records, delimiter)) return 0;
  const lengths = Map.groupBy(records.filter(({ length }) => length > 1), ({ length }) => length);
  // Between equals, the one that makes more fields wins.
  return Math.max(0, ...lengths.entries().map(([fields, rows]) => rows.length + 1 - 1 / fields));
}

/**
 * Whether a single field in the first row heads one column whose values contain the delimiter. Otherwise it is a title.
 */
function isOneColumn(records: string[][], delimiter: string): boolean {
  const start = records.findIndex(({ length }) => length > 1);
  if (start < 1) return start < 0;
  const rest = records.slice(start);
  if (fraction(rest, ({ length }) => length === 1) >= MOST_LONE_FIELDS) return true;
  if (delimiter !== ",") return false;
  const cut = rest.filter(({ length }) => length > 1);
  const areDecimals = cut.every((record) => record.every((field) => /^\s*[-+]?[\d.]+\s*$/.test(field)));
  const areSentences = cut.every(([, ...later]) => later.every((field) => /^ \p{L}/u.test(field)));
  return areDecimals || areSentences;
}

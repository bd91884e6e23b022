import type { Buffer } from "node:buffer";
import { ToolError } from "#base/errors.ts";
import { charsetOfCodePage } from "../parsing/code_pages.ts";
import { encrypted } from "../parsing/errors.ts";
import { builtInPattern, DAYS_FROM_1900_TO_1904, formatNumber, isDatePattern } from "../sheets/number_formats.ts";
import type { ValueCell } from "../sheets/workbook.ts";
import { type BiffRecord, RECORD, recordAt, recordsFrom, TextReader } from "./records.ts";

const BIFF8 = 0x600;
const ERRORS: Record<number, string> = {
  0x00: "#NULL!",
  0x07: "#DIV/0!",
  0x0f: "#VALUE!",
  0x17: "#REF!",
  0x1d: "#NAME?",
  0x24: "#NUM!",
  0x2a: "#N/A",
};
/** A formula's result that ends with these bytes is not a number. Its first byte then gives its type. */
const NOT_A_NUMBER = 0xffff;
const RESULT_KINDS = { text: 0, boolean: 1, error: 2 };
const SHEET_KINDS = { chart: 2, macros: 6 };

/** The records that hold the values of cells. */
export const CELL_RECORDS: Set<number> = new Set(
  (["LabelSst", "Label", "RString", "Number", "RK", "MulRk", "BoolErr", "Formula"] as const).map((name) =>
    RECORD[name]
  ),
);

/** What the sheets of a workbook share: their list, their texts and their number formats. */
export class Workbook {
  readonly sheets: { name: string; isHidden: boolean; isChart: boolean; start: number }[] = [];
  /** The sheet that each number in a reference stands for. */
  readonly referredSheets: number[] = [];
  /** Only a workbook from before Excel 97 has one. */
  charset?: string;
  #strings: string[] = [];
  #patterns = new Map<number, string>();
  #formats: { pattern: string; epoch: number }[] = [];
  #epoch = 0;

  constructor(readonly stream: Buffer, readonly name: string) {
    const { type, data } = recordAt(stream, 0);
    if (type !== RECORD.BOF) {
      throw new ToolError("invalid_input", `${name} is from before Excel 5, which cannot be read`, "Save it as xlsx");
    }
    if (data.readUInt16LE(0) !== BIFF8) this.charset = "windows-1252";
    for (const record of recordsFrom(stream, 0)) this.#take(record);
  }

  textIn(record: BiffRecord, at: number, lengthBytes?: 1 | 2): string {
    return new TextReader(record, at, this.charset).text(lengthBytes);
  }

  /** The cells of one of the `CELL_RECORDS`, as they are shown. */
  cellsOf(record: BiffRecord): ValueCell[] {
    const { type, data } = record;
    const column = data.readUInt16LE(2) + 1;
    if (type !== RECORD.MulRk) return [this.#shown(this.valueOf(record), data.readUInt16LE(4), column)];
    return Array.from(
      { length: Math.floor((data.length - 6) / 6) },
      (_, index) =>
        this.#shown(rkNumber(data.readInt32LE(6 + 6 * index)), data.readUInt16LE(4 + 6 * index), column + index),
    );
  }

  /** The value in the record of one cell. */
  valueOf(record: BiffRecord): string | number {
    const { type, data } = record;
    if (type === RECORD.Number) return data.readDoubleLE(6);
    if (type === RECORD.RK) return rkNumber(data.readInt32LE(6));
    if (type === RECORD.BoolErr) return booleanOrError(data[6], data[7] === 1);
    if (type === RECORD.Formula) return this.#resultOf(record);
    if (type !== RECORD.LabelSst) return this.textIn(record, 6);
    const text = this.#strings[data.readUInt32LE(6)];
    if (text === undefined) throw new RangeError("No such text");
    return text;
  }

  #resultOf({ data, end }: BiffRecord): string | number {
    if (data.readUInt16LE(12) !== NOT_A_NUMBER) return data.readDoubleLE(6);
    const kind = data[6];
    if (kind === RESULT_KINDS.boolean || kind === RESULT_KINDS.error) {
      return booleanOrError(data[8], kind === RESULT_KINDS.error);
    }
    if (kind !== RESULT_KINDS.text) return "";
    // The record of a shared formula may come before that of the text.
    const next = recordAt(this.stream, end);
    const result = next.type === RECORD.String ? next : recordAt(this.stream, next.end);
    return result.type === RECORD.String ? this.textIn(result, 0) : "";
  }

  #shown(value: string | number, format: number, column: number): ValueCell {
    const { pattern = "General", epoch = 0 } = this.#formats[format] ?? {};
    if (pattern === ";;;") return { column, text: "", hiddenText: String(value) };
    if (typeof value === "string") return { column, text: value.replaceAll("\r", "") };
    return { column, text: formatNumber(value + epoch, pattern), isNumber: true };
  }

  #take(record: BiffRecord): void {
    const { type, data } = record;
    if (type === RECORD.FilePass) throw encrypted(this.name);
    if (type === RECORD.CodePage) this.charset &&= charsetOfCodePage(data.readUInt16LE(0)) ?? this.charset;
    else if (type === RECORD.Date1904) this.#epoch = data[0] ? DAYS_FROM_1900_TO_1904 : 0;
    else if (type === RECORD.Format) {
      this.#patterns.set(data.readUInt16LE(0), this.textIn(record, 2, this.charset ? 1 : 2));
    } else if (type === RECORD.XF) {
      const id = data.readUInt16LE(2);
      const pattern = this.#patterns.get(id)?.replace(/^general$/i, "General") ?? builtInPattern(String(id));
      this.#formats.push({ pattern, epoch: this.#epoch && isDatePattern(pattern) ? this.#epoch : 0 });
    } else if (type === RECORD.BoundSheet && data[5] !== SHEET_KINDS.macros) {
      const [start, isHidden, isChart] = [data.readUInt32LE(0), (data[4] & 3) > 0, data[5] === SHEET_KINDS.chart];
      this.sheets.push({ name: this.textIn(record, 6, 1), isHidden, isChart, start });
    } else if (type === RECORD.SST) {
      const [reader, count] = [new TextReader(record, 8), data.readUInt32LE(4)];
      while (this.#strings.length < count && !reader.isAtEnd) this.#strings.push(reader.text());
    } else if (type === RECORD.ExternSheet && !this.charset) {
      for (let at = 2; at + 6 <= data.length; at += 6) this.referredSheets.push(data.readUInt16LE(at + 2));
    }
  }
}

function booleanOrError(code: number, isError: boolean): string {
  if (isError) return ERRORS[code] ?? "#N/A";
  return code ? "TRUE" : "FALSE";
}

const DOUBLE = new DataView(new ArrayBuffer(8));

/**
 * An RK number: 30 bits of an integer or of the top of a double, a flag for which it is, and a flag for "times 100".
 */
function rkNumber(packed: number): number {
  DOUBLE.setInt32(0, packed & ~3);
  const number = packed & 2 ? packed >> 2 : DOUBLE.getFloat64(0);
  return packed & 1 ? number / 100 : number;
}

import type { Buffer } from "node:buffer";
import { safeLink } from "../../links.ts";
import type { Block } from "../../model.ts";
import { textParagraph } from "../parsing/text.ts";
import type { CellComment } from "../sheets/builder.ts";
import { cellName, type Range } from "../sheets/ranges.ts";
import { noteText, type SheetValues, type ValueRow } from "../sheets/workbook.ts";
import { type BiffRecord, RECORD, recordAt, recordsFrom, TextReader } from "./records.ts";
import { CELL_RECORDS, type Workbook } from "./workbook.ts";

/** A shape, a picture or the box of a comment. */
interface SheetObject {
  kind: number;
  text?: string;
  alt?: string;
}

const OBJECT_KINDS = { picture: 8, comment: 25 };
const HIDDEN_ROW = 0x20;
const LAST_COLUMN = 255;
/** The class id that comes before a link's web address. */
const URL_MONIKER = "e0c9ea79f9bace118c8200aa004ba90b";
const PROPERTY_TABLE = "0bf0";
const DESCRIPTION = 0x8381;
const IS_COMPLEX = 0x8000;

/** One pass over a sheet's records finds its cells. They are formatted only when their row is reached. */
export class Sheet implements SheetValues {
  readonly merges: Range[] = [];
  readonly comments: CellComment[] = [];
  readonly hiddenColumns = new Set<number>();
  /** Where each of its charts starts in the stream. */
  readonly charts: number[] = [];
  #cellRecords = new Map<number, number[]>();
  #hiddenRows = new Set<number>();
  #links = new Map<string, string | undefined>();
  #objects = new Map<number, SheetObject>();
  #lastObject?: SheetObject;
  #lastAlt?: string;

  constructor(private workbook: Workbook, readonly name: string, start: number) {
    for (const record of recordsFrom(workbook.stream, start)) this.#take(record);
  }

  get rows(): Iterable<ValueRow> {
    const numbers = [...this.#hiddenRows.union(this.#cellRecords)].sort((a, b) => a - b);
    return numbers.values().map((number) => this.rowAt(number));
  }

  rowAt(number: number): ValueRow {
    const { workbook } = this;
    const cells = this.#cellRecords.get(number)?.flatMap((at) => workbook.cellsOf(recordAt(workbook.stream, at))) ?? [];
    return { number, isHidden: this.#hiddenRows.has(number), cells: cells.sort((a, b) => a.column - b.column) };
  }

  linkAt(row: number, column: number): string | undefined {
    return this.#links.size > 0 ? this.#links.get(cellName(row, column)) : undefined;
  }

  /** Its text boxes, and a placeholder for each picture. */
  shapes(): Block[] {
    return [...this.#objects.values()].flatMap(({ kind, text, alt }): Block[] => {
      if (kind === OBJECT_KINDS.picture) return [{ kind: "paragraph", runs: [{ text: "", picture: { alt } }] }];
      return text && kind !== OBJECT_KINDS.comment ? [{ kind: "text_box", blocks: [textParagraph(text)] }] : [];
    });
  }

  #take(record: BiffRecord): void {
    const { type, data, at } = record;
    const line = (at: number): number => data.readUInt16LE(at) + 1;
    if (CELL_RECORDS.has(type)) {
      if (!this.#cellRecords.get(line(0))?.push(at)) this.#cellRecords.set(line(0), [at]);
    } else if (type === RECORD.Row && data[12] & HIDDEN_ROW) this.#hiddenRows.add(line(0));
    else if (type === RECORD.ColInfo && data[8] & 1) {
      for (let column = line(0); column <= Math.min(line(2), LAST_COLUMN + 1); column++) this.hiddenColumns.add(column);
    } else if (type === RECORD.MergeCells) {
      for (let at = 2; at + 8 <= data.length; at += 8) {
        this.merges.push({ top: line(at), bottom: line(at + 2), left: line(at + 4), right: line(at + 6) });
      }
    } else if (type === RECORD.HLink) this.#links.set(cellName(line(0), line(4)), addressIn(data));
    else if (type === RECORD.Note) this.comments.push({ row: line(0), column: line(2), ...this.#noteOf(record) });
    else if (!this.workbook.charset) this.#takeDrawing(record);
  }

  #takeDrawing({ type, data, continued, at }: BiffRecord): void {
    if (type === RECORD.BOF) this.charts.push(at);
    else if (type === RECORD.MsoDrawing) this.#lastAlt = descriptionIn(data);
    else if (type === RECORD.Obj) {
      this.#objects.set(data.readUInt16LE(6), this.#lastObject = { kind: data.readUInt16LE(4), alt: this.#lastAlt });
    } else if (type === RECORD.TxO && this.#lastObject && data.readUInt16LE(10) > 0) {
      this.#lastObject.text = new TextReader({ data, continued }, data.length).characters(data.readUInt16LE(10));
    }
  }

  #noteOf(record: BiffRecord): Pick<CellComment, "text" | "author"> {
    const { workbook } = this;
    if (workbook.charset) return { text: workbook.textIn(record, 4) };
    const author = workbook.textIn(record, 8).trim() || undefined;
    const text = this.#objects.get(record.data.readUInt16LE(6))?.text ?? "";
    return { author, text: noteText(text, author) };
  }
}

function addressIn(link: Buffer): string | undefined {
  const at = link.indexOf(URL_MONIKER, 0, "hex") + URL_MONIKER.length / 2;
  if (at < URL_MONIKER.length / 2) return undefined;
  return safeLink(link.toString("utf16le", at + 4, at + 4 + link.readUInt32LE(at)).split("\0")[0]);
}

/** A shape's alt text. Its table has six bytes for each property, and then the long values in the same order. */
function descriptionIn(drawing: Buffer): string | undefined {
  const typeAt = drawing.lastIndexOf(PROPERTY_TABLE, drawing.length, "hex");
  if (typeAt < 2) return undefined;
  const tableEnd = typeAt + 6 + 6 * (drawing.readUInt16LE(typeAt - 2) >> 4);
  for (let at = typeAt + 6, valueAt = tableEnd; at < tableEnd && tableEnd <= drawing.length; at += 6) {
    const [id, length] = [drawing.readUInt16LE(at), drawing.readUInt32LE(at + 2)];
    if ((id & 0xbfff) === DESCRIPTION) return drawing.toString("utf16le", valueAt, valueAt + length).split("\0")[0];
    if (id & IS_COMPLEX) valueAt += length;
  }
  return undefined;
}

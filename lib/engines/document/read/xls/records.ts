// The records of a binary workbook ([MS-XLS]), and the texts inside them.
import { Buffer } from "node:buffer";
import { decodeText } from "#base/text.ts";

/** The types of record that are read, by their names in the specification. */
export const RECORD = {
  Formula: 0x06,
  EOF: 0x0a,
  ExternSheet: 0x17,
  Note: 0x1c,
  Date1904: 0x22,
  FilePass: 0x2f,
  Continue: 0x3c,
  CodePage: 0x42,
  Obj: 0x5d,
  ColInfo: 0x7d,
  BoundSheet: 0x85,
  MulRk: 0xbd,
  RString: 0xd6,
  XF: 0xe0,
  MergeCells: 0xe5,
  MsoDrawing: 0xec,
  SST: 0xfc,
  LabelSst: 0xfd,
  TxO: 0x1b6,
  HLink: 0x1b8,
  Number: 0x203,
  Label: 0x204,
  BoolErr: 0x205,
  String: 0x207,
  Row: 0x208,
  RK: 0x27e,
  Format: 0x41e,
  BOF: 0x809,
  Series: 0x1003,
  SeriesText: 0x100d,
  Text: 0x1025,
  ObjectLink: 0x1027,
  BRAI: 0x1051,
  SIIndex: 0x1065,
};

/** A record. What did not fit in `data` is in `continued`. `at` and `end` are places in the stream. */
export interface BiffRecord {
  type: number;
  data: Buffer;
  continued: Buffer[];
  at: number;
  end: number;
}

/** The record at a place in the stream. */
export function recordAt(stream: Buffer, at: number): BiffRecord {
  const parts: Buffer[] = [];
  let end = at;
  do {
    const start = end + 4;
    end = start + stream.readUInt16LE(end + 2);
    if (end > stream.length) throw new RangeError("The record is cut short");
    parts.push(stream.subarray(start, end));
  } while (end + 4 <= stream.length && stream.readUInt16LE(end) === RECORD.Continue);
  return { type: stream.readUInt16LE(at), data: parts.shift()!, continued: parts, at, end };
}

/** The records from a `BOF` to its `EOF`. Of a chart inside them, only its own `BOF` is given. */
export function* recordsFrom(stream: Buffer, start: number): Generator<BiffRecord> {
  let record = recordAt(stream, start);
  if (record.type !== RECORD.BOF) throw new RangeError("No sheet starts here");
  for (let depth = 1; depth > 0;) {
    record = recordAt(stream, record.end);
    if (depth === 1) yield record;
    if (record.type === RECORD.BOF) depth++;
    else if (record.type === RECORD.EOF) depth--;
  }
}

const IS_WIDE = 1;
const HAS_PHONETICS = 4;
const HAS_RUNS = 8;

/** Reads consecutive strings in a record. A string may continue in the next part, with another character width. */
export class TextReader {
  #parts: Buffer[];
  #part = 0;

  /** `charset` is that of a workbook from before Excel 97, whose texts are plain bytes. */
  constructor(
    { data, continued }: Pick<BiffRecord, "data" | "continued">,
    private at: number,
    private charset?: string,
  ) {
    this.#parts = [data, ...continued];
  }

  get isAtEnd(): boolean {
    return this.#part === this.#parts.length - 1 && this.at >= this.#parts[this.#part].length;
  }

  /** A text that starts with its length, in this many bytes. */
  text(lengthBytes: 1 | 2 = 2): string {
    const length = this.#number(lengthBytes);
    if (!this.charset) return this.characters(length);
    return decodeText(this.#parts[0].subarray(this.at, this.at += length), this.charset);
  }

  /** A text of a known length. */
  characters(length: number): string {
    let flags = this.#number(1);
    const extraBytes = (flags & HAS_RUNS ? 4 * this.#number(2) : 0) + (flags & HAS_PHONETICS ? this.#number(4) : 0);
    let text = "";
    while (text.length < length) {
      if (this.at >= this.#parts[this.#part].length) flags = this.#number(1);
      const [part, width] = [this.#parts[this.#part], flags & IS_WIDE ? 2 : 1];
      const end = Math.min(this.at + (length - text.length) * width, part.length);
      text += part.toString(width === 2 ? "utf16le" : "latin1", this.at, end);
      this.at = end;
    }
    this.at += extraBytes;
    return text;
  }

  #number(bytes: number): number {
    while (this.at >= this.#parts[this.#part].length && this.#part + 1 < this.#parts.length) {
      this.at -= this.#parts[this.#part++].length;
    }
    return this.#parts[this.#part].readUIntLE((this.at += bytes) - bytes, bytes);
  }
}
